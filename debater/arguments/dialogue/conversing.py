"""The chat in which the referee of a persuasion dialogue calls on its players."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from debater.arguments.dialogue.prakken import Dialogue
from debater.chats import hold
from debater.core.dialogues import ROLES, Role
from debater.journal import Playbook

Mover = Callable[[Dialogue], Awaitable[Dialogue | None]]
"""Gives the dialogue after one move, or None to leave it unfinished."""


async def converse(
    dialogue: Dialogue,
    players: Mapping[Role, Mover],
    playbook: Playbook,
    max_moves: int,
    on_move: Callable[[Dialogue], object],
) -> None:
    """Play until the dialogue ends, a player leaves or it has `max_moves`. `on_move` is given each state."""
    left = False

    async def referee() -> str:
        return "over" if left or dialogue.ending or len(dialogue.moves) >= max_moves else dialogue.turn

    async def speak(role: Role) -> str:
        nonlocal dialogue, left
        if await referee() != role:
            return "waited"
        if after := await players[role](dialogue):
            dialogue = after
            on_move(dialogue)
        left = after is None
        return "moved"

    await hold(playbook, "dialogue", {"referee": referee} | {role: partial(speak, role) for role in ROLES})
