"""Turn rendered rows into examples for the full reader's networks."""
