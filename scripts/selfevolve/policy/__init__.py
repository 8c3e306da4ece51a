"""Decisions, as pure functions of data and a date."""
