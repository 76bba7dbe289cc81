"""Recipes and scenes as validated models, and the draw from a recipe and an index to a Spec."""
