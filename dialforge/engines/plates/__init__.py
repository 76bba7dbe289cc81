"""The fast engine: path-trace a scene's light once, then shade many faces and states with it."""
