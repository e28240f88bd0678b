"""Holding one chat."""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from debater.chats.order import read_order
from debater.journal import Playbook
from debater.models.framework import load_ag2

Member = Callable[[], Awaitable[str]]
"""Takes one turn, and returns a word for how it went, such as "accept"."""


class Said(NamedTuple):
    member: str
    outcome: str


async def hold(
    playbook: Playbook, name: str, members: Mapping[str, Member], turns: int | None = None
) -> list[Said]:
    """Run the chat in workflows/chats/NAME.toml to its end or its turn limit, which `turns` replaces.

    A turn has no time limit, and may hold chats of its own. A member's error is raised here.
    """
    load_ag2()
    from debater.chats.channel import open_channel

    order = read_order(playbook, name, members)
    limit = order.turns if turns is None else turns
    said: list[Said] = []
    if limit < 1:
        return said
    async with open_channel(order, members, limit) as channel:
        # Turns run in this task, not in AG2's handlers, which would swallow errors and cancellation.
        while member := await channel.next_speaker():
            said.append(Said(member, await members[member]()))
            await channel.post(*said[-1])
    return said
