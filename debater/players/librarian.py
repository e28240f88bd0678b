"""The librarian: a member without a model, who does at the desk what the others ask, and posts the result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from debater.chats import Message
from debater.checks.tags import TAG_WORDS, doubts
from debater.core.notes import CardNote, Cut
from debater.core.text import one_line, speakable, without_resolved
from debater.desk import duties
from debater.desk.block_pages import for_speech
from debater.desk.checking import Checked, check, label
from debater.desk.lines import Line, words_on
from debater.desk.record import state
from debater.desk.shelf import Shelf
from debater.players.drafts import Draft
from debater.players.forms import CardChoice, Requests, Writing
from debater.players.studying import NOTE_WORDS, to_study
from debater.players.typesetting import LEFT_OUT, typeset
from debater.players.voice import Voice

_MOST_LOOK = 48_000
"""The most characters that one look at the library returns."""
_FIRST_LOOK = 30
_MOST_READY = 16
_BROKEN = 0.85
"""A revision that leaves less than this share of the speech legal has broken it."""


class Librarian:
    """Keeps one chat's shelf and draft. `reader` is the role whose context the pages must fit."""

    def __init__(self, voice: Voice, reader: str, chat: str = "") -> None:
        self._voice, self._desk, self._room = voice, voice.desk, voice.room(reader)
        self.shelf = Shelf(voice.desk, chat, min(_MOST_LOOK, int(self._room * 0.35)))
        self.studied: list[str] = []
        """The moves whose cards it has shown whole."""
        self._draft = Draft()
        self._before: tuple[float, Draft, dict[int, Cut]] = 0.0, self._draft, {}
        """The draft's length, lines and cards after the writer's last turn."""
        self._checked: tuple[Draft, dict[int, Cut], Checked] | None = None
        self._shown: set[Line] = set()

    async def opening(self) -> Message:
        """How the round stands, the cards that are ready, those not yet read whole, and a first search."""
        desk = self._desk
        ready = [
            self.shelf.show(self.shelf.take(cut)) for cut in desk.ready[-_MOST_READY:] if desk.slot.cards
        ]
        pages = to_study(desk, self._room // 4)
        self.studied = list(pages)
        about = desk.plan or without_resolved(desk.round.resolution)
        looks = bool(duties.open_kinds(desk) and desk.can_search and not desk.is_kept_to_files)
        first = await self.shelf.look([about], results=_FIRST_LOOK) if looks else ""
        blocks = [for_speech(desk, self._room // 6)] if desk.files else []
        return Message(
            text="\n".join([state(desk), *blocks, *ready]),
            pages="\n\n".join([*pages.values(), first]).strip(),
        )

    async def look(self, asked: Requests, best: int = 0) -> str:
        return await self.shelf.look(asked.searches, asked.open, asked.filed_with, best=best)

    def cut(self, cuttings: Sequence[CardChoice]) -> list[str]:
        """Cut each card as its reader asks, and say which cannot be cut."""
        rows = []
        for each in cuttings:
            standing, gives_away = (speakable(text, NOTE_WORDS) for text in (each.source, each.gives_away))
            note = CardNote(card="", standing=standing, gives_away=gives_away)
            if not self.shelf.cut(each.card, speakable(each.tag, 2 * TAG_WORDS), each.read, note):
                rows.append(f"Card {each.card} was not opened, so it cannot be cut.")
        return rows

    def as_cut(self, numbers: Iterable[int]) -> list[str]:
        """How each of these cards will sound, and any reason that it cannot be read under its tag."""
        return [
            self.shelf.show(number)
            + "".join(f"\n  It cannot be read under this tag: {why}." for why in self.doubts(cut))
            for number in dict.fromkeys(numbers)
            if (cut := self.shelf.cuts.get(number))
        ]

    def doubts(self, cut: Cut) -> list[str]:
        # A capable model has read the whole card, and knows its stance better than the entailment model.
        return doubts(cut.tag, cut.card, self._desk.round.resolution, stance=False)

    @property
    def sound(self) -> dict[int, Cut]:
        """The cut cards whose tags pass the checks."""
        return {number: cut for number, cut in self.shelf.cuts.items() if not self.doubts(cut)}

    def write(self, writing: Writing, *, last: bool) -> str:
        """Make the writer's changes. A `last` revision that breaks the speech is undone, and this says so."""
        self._draft = self._draft.after(writing)
        seconds = self.check().speech.seconds
        if last and seconds < _BROKEN * self._before[0]:
            _, self._draft, self.shelf.cuts = self._before
            return "That revision would have lost much of the speech, so the draft before it stands."
        self._before = seconds, self._draft, dict(self.shelf.cuts)
        return ""

    def reword(self, texts: dict[int, str]) -> None:
        self._draft = self._draft.reworded(texts)

    def check(self) -> Checked:
        """The draft as it stands, checked."""
        if self._checked is None or self._checked[:2] != (self._draft, self.shelf.cuts):
            written, picks, faults = typeset(self._desk, self._draft, self.sound)
            checked = check(self._desk, written, self._voice.model("writer").name, picks)
            self._checked = (
                self._draft,
                dict(self.shelf.cuts),
                replace(checked, faults=[*faults, *checked.faults]),
            )
        return self._checked[2]

    def read_back(self, checked: Checked, *, whole: bool = False) -> str:
        """The draft's timing and faults, with each line, as written, that the chat has not yet seen."""
        rows = []
        for position, lines in checked.written.items():
            is_lost = bool(lines) and not checked.sheets.get(position)
            rows.append(f"Sheet: {position.name}, {words_on(lines)} words{LEFT_OUT * is_lost}")
            for line in lines:
                name = label(self._desk, line) if line.move.block else f"L{line.number}"
                rows.append(_row(name, line) if whole or line not in self._shown else name)
            self._shown.update(lines)
        text = re.sub(r"(?m)^(L\d+)\n(?=L\d+$)", r"\1 ", "\n".join(rows))
        faults = [f"MEND: {fault}" for fault in checked.faults]
        return "\n".join([text, checked.timing, *faults, *(f"Audit: {each}" for each in checked.advice)])


def _row(name: str, line: Line) -> str:
    move = line.move
    facts = [
        move.act,
        move.attack or move.part,
        " ".join((*move.targets, *move.keeps, move.cx or "")).strip(),
    ]
    facts += [line.priority.name.lower(), f"{move.words} words"]
    cites = "".join(f" [{card.spoken_cite}]" for card in move.cards)
    return f"{name} ({', '.join(filter(None, facts))}) {one_line(f'{move.signpost} {move.text}')}{cites}"
