"""From a Spec to a Frame."""
