"""Sample the styles of the families that have layouts: several dials on one face, or a straight scale."""
