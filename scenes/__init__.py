"""Instrument families, settings, lighting rigs and conditions, as YAML."""
