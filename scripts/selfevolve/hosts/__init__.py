"""One module for each agent host: its homes, capabilities, payloads, replies and transcripts."""
