"""Exactly labelled pictures of analog clocks and gauges."""
