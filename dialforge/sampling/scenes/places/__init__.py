"""The builders of places. Each takes a `Site`, and puts its first instrument at about the origin."""
