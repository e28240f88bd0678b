"""Which player sits at a desk. This is where a debater's model is asked how large it is."""

from debater.desk import Desk
from debater.models import Calls
from debater.players.player import Player
from debater.players.simple import Simple
from debater.players.solo import Solo
from debater.players.team import Squad
from debater.players.voice import Voice, is_capable

__all__ = ["is_capable", "player_at"]


def player_at(desk: Desk, calls: Calls, role: str = "writer") -> Player:
    """The player that the user chose, or the best one that the models allow.

    `role` is "writer" for a speech, and "questioner" or "witness" in cross-examination.
    """
    voice, chosen = Voice(desk, calls), desk.team.player
    if chosen == "simple" or not voice.can(role):
        return Simple(calls)
    # A writer whose strategist or researcher cannot help it does their work itself.
    is_alone = role == "writer" and not (voice.can("strategist") and voice.can("researcher"))
    return Solo(calls) if chosen == "solo" or is_alone else Squad(calls)
