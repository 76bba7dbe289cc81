"""From photographs and videos to readings. Nothing here needs PyTorch or Blender."""
