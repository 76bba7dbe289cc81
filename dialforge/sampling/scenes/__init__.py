"""Sample whole scenes: a place, its camera and its light, and what each picture makes of them."""
