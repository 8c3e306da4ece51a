"""The daily and weekly work on a store."""
