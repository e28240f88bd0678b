"""Who gives a speech: a team of agents, one agent alone, or code with a small model."""
