"""A round as it was read: its split to look over and correct, and the round that the split makes."""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from debater.core.errors import InputError
from debater.core.events import Called
from debater.core.flow import Flow
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.text import count_words, printable
from debater.reading.correcting import SplitChanges, correct
from debater.reading.flowing import rough_flow
from debater.reading.lines import TextLine
from debater.reading.passages import passages
from debater.reading.placing import on_sheets, speech_of
from debater.reading.plain import PLAIN
from debater.reading.questions import cross_examination
from debater.reading.resolutions import said_in, stated_in, title_of
from debater.reading.sections import Split
from debater.reading.stretches import CX, NOTHING, places, stretches_of
from debater.reading.timed import pace_of
from debater.reading.voices import who_spoke

_TITLE_WORDS = 60
"""More words than this in no speech are more than a title, so the user is told."""
_OPENING_CHARACTERS = 44

Value = TypeVar("Value")
Named = Mapping[str, Value] | Iterable[tuple[str, Value]]


@dataclass(frozen=True)
class OutlineRow:
    """A speech, a cross-examination or a stretch that is left out, as the user checks it."""

    name: str
    side: Side | None
    line: str
    """Where it begins; empty in one of Debater's own rounds."""
    words: int
    opening: str


@dataclass(frozen=True)
class TranscriptSource:
    """What stays the same however a transcript is split."""

    kinds: Kinds
    resolution: str = ""
    format: Format | None = None
    """The one that the user named."""
    notes: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    is_debate: bool = True
    """False while nothing in it shows that it is one."""
    calls: tuple[Called, ...] = ()
    """What a model was paid to split it."""
    pointed_at: str = ""
    """The resolution, if that model found one."""


