"""Make the pictures of whole scenes from the plates of places."""
