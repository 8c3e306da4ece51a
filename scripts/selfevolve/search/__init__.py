"""The index, all SQL, and ranking."""
