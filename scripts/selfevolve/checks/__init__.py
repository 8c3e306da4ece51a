"""Checks hold a lesson at the moment of the action: a command, an edit, another tool, or the end of a turn."""