@dataclass(frozen=True, repr=False)
class ReadRound:
    """A round as it was read, with what was guessed or left out. Print it to see the split."""

    round: Round
    notes: tuple[str, ...] = ()
    complete: bool = True
    """Whether it has every speech of its format."""
    guesses: tuple[str, ...] = ()
    """The notes that may be wrong. Each is stated on the ballot."""
    split: Split | None = field(default=None, compare=False)
    source: TranscriptSource | None = field(default=None, compare=False)

    @property
    def rows(self) -> list[OutlineRow]:
        """Each speech and cross-examination in the source's order, and any long stretch that is in none."""
        if self.split is None:
            return [_row(each.slot, each.side, "", each.text) for each in self.round.speeches]
        rows, stretches = [], stretches_of(self.split)
        for stretch, own in zip(stretches, places(stretches), strict=True):
            said = " ".join(line.spoken for line in stretch.lines)
            if stretch.name != NOTHING:
                side = None if stretch.name == CX else self.split.format.slot(stretch.shown_as).side
                rows.append(_row(stretch.shown_as, side, own[0], said))
            elif count_words(said) > (_TITLE_WORDS if stretch is stretches[0] else 0):
                rows.append(_row("left out", None, own[0], said))
        return rows

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each line's number, as `begins` takes it, and its words."""
        stretches = stretches_of(self.split) if self.split else []
        return [
            (place, printable(" ".join(line.spoken.split())))
            for stretch, own in zip(stretches, places(stretches), strict=True)
            for line, place in zip(stretch.written, own, strict=True)
        ]

    def corrected(
        self,
        *,
        begins: Named[int | str] = (),
        drop: str | Sequence[str] = (),
        join: str | Sequence[str] = (),
        sides: Named[str] = (),
        resolution: str = "",
    ) -> "ReadRound":
        """The round read again with these changes. The source is not touched.

        `begins` gives a speech, "CX" or "none" its first line, by number or by first words. `drop` leaves
        speeches out, `join` makes each part of what comes before it, and `sides` gives them to a side.
        """
        dropped, joined = ([names] if isinstance(names, str) else names for names in (drop, join))
        changes = SplitChanges(_pairs(begins), dropped, joined, _pairs(sides))
        if not (changes or resolution):
            return self
        if self.split is None or self.source is None:
            raise InputError("This is one of Debater's own rounds, so it has no split to correct.")
        split = self.split
        if changes:
            guesses = ["The split began as a guess, and was corrected by hand."] * bool(split.guesses)
            notes = [] if guesses else ["The split was corrected by hand."]
            split = correct(split, changes, self.source.kinds)
            split = replace(split, notes=[*notes, *who_spoke(split)], guesses=guesses)
        return read_split(split, replace(self.source, resolution=resolution or self.source.resolution))

    def to_json(self) -> dict[str, Any]:
        return {
            "resolution": self.round.resolution,
            "format": self.round.format.name,
            "complete": self.complete,
            "split": [asdict(row) for row in self.rows],
            "guesses": list(self.guesses),
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        cells = [("Speech", "Side", "Line", "Words", "Begins")]
        cells += [(row.name, row.side or "", row.line, f"{row.words:,}", row.opening) for row in self.rows]
        wide = [max(map(len, column)) for column in zip(*cells, strict=True)]
        table = [
            f"{name:<{wide[0]}}  {side:<{wide[1]}}  {line:>{wide[2]}}  {words:>{wide[3]}}  {opening}"
            for name, side, line, words, opening in cells
        ]
        said = [f"Guess: {note}" if note in self.guesses else note for note in self.notes]
        stated = [f"Resolution: {self.round.resolution}"] * bool(self.round.resolution)
        return "\n".join(map(printable, [*stated, *table, *said]))

    def __repr__(self) -> str:
        return f"<ReadRound: {', '.join(speech.slot for speech in self.round.speeches)}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def read_split(split: Split, source: TranscriptSource) -> ReadRound:
    """The round that a split makes, with its resolution and every note."""
    if not split.sections:
        raise InputError("The transcript has labels, but no words under them. Check the file.")
    guesses, notes = [*split.guesses, *source.guesses], [*source.notes, *split.notes]
    resolution = source.resolution or stated_in(split.preamble) or said_in(_first(split)) or source.pointed_at
    title = "" if resolution else title_of(split.preamble)
    if title and (split.format.name == PLAIN or {"should", "ought"} & set(title.casefold().split())):
        resolution = title
        guesses.append(f"Line {split.preamble[0].number} is taken as the resolution.")
    if source.format is None and split.format.name != PLAIN:
        notes.append(f"Read as {split.format.title or split.format.name}.")
    before = sum(count_words(line.spoken) for line in split.preamble) - count_words(resolution)
    if before > _TITLE_WORDS:
        notes.append(f"The {before} words before the first speech are left out.")
    read = finished(round_of(split, resolution, source.kinds), [*guesses, *notes])
    return replace(read, guesses=tuple(guesses), split=split, source=source)


def round_of(split: Split, resolution: str, kinds: Kinds) -> Round:
    """A split's speeches, with the flow that code can find, and its cross-examinations."""
    format = split.format
    speeches: list[Speech] = []
    for section in split.sections:
        slot = section.slot
        placed, positions = on_sheets(passages(section.lines, kinds), slot, Flow(format, speeches), kinds)
        speeches.append(speech_of(slot, pace_of(section.lines, format.wpm), placed, positions))
    asked = [
        cross_examination(each.questions, each.slot, format) for each in split.sections if each.questions
    ]
    settings = Settings(resolution=resolution, format=format, wpm=format.wpm)
    return rough_flow(
        Round(settings=settings, speeches=tuple(speeches), cross_examinations=tuple(asked)), kinds
    )


def finished(round: Round, notes: Sequence[str] = (), resolution: str = "") -> ReadRound:
    """The round under any resolution given, with notes on what it lacks."""
    notes = list(notes)
    if resolution:
        round = round.but(settings=round.settings.but(resolution=resolution))
    elif not round.resolution:
        notes.append("The transcript does not state the resolution.")
    if not round.speeches:
        raise InputError("The round has no speeches yet. Run it first.")
    missing = [slot.name for slot in round.format.slots if not round.speech(slot.name)]
    if missing:
        notes.append(f"The round is partial: it has no {', '.join(missing)}.")
    return ReadRound(round, tuple(notes), complete=not missing)


def _first(split: Split) -> list[TextLine]:
    return min(
        (section.lines for section in split.sections), key=lambda lines: lines[0].number if lines else 0
    )


def _row(name: str, side: Side | None, line: str, said: str) -> OutlineRow:
    opening = " ".join(said[: 10 * _OPENING_CHARACTERS].split())
    if len(opening) > _OPENING_CHARACTERS:
        opening = opening[:_OPENING_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return OutlineRow(name, side, line, count_words(said), opening)


def _pairs(named: Named[Any]) -> list[tuple[str, str]]:
    return [(name, str(value)) for name, value in (named.items() if isinstance(named, Mapping) else named)]
