"""The agents' preparation, as lines for people who watch."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from debater.core.events import (
    BlockTaken,
    Called,
    Directed,
    Event,
    Lifted,
    Noted,
    Posted,
    Rejected,
    Rewound,
    Searched,
    Seat,
    SpeechGiven,
)
from debater.core.formats import Format
from debater.core.sides import Side
from debater.core.text import counted

MOST_FIELDS = 40
MOST_CHARACTERS = 1500
GIST_CHARACTERS = 220

_BOOKKEEPING = {"card", "kind", "priority", "signpost", "act", "label", "on", "read", "action", "shorthand"}
"""Fields of a reply that mean nothing without its prompt. Nor do its numbers."""
_SPEAK_FOR_THEMSELVES = {"speech", "sheet", "kind", "whose"}


@dataclass(frozen=True)
class PrepEntry:
    """One thing that somebody did. With a side, it is that side's private preparation."""

    seat: Seat | None
    text: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    cards: tuple[str, ...] = ()
    warning: bool = False

    @property
    def side(self) -> Side | None:
        return self.seat.side if self.seat else None

    @property
    def gist(self) -> str:
        """The start of the fields, if they are too long to show at once."""
        words = " · ".join(text for _, text in self.fields)
        return words[:GIST_CHARACTERS].rsplit(" ", 1)[0] + "…" if len(words) > GIST_CHARACTERS else ""


def line_of(event: Event, format: Format) -> PrepEntry | None:
    """What the prep room shows for an event, if anything."""
    if isinstance(event, Called) and event.seat.role == "flower" and event.seat.slot:
        # It reads a person's draft, which the other side must not see before the speech is given.
        event = event.but(seat=event.seat.but(side=format.slot(event.seat.slot).side))
    match event:
        case Called(accepted=False):
            return PrepEntry(event.seat, "Gave a reply that could not be used.", warning=True)
        case Called():
            return PrepEntry(event.seat, fields=_fields_of(event.reply))
        case Searched():
            found = counted(len(event.offered), "card")
            return PrepEntry(
                event.seat, f"Searched for “{event.query}” and was offered {found}.", cards=event.labels
            )
        case Posted(by_model=False):
            # A model's own message is shown from its call, field by field.
            rows = filter(str.strip, event.text.splitlines())
            return PrepEntry(event.seat, fields=[("", _in_words(row)) for row in rows])
        case Rejected():
            return PrepEntry(event.seat, f"Turned down {event.label}", [("why", event.reason)])
        case BlockTaken():
            return PrepEntry(event.seat, f"Took “{event.block.title}” from {event.block.source}.")
        case Noted():
            return PrepEntry(event.seat, event.text, warning=event.warning)
        case Directed():
            given = event.model_dump(mode="json", exclude={"at", "event", "side"})
            fields = list(_flatten("", given))
            return PrepEntry(Seat(side=event.side, role="your directions"), fields=fields) if fields else None
        case Lifted():
            seat = Seat(side=event.side, role="your directions")
            return PrepEntry(seat, fields=[(f"{event.kind} lifted", event.text)])
        case SpeechGiven():
            return PrepEntry(None, f"{event.speech.slot} given")
        case Rewound():
            return PrepEntry(None, f"Back to before the {event.slot}")
    return None


def _in_words(row: str) -> str:
    """A line of code's own message. It tells the agents of the speech and of each sheet in JSON."""
    try:
        facts = json.loads(row)
    except (ValueError, RecursionError):
        return row
    if not (isinstance(facts, dict) and facts):
        return row
    subject, *others = (_fact(name, value) for name, value in facts.items())
    return f"{subject[:1].upper()}{subject[1:]}: {'; '.join(others)}".removesuffix(": ")


def _fact(name: str, value: object) -> str:
    name = name.replace("_", " ")
    if value is True:
        return name
    if isinstance(value, int):
        return f"{value:,} {name}"
    said = ", ".join(map(str, value)) if isinstance(value, dict | list) else str(value)
    return said if name in _SPEAK_FOR_THEMSELVES else f"{name} {said}"


def _fields_of(reply: str) -> list[tuple[str, str]]:
    try:
        found = list(_flatten("", json.loads(reply)))
    except (ValueError, RecursionError):
        found = [("", reply)]
    cut = [(name, text[:MOST_CHARACTERS] + "…" * (len(text) > MOST_CHARACTERS)) for name, text in found]
    return cut[:MOST_FIELDS] + [("", f"and {len(cut) - MOST_FIELDS} more")] * (len(cut) > MOST_FIELDS)


def _flatten(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        said = [
            each
            for key in sorted(value, key=lambda key: key != "verdict")
            if key not in _BOOKKEEPING
            for each in _flatten(key.replace("_", " "), value[key])
        ]
        yield from _flatten(name, " · ".join(text for _, text in said)) if name else said
    elif isinstance(value, list) and any(isinstance(inner, dict | list) for inner in value):
        for count, inner in enumerate(value, 1):
            yield from _flatten(f"{name.removesuffix('s')} {count}", inner)
    elif isinstance(value, list):
        yield from _flatten(name, " · ".join(each.strip() for each in value if isinstance(each, str)))
    elif isinstance(value, bool):
        yield name, "yes" if value else "no"
    elif isinstance(value, str) and value.strip():
        yield name, value
