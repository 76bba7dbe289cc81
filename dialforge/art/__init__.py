"""From a style to 2D artwork that every engine shares."""
