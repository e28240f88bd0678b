"""`simple`: code lays out the speech from the library's own filing, and a small model adds sentences."""

from debater.players.simple.player import Simple

__all__ = ["Simple"]
