"""Run the reader's networks: the finder, the face network, the text network and the hands network."""
