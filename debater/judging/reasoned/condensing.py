"""Fitting a long round into a model's context by flowing it speech by speech."""

import textwrap
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from debater.core.errors import PromptTooLong, ReplyError
from debater.core.text import one_line
from debater.judging.chair import Chair
from debater.judging.pages import Page, PageLine
from debater.models import Prompt, together
from debater.models.counting import CHARACTERS_PER_WORD

_CHARACTERS_PER_TOKEN = 3.2
"""Fewer than in plain prose: ids, cites and clipped highlighting cost more."""
_REPLY_TOKENS = 3000
_LEAST_ROOM = 1500
_PASSES = 3
_SHORTEST_CONTEXT = 4000

Outcome = TypeVar("Outcome")


class Notes(BaseModel):
    """A judge's flow of part of a round."""

    notes: str


async def within_context(chair: Chair, work: Callable[[Chair], Awaitable[Outcome]]) -> Outcome:
    """The work, tried again with half the context each time that a server says its own is shorter."""
    while True:
        try:
            return await work(chair)
        except PromptTooLong:
            profile = replace(chair.model.profile, context_tokens=chair.model.profile.context_tokens // 2)
            if profile.context_tokens < _SHORTEST_CONTEXT:
                raise
            chair = replace(chair, model=replace(chair.model, profile=profile))


def room_beside(chair: Chair, prompt: Prompt) -> int:
    """The characters that can be added to a prompt while leaving the model space to reply."""
    context = chair.model.profile.context_tokens
    usable = context - min(_REPLY_TOKENS, context // 4)
    return int(usable * _CHARACTERS_PER_TOKEN) - len(prompt.system) - len(prompt.user)


async def fitted(chair: Chair, pages: Sequence[Page], room: int) -> tuple[list[Page], list[str]]:
    """The pages within `room` characters, and a caveat if the earlier ones had to become notes."""
    if _size(pages) <= room:
        return list(pages), []
    kept = 0
    while _size(pages[-kept - 1 :]) <= room / 2:
        kept += 1
    notes, whole = list(pages[: len(pages) - kept]), list(pages[len(pages) - kept :])
    for _ in range(_PASSES if room >= _LEAST_ROOM else 0):
        notes = await _flowed(chair, notes, room - _size(whole))
        if _size(notes) + _size(whole) <= room:
            caveat = (
                f"The round is longer than this judge's context. It flowed the first {len(notes)} of its "
                f"{len(pages)} speeches and cross-examinations one by one, and decided those from its notes."
            )
            return [*notes, *whole], [caveat]
    raise ReplyError(
        f"{chair.model.name} could not fit its notes on the round and the paradigm into its context of "
        f"{chair.model.profile.context_tokens:,} tokens. Choose a judge with a longer context."
    )


async def _flowed(chair: Chair, pages: Sequence[Page], room: int) -> list[Page]:
    """Each page as notes, with a share of the room in proportion to its length."""
    overhead = sum(len(page.heading) + 20 for page in pages)
    share = 0.8 * max(0, room - overhead) / _size(pages)
    most = max(_LEAST_ROOM, room_beside(chair, chair.prompt("flow", page=Page("", ()), words=0)) - 200)

    async def notes_on(part: Page) -> PageLine:
        words = min(max(15, int(part.characters * share / CHARACTERS_PER_WORD)), most // 30)
        reply = await chair.ask(chair.prompt("flow", page=part, words=words), Notes)
        return PageLine("(your notes)", one_line(reply.notes))

    async def flowed(page: Page) -> Page:
        lines = await together(*(notes_on(part) for part in _parts(page, most)))
        return Page(page.heading, tuple(lines))

    return list(await together(*(flowed(page) for page in pages)))


def _parts(page: Page, most: int) -> list[Page]:
    """The page in pieces of at most about `most` characters, with every word kept."""
    parts: list[Page] = []
    for line in page.lines:
        for text in textwrap.wrap(line.text, most // 2, break_on_hyphens=False):
            piece = PageLine(line.label, text)
            if parts and (longer := Page(page.heading, (*parts[-1].lines, piece))).characters <= most:
                parts[-1] = longer
            else:
                parts.append(Page(page.heading, (piece,)))
    return parts


def _size(pages: Sequence[Page]) -> int:
    return sum(page.characters for page in pages)
