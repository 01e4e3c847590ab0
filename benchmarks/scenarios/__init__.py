"""Each scenario takes the command line's options and returns its figures."""
