"""Pointer outlines, bezel profiles, materials, palettes, legends and wording, as YAML."""
