"""Episodes, the patterns among them, and the skills that those earn."""
