"""Finding memories: tokens, the index, ranking and rendering."""
