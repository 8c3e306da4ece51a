"""Sharing a store through git."""
