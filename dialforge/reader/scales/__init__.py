"""Work out a scale from numerals that may be misread, missing or part of another scale. No network runs here."""
