"""What a side has at hand while it prepares."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from pydantic import BaseModel

from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.events import Directed, Event, Noted, Rejected, Searched, Seat
from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.highlighting import shortened
from debater.core.positions import Position, PositionKind
from debater.core.rounds import Round
from debater.core.settings import Team
from debater.core.sides import Side
from debater.core.speeches import words_within
from debater.core.text import count_words, plain_words
from debater.journal import Playbook
from debater.library import Library
from debater.models import Calls, Model, parse_model, render_prompt

Reply = TypeVar("Reply", bound=BaseModel)

_CARD_SECONDS = 30
"""A card is shortened to about this long."""
_SPARE_RESULTS = 12


@dataclass(frozen=True)
class Supplies:
    """What every agent of a round works with."""

    calls: Calls
    playbook: Playbook
    library: Library
    record: Callable[[Event], None]
    rejected: Sequence[Rejected] = ()


@dataclass
class Prep:
    """One speaker's private view of the round, with its models and its library."""

    round: Round
    slot: Slot
    """The speech being prepared, or being asked about."""
    speaker: str
    supplies: Supplies
    rejected: set[str] = field(default_factory=set)
    """The ids of the cards rejected during this speech."""

    @property
    def side(self) -> Side:
        return self.round.format.speakers[self.speaker]

    @property
    def team(self) -> Team:
        return self.round.settings.team(self.side)

    @property
    def flow(self) -> Flow:
        return self.round.flow

    @cached_property
    def kinds(self) -> dict[str, PositionKind]:
        return self.supplies.playbook.position_kinds()

    def kind(self, position: Position) -> PositionKind:
        """A position's kind. One that a person's speech left unknown is treated as a contention."""
        return self.kinds.get(position.kind) or self.kinds["contention"]

    @property
    def words(self) -> int:
        """The most words that the speech has time for."""
        return words_within(self.slot.seconds, self.round.settings.wpm)

    @property
    def directions(self) -> list[Directed]:
        return [directed for directed in self.round.directions if directed.side is self.side]

    @property
    def barred(self) -> list[str]:
        return [*self.team.bar, *(name for directed in self.directions for name in directed.veto)]

    def bars(self, kind: str, name: str = "") -> bool:
        """Whether the user has ruled out this kind of position, or one with this name."""
        named = f" {' '.join(plain_words(name))} "
        for barred in self.barred:
            barred_kind = self.kind_called(barred)
            if barred_kind == kind or (not barred_kind and f" {' '.join(plain_words(barred))} " in named):
                return True
        return False

    def kind_called(self, name: str) -> str | None:
        return kind_called(name, self.kinds.values())

    def model(self, role: str) -> Model:
        return parse_model(self.team.roles.get(role) or self.team.roles.get(self.speaker) or self.team.model)

    def is_small(self, role: str) -> bool:
        """Whether this role's model can manage only one-sentence tasks."""
        return self.model(role).profile.small

    def seat(self, role: str, chat: str = "") -> Seat:
        return Seat(side=self.side, role=role, slot=self.slot.name, chat=chat)

    async def ask(
        self, role: str, schema: type[Reply], chat: str = "", prompt: str = "", **values: object
    ) -> Reply:
        """One call to the model in this role, with the role's own prompt unless another is named."""
        instructions = [self.team.instructions, *(directed.instructions for directed in self.directions)]
        rendered = render_prompt(
            self.supplies.playbook,
            prompt or role,
            resolution=self.round.resolution,
            format=self.round.format,
            today=self.round.settings.today,
            side=self.side.full_name,
            team=self.team,
            instructions=[each for each in instructions if each],
            slot=self.slot,
            **values,
        )
        return await self.supplies.calls.ask(self.model(role), rendered, schema, self.seat(role, chat))

    def note(self, role: str, text: str, chat: str = "", warning: bool = False) -> None:
        self.supplies.record(Noted(seat=self.seat(role, chat), text=text, warning=warning))

    def reject(self, card: Card, reason: str, chat: str) -> None:
        self.rejected.add(card.id)
        seat = self.seat("reviewer", chat)
        self.supplies.record(Rejected(seat=seat, card=card.id, label=card.spoken_cite, reason=reason))

    async def search(self, query: str, top: int, chat: str = "", skip: Sequence[Card] = ()) -> list[Card]:
        """The best cards that this side may still read, each cut to a length that can be read."""
        found = await asyncio.to_thread(
            self.supplies.library.search,
            query,
            top + _SPARE_RESULTS,
            side=self.side,
            until=self._until,
            embeddings="embeddings" not in self.team.without,
        )
        return self._offer(found, query, top, chat, skip)

    async def beside(self, card: Card, top: int, chat: str = "", skip: Sequence[Card] = ()) -> list[Card]:
        """The readable cards that a team filed with this one, in its order."""
        filed = await asyncio.to_thread(self.supplies.library.beside, card)
        return self._offer(filed, f"filed with {card.spoken_cite}", top, chat, skip)

    def _offer(
        self, found: Iterable[Card], query: str, top: int, chat: str, skip: Sequence[Card]
    ) -> list[Card]:
        budget = words_within(_CARD_SECONDS, self.round.settings.wpm)
        taken = [*self.round.cards, *skip]
        offered: list[Card] = []
        for card in found:
            if len(offered) == top:
                break
            too_new = self._until and (card.year or 0) > self._until
            if too_new or card.id in self._ruled_out or card.origin.side is self.side.opponent:
                continue
            if not is_among(card, (*taken, *offered)):
                cut = shortened(card, card.tag or query, budget)
                if 0 < count_words(cut.read) <= 2 * budget:
                    offered.append(cut)
        self.supplies.record(
            Searched(
                seat=self.seat("search", chat),
                query=query,
                offered=tuple(card.id for card in offered),
                labels=tuple(f"{card.spoken_cite}: {card.tag[:100]}" for card in offered),
            )
        )
        return offered

    @cached_property
    def _until(self) -> int | None:
        """The round's year, if the library has cards from after it."""
        today = self.round.settings.today
        return today if today and today < (self.supplies.library.latest_year or 0) else None

    @cached_property
    def _ruled_out(self) -> frozenset[str]:
        # This speech's own rejections are left out: they arrive in no fixed order, and a replay must match.
        given = {speech.slot for speech in self.round.speeches}
        rejected = (
            e.card for e in self.supplies.rejected if e.seat.side is self.side and e.seat.slot in given
        )
        return frozenset((*rejected, *(card for each in self.directions for card in each.barred_cards)))


def kind_called(name: str, kinds: Iterable[PositionKind]) -> str | None:
    """The kind of position that a debater means by a word such as "DA" or "Kritiks"."""
    wanted = name.strip().casefold()
    for kind in kinds:
        names = {each.casefold() for each in (kind.name, kind.title, *kind.aliases)}
        if wanted in names or wanted.removesuffix("s") in names:
            return kind.name
    return None
