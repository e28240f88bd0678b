"""One scouting's model calls: their limit, their shared opening, and how much each can hold."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import ceil

from debater.checks.quotations import misquoted
from debater.core.cards import Card
from debater.core.errors import InputError, ReplyError
from debater.core.events import Seat
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.scouting import Case
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.text import speakable
from debater.desk import Desk, pages
from debater.journal import Playbook
from debater.library import Library
from debater.models import Calls, Gate, Model, Prompt, render_prompt
from debater.models.counting import CHARACTERS_PER_DENSE_TOKEN
from debater.models.schemas import Reply

MOST_CALLS = 40
SHORTEST_CONTEXT = 16_000
_REPLY_TOKENS = 12_000
_INSTRUCTIONS = 8_000
"""The characters that the standing instructions and the longest task take."""
_CALL_CHARACTERS = 70_000
"""A reader who is given more at once skims."""
_SHORTEST_PAGE = 300
_OUTLINES = ((150, 250), (60, 60), (40, 0), (15, 0), (6, 0))
"""The most words of a tag or analytic, and of a card's read words, in ever shorter outlines."""


class CallLimit(Gate):
    """Lets `MOST_CALLS` replies through, counting those that have to be asked for again."""

    _open = 0

    @asynccontextmanager
    async def admit(self, provider: str) -> AsyncIterator[None]:
        if self.usage.calls + self._open >= MOST_CALLS:
            raise ReplyError(f"The limit of {MOST_CALLS} calls is reached. Run it again to go on.")
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1


@dataclass
class ScoutingJob:
    """A case, and what every step needs to ask a model about it."""

    case: Case
    ours: bool
    model: Model
    calls: Calls
    playbook: Playbook
    library: Library | None
    notify: Callable[[str], object]
    warnings: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    is_complete: bool = True
    """Every call so far has had its reply."""

    def __post_init__(self) -> None:
        if (context := self.model.profile.context_tokens) < SHORTEST_CONTEXT:
            raise InputError(
                f"{self.model.name} has a context of {context:,} tokens, and scouting needs "
                f"{SHORTEST_CONTEXT:,}. Give its server more and set DEBATER_COMPAT_CONTEXT to match, "
                "or choose another model."
            )

    @property
    def side(self) -> Side:
        """The side that we coach."""
        return self.case.speech.side if self.ours else self.case.speech.side.opponent

    @cached_property
    def kinds(self) -> Kinds:
        return self.playbook.position_kinds()

    @cached_property
    def whole_room(self) -> int:
        """The characters of material that one call can hold."""
        context = self.model.profile.context_tokens
        return (context - min(_REPLY_TOKENS, context // 3)) * CHARACTERS_PER_DENSE_TOKEN - _INSTRUCTIONS

    @property
    def room(self) -> int:
        """Those that are left after the outline."""
        return self.whole_room - len(self.outline)

    @cached_property
    def outline(self) -> str:
        """The case as it is heard, as fully as a third of a call has room for."""
        room = self.whole_room // 3
        tried = (_outline(self.case, *most) for most in _OUTLINES)
        return next((text for text in tried if len(text) <= room), _outline(self.case, *_OUTLINES[-1])[:room])

    def desk(self, side: Side) -> Desk:
        """A side's desk once the case has been read, which offers neither its cards nor the other side's."""
        case = self.case
        settings = Settings(resolution=case.resolution, format=case.format, wpm=case.speech.wpm)
        slot = next(slot for slot in case.format.slots if slot.side is side)
        round = Round(settings=settings, speeches=(case.speech,))
        return Desk(round, slot, slot.speaker, self.playbook, self.library, (), lambda _: None)

    def is_true_to(self, text: str, what: str, cards: Iterable[Card] = (), only: Sequence[Card] = ()) -> bool:
        """Whether all that the text quotes is in the case or in `cards`. If not, `what` counts as dropped.

        Of the case's own cards, it may quote `only` those, if any are given.
        """
        sources = [self.case.resolution, *(move.text for move in self.case.speech.moves)]
        for card in (*(only or self.case.speech.cards), *cards):
            sources += [card.text, card.read, card.cite]
        if is_false := bool(misquoted(text, sources)):
            self.dropped.append(f"{what}: a quotation is not in the card")
        return not is_false

    async def ask(
        self, task: str, role: str, schema: type[Reply], about: str, notes: str = "", **values: object
    ) -> Reply | None:
        """The reply to agents/scout/TASK.md, after the outline and any notes. A failure is a warning."""
        values |= {"case": self.case, "ours": self.ours, "side": self.side.full_name}
        opening = render_prompt(self.playbook, "scout/case", outline=self.outline, **values)
        parts = [opening.user, notes, render_prompt(self.playbook, f"scout/{task}", **values).user]
        user = "\n\n".join(filter(None, parts))
        shared = (len(opening.user), *[len(opening.user) + 2 + len(notes)] * bool(notes))
        seat = Seat(side=self.side, role=role, chat=about)
        try:
            reply = await self.calls.ask(self.model, Prompt(opening.system, user, shared), schema, seat)
        except ReplyError as error:
            self.warnings.append(f"Not done: {about}. {error}")
            self.is_complete = False
            return None
        self.notify(f"Done: {about}.")
        return reply


def _outline(case: Case, said: int, read: int) -> str:
    rows, number, position = [], 0, None
    for move in case.speech.moves:
        if move.position != position:
            kind = next(each.kind for each in case.speech.positions if each.name == move.position)
            rows.append(f"\n## {(position := move.position)} ({kind})")
        if not move.cards:
            rows.append(f"{'Text' if move.is_proposal else 'Analytic'}: {speakable(move.text, 2 * said)}")
        for card in move.cards:
            rows.append(f"Card {(number := number + 1)}, {card.spoken_cite}: {speakable(card.tag, said)}")
            rows += [f"  Cite: {pages.source(card)}\n  Reads: {speakable(card.read, read)}"] * bool(read)
    return "\n".join(rows).strip()


def in_calls(
    pages_at: Callable[[int], list[str]], room: int, most_calls: int, per_call: int
) -> tuple[int, list[str], list[range]]:
    """Pages shared among at most so many calls, and the most characters of a card that one of them shows.

    Long cards are shortened only if the calls would not hold them. Pages that still do not fit get no call.
    """
    most, fill = room, min(room, _CALL_CHARACTERS)
    while True:
        shown = pages_at(most)
        sizes = [len(page) + 2 for page in shown]
        batches = _batches(sizes, fill, max(per_call, ceil(len(shown) / most_calls)))
        if (len(batches) <= most_calls and max(sizes, default=0) <= room) or most < _SHORTEST_PAGE:
            return most, [page[:room] for page in shown], batches[:most_calls]
        most, fill = (most, room) if fill < room else (most * 3 // 4, room)


def _batches(sizes: Sequence[int], room: int, most: int) -> list[range]:
    starts: list[int] = []
    used = 0
    for at, size in enumerate(sizes):
        if not starts or used + size > room or at - starts[-1] >= most:
            starts.append(at)
            used = 0
        used += size
    return [range(start, end) for start, end in pairwise([*starts, len(sizes)])]
