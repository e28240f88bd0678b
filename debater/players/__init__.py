"""Who gives a speech: a team of agents, one agent alone, or code with a small model."""

from debater.players.choosing import is_capable, player_at
from debater.players.cross_examination import cross_examine
from debater.players.player import Player

__all__ = ["Player", "cross_examine", "is_capable", "player_at"]
