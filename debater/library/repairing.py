"""Parting the glued bodies of a library that was filled before imports did so."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from debater.core.cards import Card
from debater.core.text import counted, one_line
from debater.library.corrections import CardCorrection
from debater.library.cuts import PAGE, Filed, body_key
from debater.library.doubts import doubt
from debater.library.gluing import split_card
from debater.library.writing import CutWriter

_MOST_LISTED = 20


@dataclass(frozen=True)
class SplitBody:
    """A glued body, and the cards in it."""

    id: str
    tag: str
    ids: tuple[str, ...]
    cites: tuple[str, ...]
    """Each part's cite, as it is said."""


@dataclass
class RepairReport:
    """The bodies that held more than one card."""

    dry_run: bool = False
    checked: int = 0
    split: list[SplitBody] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    """The ids of cards that may still hold someone else's words."""

    def __str__(self) -> str:
        lines = [
            one_line(f'{each.id} "{each.tag[:60]}": {" + ".join(each.cites)}')
            for each in self.split[:_MOST_LISTED]
        ]
        lines += [f"and {len(self.split) - _MOST_LISTED:,} more"] * (len(self.split) > _MOST_LISTED)
        parts = sum(len(each.ids) for each in self.split)
        done = (
            f"{'Would split' if self.dry_run else 'Split'} {counted(len(self.split), 'card')} into {parts:,}"
        )
        lines.append(f"Checked {counted(self.checked, 'cut')}. {done if parts else 'None needs splitting'}.")
        if self.doubtful:
            some = ", ".join(self.doubtful[:5]) + " and more" * (len(self.doubtful) > 5)
            lines.append(f"{counted(len(self.doubtful), 'card')} may still hold another's words: {some}.")
        return "\n".join(lines)


class Repair:
    """Finds glued cuts a page at a time, so that rounds can go on searching, and then parts them."""

    def __init__(self, dry_run: bool) -> None:
        self.report = RepairReport(dry_run)
        self._glued: dict[str, set[str]] = defaultdict(set)
        self._seen: set[str] = set()

    def check(self, card: Card) -> None:
        """Take note of one cut, if it is glued or doubtful."""
        self.report.checked += 1
        parts = split_card(card)
        if len(parts) > 1:
            self._glued[card.origin.source].add(card.id)
            if card.id not in self._seen:
                ids, cites = zip(*((part.id, part.spoken_cite) for part in parts), strict=True)
                self.report.split.append(SplitBody(card.id, card.tag, ids, cites))
                self._seen.add(card.id)
        for part in parts:
            if part.id not in self._seen and doubt(part):
                self.report.doubtful.append(part.id)
                self._seen.add(part.id)

    def mend(self, writer: CutWriter) -> None:
        """Put each glued cut's parts in its place, with its corrections."""
        for source, ids in self._glued.items():
            rows, bodies = writer.held(source), set(map(body_key, ids))
            glued = [row for row in rows if row.body in bodies]
            shift, shifts = 0, {}
            for start in range(0, len(glued), PAGE):
                page = glued[start : start + PAGE]
                cuts = list(zip(page, writer.originals(page), strict=True))
                writer.drop(page)
                for row, (card, _) in cuts:
                    parts = split_card(card)
                    _hand_down(writer, card, parts)
                    writer.put_back(Filed(part, row.place + shift + at) for at, part in enumerate(parts))
                    writer.arrived((part.id for part in parts), row)
                    shifts[row.number] = shift = shift + len(parts) - 1
            shift, places = 0, {}
            for row in rows:
                if row.number in shifts:
                    shift = shifts[row.number]
                elif shift:
                    places[row.number] = row.place + shift
            writer.place(places)


def _hand_down(writer: CutWriter, card: Card, parts: Sequence[Card]) -> None:
    """Give a glued card's corrections to its parts. Its tag and cite belong to the first alone."""
    corrections = writer.corrections
    for at, part in enumerate(parts):
        if card.id in corrections.ids and part.id not in corrections.ids:
            steps = (
                tuple(change for change in each.changes if not at or change.field not in ("tag", "cite"))
                for each in corrections.of(card.id)
            )
            corrections.keep(part.id, [CardCorrection(changes=changes) for changes in steps if changes])
