"""Everything that talks to Blender. No other package imports bpy."""
