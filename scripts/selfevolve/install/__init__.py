"""Putting the skill, hooks and schedule into the hosts, checking them, and taking them out again."""
