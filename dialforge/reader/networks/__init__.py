"""Run the reader's three networks: the finder, the face network and the text network."""
