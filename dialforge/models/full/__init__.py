"""The full reader's networks in PyTorch, for training, and its answers to `eval`. `dialforge.reader` runs it."""
