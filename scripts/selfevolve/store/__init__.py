"""Files on disk: where they are, how they are read, and the one way they are written."""
