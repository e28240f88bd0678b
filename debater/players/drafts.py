"""A writer's draft: numbered lines, changed only by edits that name them."""

from dataclasses import dataclass, replace
from itertools import count

from debater.core.text import one_line
from debater.players.forms import Spoken, Writing

MOST_LINES = 120
"""More than any speech has time for. Lines past it are not looked at."""


@dataclass(frozen=True)
class DraftLine:
    number: int
    sheet: str
    kind: str
    spoken: Spoken


@dataclass(frozen=True)
class Draft:
    """A line keeps its number for as long as it stands, and no number is given twice."""

    entries: tuple[DraftLine, ...] = ()
    numbered: int = 0

    def after(self, writing: Writing) -> "Draft":
        """The draft with these edits made. A sheet that is written again takes the place of the old one."""
        numbers = count(self.numbered + 1)
        sheets: dict[str, list[DraftLine]] = {}
        for entry in self.entries:
            edits = [edit for edit in writing.edits if edit.line == entry.number]
            stays = all(edit.action == "add after" for edit in edits)
            added = [spoken for edit in edits if edit.action != "delete" for spoken in edit.new]
            sheets.setdefault(entry.sheet.casefold(), []).extend(
                [entry] * stays + [replace(entry, number=next(numbers), spoken=spoken) for spoken in added]
            )
        rewritten: dict[str, list[DraftLine]] = {}
        for sheet in writing.sheets:
            name = one_line(sheet.name)
            rewritten.setdefault(name.casefold(), []).extend(
                DraftLine(next(numbers), name, sheet.kind, spoken) for spoken in sheet.lines
            )
        entries = [entry for lines in (sheets | rewritten).values() for entry in lines]
        return Draft(tuple(entries[:MOST_LINES]), next(numbers) - 1)

    def reworded(self, texts: dict[int, str]) -> "Draft":
        """The draft with other words in some lines, which lose the shorthand of the old words."""
        entries = (
            replace(
                entry, spoken=entry.spoken.model_copy(update={"text": texts[entry.number], "shorthand": ""})
            )
            if entry.number in texts
            else entry
            for entry in self.entries
        )
        return replace(self, entries=tuple(entries))
