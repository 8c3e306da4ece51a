"""MEMORY.md and the diaries: expiry, compaction and the budget."""
