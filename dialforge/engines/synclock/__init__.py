"""Flat clocks drawn with OpenCV, after Yang, Xie and Zisserman (2022)."""
