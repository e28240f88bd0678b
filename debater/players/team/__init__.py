"""`team`: a strategist, researchers with a reviewer, one writer and a coach, in group chats."""

from debater.players.team.squad import Squad

__all__ = ["Squad"]
