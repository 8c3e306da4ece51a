"""Putting the skill, hooks and schedule into the hosts, and taking them out again."""
