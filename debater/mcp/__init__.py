"""The desk over the Model Context Protocol, for a user's own assistant."""
