"""The one model of a command line and of its output."""
