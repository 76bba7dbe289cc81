"""Everything that talks to Blender. No other package imports bpy."""

import sys

_before = list(sys.path)
import bpy  # noqa: E402, F401

# Blender puts its scripts first, and a spawned process would then take their `bpy` folder for the module.
sys.path.sort(key=lambda entry: entry not in _before)
