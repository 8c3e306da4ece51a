"""A Markdown memory that stops AI agents repeating their mistakes."""

__version__ = "1.0.0"
