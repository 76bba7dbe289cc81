"""Read the named instruments of one camera's view, whose scales a profile holds."""
