"""Players, and how they prepare each speech."""
