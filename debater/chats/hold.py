"""Holding one chat."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from debater.chats.members import Member, Message, Messages, Speaker
from debater.chats.order import read_order
from debater.core.events import Posted, Seat, Working
from debater.journal import Playbook
from debater.models.framework import load_ag2


async def converse(
    playbook: Playbook,
    name: str,
    members: Mapping[str, Member],
    turns: int | None = None,
    seat: Seat | None = None,
    record: Callable[[Working | Posted], None] | None = None,
) -> list[Message]:
    """Run the chat in workflows/chats/NAME.toml to its end or its turn limit, which `turns` replaces.

    `record` is told of each turn and message, under `seat` with the member's name as its role.
    A turn has no time limit, and may hold chats of its own. A member's error is raised here.
    """
    load_ag2()
    from debater.chats.channel import open_channel

    order = read_order(playbook, name, members)
    limit = order.turns if turns is None else turns
    if limit < 1:
        return []
    async with open_channel(order, members, limit) as channel:
        # Turns run in this task, not in AG2's handlers, which would swallow errors and cancellation.
        while speaking := await channel.next_speaker():
            member, heard = members[speaking], await channel.messages()
            if record and seat and (stage := order.stages.get(speaking)):
                record(Working(seat=seat.but(role=speaking), turn=len(heard), stage=stage))
            if isinstance(member, Speaker):
                message = member.posts(await channel.ask(speaking, member, heard), heard)
            else:
                message = await member(heard)
            await channel.post(speaking, message)
            if record and seat and (text := f"{message.text}\n\n{message.pages}".strip()):
                by_model = isinstance(member, Speaker)
                record(Posted(seat=seat.but(role=speaking), turn=len(heard), text=text, by_model=by_model))
        return await channel.messages()


async def hold(
    playbook: Playbook,
    name: str,
    members: Mapping[str, Callable[[], Awaitable[str]]],
    turns: int | None = None,
) -> list[tuple[str, str]]:
    """Take turns in a chat's order, among steps that post only a word for how each went."""

    async def step(work: Callable[[], Awaitable[str]], _: Messages) -> Message:
        return Message(outcome=str(await work()))

    steps = {member: partial(step, work) for member, work in members.items()}
    return [(message.sender, message.outcome) for message in await converse(playbook, name, steps, turns)]
