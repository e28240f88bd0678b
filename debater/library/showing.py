"""One card whole."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.highlighting import skipped_qualifiers
from debater.core.text import one_line
from debater.library.catalog import Catalog
from debater.library.corrections import corrections_of
from debater.library.cuts import CUTS
from debater.library.doubts import doubt
from debater.library.index import literal
from debater.library.opening import Open
from debater.library.rows import card_json


@dataclass(frozen=True)
class WholeCard:
    """A card with all that the library knows of it."""

    card: Card
    other_cuts: tuple[Card, ...]
    edits: tuple[tuple[str, ...], ...]
    """The fields that each correction changed, oldest first."""

    @property
    def doubt(self) -> str:
        """Why the body may hold someone else's words, or "" if nothing suggests it."""
        return doubt(self.card)

    @property
    def warnings(self) -> list[str]:
        """What a speaker should know first: a "not" or hedge that is skipped, or a cite with no author."""
        card = self.card
        lacking = " or ".join(name for name, has in (("author", card.author), ("year", card.year)) if not has)
        said = [f'No {lacking} was found in the cite, so it is said as "{card.spoken_cite}".'] * bool(lacking)
        return skipped_qualifiers(card) + said

    def from_source(self, source: str) -> "WholeCard":
        """The same card, with that source's cut as the one shown."""
        cuts = [self.card, *self.other_cuts]
        first = next((at for at, cut in enumerate(cuts) if cut.origin.source == source), 0)
        return WholeCard(cuts.pop(first), tuple(cuts), self.edits)

    def change_from(self, before: "WholeCard") -> str:
        """What an edit did, in a sentence or two."""
        if len(self.edits) == len(before.edits):
            return "Nothing changed: the card is so already."
        old, new = [before.card, *before.other_cuts], [self.card, *self.other_cuts]
        changed = [cut for cut in old if cut not in new]
        said = f"Changed the {', '.join(self.edits[-1])}"
        said += f" in {len(changed):,} of its {len(old):,} cuts." if len(old) > 1 else "."
        if len({cut.origin.side for cut in changed} - {None}) > 1 and self.edits[-1] != ("cite",):
            said += (
                " They include both sides' cuts. To change one side's alone, undo this and name its source."
            )
        return said

    def json(self) -> dict[str, Any]:
        """The card as `card_json` gives it, with the rest beside its fields."""
        return card_json(self.card) | {
            "other_cuts": [card_json(cut) for cut in self.other_cuts],
            "edits": [list(fields) for fields in self.edits],
            "doubt": self.doubt,
            "warnings": self.warnings,
        }


def whole_card(open_: Open | None, typed: str, library: Path) -> WholeCard:
    """The card with this id, or with the only id that starts so."""
    wanted = one_line(typed)
    advice = "A search shows each card's id."
    if open_:
        db, catalog = open_
        cuts = catalog.cuts(db, wanted)
        if not isinstance(catalog, Catalog):
            advice = "ducksearch keeps no index of ids. Add its file to a new library."
        elif not cuts and re.fullmatch(r"[0-9a-fA-F]{4,16}", wanted):
            starts = (
                f"SELECT DISTINCT id FROM {CUTS} WHERE starts_with(id, {literal(wanted.lower())}) LIMIT 2"
            )
            if len(ids := db.execute(starts).fetchall()) > 1:
                raise InputError(f'More than one id starts with "{wanted}". Give more of it.')
            cuts = catalog.cuts(db, ids[0][0]) if ids else []
        if cuts:
            edits = (tuple(c.field for c in each.changes) for each in corrections_of(db, cuts[0].id))
            return WholeCard(cuts[0], tuple(cuts[1:]), tuple(edits))
    raise InputError(f'{library} has no card "{wanted[:80]}". {advice}')
