"""Recording, updating, verifying, promoting and evicting entries."""
