"""What every feature stands on: errors, files, locks, dates, text, Markdown, redaction, git and settings."""
