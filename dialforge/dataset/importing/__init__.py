"""Photographs and their labels become a dataset."""
