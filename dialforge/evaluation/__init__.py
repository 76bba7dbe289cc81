"""Metrics, feature probes and reports."""
