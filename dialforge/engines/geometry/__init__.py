"""Cameras and triangle meshes, in the dial's frame: x right, y up, z out of the face, dial radius 1."""
