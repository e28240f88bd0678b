"""What a side has at hand while it prepares."""

import asyncio
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from debater.core.blocks import Block, Files
from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.events import (
    CardNoted,
    CardReadied,
    Directed,
    Event,
    Noted,
    Questioned,
    Rejected,
    Rewound,
    Searched,
    Seat,
    SpeechGiven,
)
from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.highlighting import match_scores, shortened
from debater.core.moves import Move
from debater.core.notes import CardNote, Cut
from debater.core.positions import Kinds, Position, PositionKind, kind_called, kind_of
from debater.core.rounds import Round
from debater.core.settings import Team
from debater.core.sides import Side
from debater.core.speeches import words_within
from debater.core.stems import stems
from debater.core.text import count_words, spaced
from debater.desk.fitting import Fitting, fitting
from debater.journal import Playbook
from debater.library import Library
from debater.reading.matching import Names

_CARD_SECONDS = 30
"""A card is offered with its read words shortened to about this long."""
_SPARE_RESULTS = 12
"""Asked of the library beyond those wanted, since some will have been read or rejected."""
_SHARED_WORDS = 1 / 3
"""A filed card is listed beside the library's if it has more than this share of the query's words."""
_LABEL_CHARACTERS = 100


@dataclass
class Desk:
    """One speaker's private view of the round. `events` is the journal so far, which `record` adds to."""

    round: Round
    slot: Slot
    """The speech being prepared, or being asked about."""
    speaker: str
    playbook: Playbook
    library: Library | None
    events: Sequence[Event]
    record: Callable[[Event], None]
    files: Files | None = None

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
    def kinds(self) -> Kinds:
        return self.playbook.position_kinds()

    def kind(self, position: Position) -> PositionKind:
        return kind_of(position, self.kinds)

    @cached_property
    def names(self) -> Names:
        return Names(self.kinds)

    @property
    def is_kept_to_files(self) -> bool:
        return self.round.settings.is_kept_to_files(self.side)

    @cached_property
    def fitting(self) -> Fitting:
        """How the side's blocks bear on this speech."""
        return fitting(self.files, self.flow, self.slot, self.kinds) if self.files else Fitting()

    def block(self, number: int) -> Block | None:
        """The block in this place of the side's files, from 1."""
        return self.files.blocks[number - 1] if self.files and 0 < number <= len(self.files.blocks) else None

    def block_number(self, id: str) -> int:
        return [block.id for block in self.files.blocks].index(id) + 1 if self.files else 0

    @cached_property
    def has_library(self) -> bool:
        return bool(self.library)

    @property
    def can_search(self) -> bool:
        """Whether a search could find anything, in the library or in the side's files."""
        return self.has_library or bool(self.fitting.searchable)

    @property
    def words(self) -> int:
        """The most words that the speech has time for."""
        return words_within(self.slot.seconds, self.round.settings.wpm)

    @property
    def plan(self) -> str:
        """The plan that has been read, or else the one that the user has set for this side, if any."""
        read = (move.text for move in self.flow.moves.values() if move.is_plan)
        return next(read, "") or next((each.plan for each in reversed(self.directions) if each.plan), "")

    @property
    def directions(self) -> list[Directed]:
        return [directed for directed in self.round.directions if directed.side is self.side]

    @property
    def barred(self) -> list[str]:
        return [*self.team.bar, *(name for directed in self.directions for name in directed.veto)]

    def bars(self, kind: str, name: str = "") -> bool:
        """Whether the user has ruled out this kind of position, or one with this name."""
        for barred in self.barred:
            barred_kind = kind_called(barred, self.kinds)
            if barred_kind == kind or (not barred_kind and spaced(barred) in spaced(name)):
                return True
        return False

    def seat(self, role: str, chat: str = "") -> Seat:
        return Seat(side=self.side, role=role, slot=self.slot.name, chat=chat)

    def tell(self, role: str, text: str, chat: str = "", warning: bool = False) -> None:
        """Say something to the people who watch this side prepare."""
        self.record(Noted(seat=self.seat(role, chat), text=text, warning=warning))

    @cached_property
    def _settled(self) -> Sequence[Event]:
        """The journal up to the last finished turn. What came after is done again if the round resumes."""
        ends = (
            count
            for count, event in enumerate(self.events)
            if isinstance(event, SpeechGiven | Rewound) or (isinstance(event, Questioned) and event.finished)
        )
        return self.events[: max(ends, default=0)]

    @cached_property
    def _kept(self) -> list[CardNoted | CardReadied]:
        """This side's settled notes and cuts, in an order that does not depend on which chat ended first."""
        slots = [slot.name for slot in self.round.format.slots]
        kept = (
            e for e in self._settled if isinstance(e, CardNoted | CardReadied) and e.seat.side is self.side
        )
        return sorted(kept, key=lambda event: (slots.index(event.seat.slot), event.seat.chat))

    @cached_property
    def notes(self) -> dict[str, CardNote]:
        """What this side has written down about each card that it has read whole, by the card's id."""
        noted = (event.note if isinstance(event, CardNoted) else event.cut.note for event in self._kept)
        return {note.card: note for note in noted}

    @property
    def unread(self) -> list[Move]:
        """The moves whose cards this side has heard, and not yet read whole."""
        return [move for move in self.flow.moves.values() if any(c.id not in self.notes for c in move.cards)]

    @cached_property
    def ready(self) -> list[Cut]:
        """The cards that this side cut earlier in the round and may still read, oldest first."""
        latest = {event.cut.card.id: event.cut for event in self._kept if isinstance(event, CardReadied)}
        return [each for each in latest.values() if self._may_offer(each.card, self.round.cards)]

    def keep_note(self, role: str, chat: str, card: Card, note: CardNote) -> None:
        self.record(CardNoted(seat=self.seat(role, chat), label=card.spoken_cite, note=note))

    def keep_cut(self, role: str, chat: str, cut: Cut) -> None:
        self.record(CardReadied(seat=self.seat(role, chat), cut=cut))

    def reject(self, card: Card, reason: str, chat: str) -> None:
        seat = self.seat("reviewer", chat)
        self.record(Rejected(seat=seat, card=card.id, label=card.spoken_cite, reason=reason))

    def ruled_out(self, *, settled: bool = False) -> frozenset[str]:
        """The ids of the cards that this side has rejected, or that the user has barred.

        Chats that run side by side reject cards in no fixed order, so they ask only for the `settled` ones.
        """
        events = self._settled if settled else self.events
        rejected = (e.card for e in events if isinstance(e, Rejected) and e.seat.side is self.side)
        return frozenset((*rejected, *(card for each in self.directions for card in each.barred_cards)))

    async def search(self, query: str, top: int, chat: str = "", skip: Sequence[Card] = ()) -> list[Card]:
        """The best cards that this side may still read, each cut to a length that can be read."""
        filed = self._in_files(query, top)
        if self.library is None:
            return self._offer(filed, query, top, chat, skip) if self.files else []
        found = await asyncio.to_thread(
            self.library.search,
            query,
            top + _SPARE_RESULTS,
            side=self.side,
            until=self._until,
            embeddings="embeddings" not in self.team.without,
        )
        both = (card for pair in zip_longest(filed, found) for card in pair if card)
        return self._offer(both, query, top, chat, skip)

    def _in_files(self, query: str, top: int) -> list[Card]:
        """The files' cards that match best. Beside a library's, only those that match well."""
        cards, wanted = self.fitting.searchable, stems(query)
        texts = [f"{' '.join(card.origin.headings[-2:])} {card.tag} {card.read}" for card in cards]
        scores = match_scores(texts, query)
        least = _SHARED_WORDS * len(wanted) if self.has_library else 0
        good = (at for at, text in enumerate(texts) if len(wanted & stems(text)) > least)
        return [cards[at] for at in sorted(good, key=lambda at: -scores[at])[: top + _SPARE_RESULTS]]

    async def beside(self, card: Card, top: int, chat: str = "") -> list[Card]:
        """The readable cards that a team filed with this one, in its order."""
        own = self.fitting.searchable
        filed = (
            [each for each in own if each.origin == card.origin] if any(e.id == card.id for e in own) else []
        )
        filed = filed or (await asyncio.to_thread(self.library.beside, card) if self.library else [])
        return self._offer(filed, f"filed with {card.spoken_cite}", top, chat, ())

    def _offer(
        self, found: Iterable[Card], query: str, top: int, chat: str, skip: Sequence[Card]
    ) -> list[Card]:
        budget = words_within(_CARD_SECONDS, self.round.settings.wpm)
        taken = [*self.round.cards, *skip]
        offered: list[Card] = []
        for card in found:
            if len(offered) < top and self._may_offer(card, (*taken, *offered)):
                cut = shortened(card, card.tag or query, budget)
                if 0 < count_words(cut.read) <= 2 * budget:
                    offered.append(cut)
        self.record(
            Searched(
                seat=self.seat("search", chat),
                query=query,
                offered=tuple(card.id for card in offered),
                labels=tuple(f"{card.spoken_cite}: {_in_brief(card.tag)}" for card in offered),
            )
        )
        return offered

    def may_read(self, card: Card) -> bool:
        """Whether a search could offer this side the card."""
        return self._may_offer(card, self.round.cards)

    def _may_offer(self, card: Card, taken: Sequence[Card]) -> bool:
        too_new = self._until and (card.year or 0) > self._until
        barred = too_new or card.id in self._not_offered or card.origin.side is self.side.opponent
        return not barred and not is_among(card, taken)

    @cached_property
    def _not_offered(self) -> frozenset[str]:
        return self.ruled_out(settled=True) | {card.id for card in self.fitting.reserved}

    @cached_property
    def _until(self) -> int | None:
        """The round's year, if the library has cards from after it."""
        today = self.round.settings.today
        return today if today and self.library and today < (self.library.latest_year or 0) else None


def _in_brief(tag: str) -> str:
    return textwrap.shorten(tag, _LABEL_CHARACTERS, placeholder="…")
