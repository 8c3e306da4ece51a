"""Finding stores, their file formats, and the one way in which they are changed."""
