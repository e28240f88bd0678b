"""A round as far as it has got."""

from collections.abc import Iterable
from functools import cached_property

from pydantic import Field

from debater.core.ballots import Ballot, majority
from debater.core.cards import Card
from debater.core.events import (
    BallotCast,
    Called,
    Changed,
    Directed,
    DirectionKind,
    Event,
    Lifted,
    Questioned,
    Rewound,
    SpeechGiven,
    Usage,
)
from debater.core.flow import Flow
from debater.core.formats import Format, Slot
from debater.core.frozen import Frozen
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.speeches import CrossExamination, Speech


class Round(Frozen):
    """The state of a round: what its events add up to, or what a transcript was read as."""

    settings: Settings
    speeches: tuple[Speech, ...] = ()
    cross_examinations: tuple[CrossExamination, ...] = ()
    questioning: Questioned | None = None
    """The cross-examination that is under way."""
    panel: dict[int, Ballot] = Field(default_factory=dict)
    """The ballots by chair."""
    directions: tuple[Directed, ...] = ()
    rewinds: int = 0
    usage: Usage = Usage()

    @property
    def resolution(self) -> str:
        return self.settings.resolution

    @property
    def format(self) -> Format:
        return self.settings.format

    @property
    def ballots(self) -> list[Ballot]:
        return [self.panel[chair] for chair in sorted(self.panel)]

    @property
    def winner(self) -> Side | None:
        """The side with more ballots; None before them, or on an even split."""
        return majority(self.ballots)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.format, self.speeches)

    @property
    def cards(self) -> list[Card]:
        """The cards read, in order."""
        return [card for speech in self.speeches for card in speech.cards]

    @property
    def is_fiction(self) -> bool:
        """Whether a view of it must say that its cards are invented."""
        return self.settings.practice or any(card.origin.fiction for card in self.cards)

    @property
    def next_slot(self) -> Slot | None:
        """The speech that comes next, or None after the last."""
        slots = self.format.slots
        if not self.speeches:
            return slots[0]
        following = slots.index(self.format.slot(self.speeches[-1].slot)) + 1
        return slots[following] if following < len(slots) else None

    def __repr__(self) -> str:
        return f"Round({self.resolution!r}, {len(self.speeches)} speeches, {len(self.panel)} ballots)"

    def speech(self, slot: str) -> Speech | None:
        name = self.format.slot(slot).name
        return next((speech for speech in self.speeches if speech.slot == name), None)

    def cross_examination(self, of: str) -> CrossExamination | None:
        return next((cx for cx in self.cross_examinations if cx.of == of), None)

    def before(self, slot: str) -> "Round":
        """The round as it stood when this speech was about to be given."""
        slots = self.format.slots
        earlier = {each.name for each in slots[: slots.index(self.format.slot(slot))]}
        return self.but(
            speeches=[speech for speech in self.speeches if speech.slot in earlier],
            cross_examinations=[cx for cx in self.cross_examinations if cx.of in earlier],
            questioning=None,
            panel={},
        )

    def after(self, event: Event) -> "Round":
        """The round with one more event counted."""
        match event:
            case Changed():
                return self.but(settings=event.settings, panel=self._panel_of(event.settings.judges))
            case Called():
                return self.but(usage=self.usage + event.usage)
            case Directed():
                return self.but(directions=(*self.directions, event))
            case Lifted():
                return self.but(directions=[_without(each, event) for each in self.directions])
            case SpeechGiven():
                return self.but(speeches=(*self.speeches, event.speech))
            case Questioned(finished=False):
                return self.but(questioning=event)
            case Questioned():
                finished = (*self.cross_examinations, event.cross_examination)
                return self.but(cross_examinations=finished, questioning=None)
            case BallotCast():
                return self.but(panel=self.panel | {event.chair: event.ballot})
            case Rewound():
                return self.before(event.slot).but(rewinds=self.rewinds + 1)
            case _:
                return self

    def after_all(self, events: Iterable[Event]) -> "Round":
        """The round with these events counted."""
        state = self
        for event in events:
            state = state.after(event)
        return state

    def _panel_of(self, judges: tuple[str, ...]) -> dict[int, Ballot]:
        """The ballots once these are the judges. If one who abstained is replaced, the new one is asked."""
        pairs = enumerate(zip(self.settings.judges, judges, strict=False))
        replaced = {chair for chair, (old, new) in pairs if old != new}
        return {
            chair: ballot.but(retry=True) if chair in replaced and ballot.winner is None else ballot
            for chair, ballot in self.panel.items()
        }


def _without(directed: Directed, lifted: Lifted) -> Directed:
    """The directions without the one that is lifted. Lifting a plan lifts every earlier plan too."""
    if directed.side is not lifted.side:
        return directed
    rest: dict[DirectionKind, dict[str, object]] = {
        "instructions": {"instructions": ""} if directed.instructions == lifted.text else {},
        "veto": {"veto": [name for name in directed.veto if name != lifted.text]},
        "card": {"barred_cards": [id for id in directed.barred_cards if id != lifted.text]},
        "plan": {"plan": ""},
    }
    return directed.but(**rest[lifted.kind])


def as_events(round: Round) -> tuple[Event, ...]:
    """What was said in a round, as the lines of a new journal."""
    events: list[Event] = []
    for speech in round.speeches:
        events.append(SpeechGiven(speech=speech))
        if cx := round.cross_examination(speech.slot):
            events.append(Questioned(cross_examination=cx))
    return tuple(events)
