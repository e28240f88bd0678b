"""The flow of a draft, and a person's corrections to it, which outlast a change of words."""

from collections import Counter
from difflib import SequenceMatcher

from pydantic import Field

from debater.api.edits import also_naming
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.moves import Act, Move
from debater.core.positions import Position
from debater.core.rounds import Round
from debater.core.shorthand import shorthand_of
from debater.core.speeches import Speech
from debater.core.text import one_line, plain_words, printable
from debater.core.unanswered import by_sheet, unanswered_by
from debater.journal.files import validated
from debater.web.forms import OfSpeech, Short

COLUMNS = ("position", "act", "target", "also", "attack")
SHORTHAND = "shorthand"
"""A row has this field only once a person has written it, so that any other follows the argument's words."""
SHEET = "sheet "
"""Begins the key of the row that holds a new position's kind."""
_SAME_ARGUMENT = 0.6
"""A reworded analytic keeps its correction if this share of the shorter wording is in the other."""

FlowRow = dict[str, str]
"""One move's fields on the form, just as they were typed."""


class Corrections(OfSpeech):
    """The flow as a person corrected it: one entry for each move, and a kind for each new position."""

    position: tuple[Short, ...] = ()
    act: tuple[Act, ...] = ()
    target: tuple[Short, ...] = ()
    also: tuple[Short, ...] = ()
    attack: tuple[Short, ...] = ()
    opened: tuple[Short, ...] = ()
    kind: tuple[Short, ...] = ()


class CorrectedRow(Frozen):
    """What a person made of one move, and the move's words, by which it is found in a later flow."""

    words: str
    fields: FlowRow


class DraftFlow(Frozen):
    """A draft as it was last flowed."""

    speech: Speech
    """With no correction."""
    of: str
    """The digest of the draft that was flowed."""
    rewinds: int = 0
    """The round's rewinds when it was flowed. After another, its targets may mean other moves."""
    notes: tuple[str, ...] = ()
    is_rough: bool = False
    rows: dict[str, CorrectedRow] = Field(default_factory=dict)

    @property
    def moves(self) -> dict[str, Move]:
        """The moves by a key that stays the same for as long as their words or their card do."""
        seen: Counter[str] = Counter()
        keyed = {}
        for move in self.speech.moves:
            name = move.cards[0].id if move.cards else digest_of(move.text, 16)
            seen[name] += 1
            keyed[f"{name}-{seen[name]}"] = move
        return keyed

    @property
    def form(self) -> dict[str, FlowRow]:
        """Each move's fields, with the corrections."""
        return {
            key: row_of(move) | {SHORTHAND: shorthand_of(move)} | self._fields(key)
            for key, move in self.moves.items()
        }

    @property
    def strays(self) -> dict[str, CorrectedRow]:
        """The corrections whose arguments are no longer in the speech."""
        moves = self.moves
        return {key: row for key, row in self.rows.items() if key not in moves and not key.startswith(SHEET)}

    def _fields(self, key: str) -> FlowRow:
        return self.rows[key].fields if key in self.rows else {}

    def unanswered(self, round: Round) -> dict[str, list[Move]]:
        """What the corrected speech leaves unanswered, by sheet."""
        return by_sheet(unanswered_by(self.corrected(round), round))

    def corrected(self, round: Round) -> Speech:
        """The speech with every correction."""
        rows = self.form.values()
        kinds = {
            row.words: row.fields.get("kind", "") for key, row in self.rows.items() if key.startswith(SHEET)
        }
        fields = {column: [row[column] for row in rows] for column in COLUMNS}
        whole = fields | {"slot": self.speech.slot, "opened": list(kinds), "kind": list(kinds.values())}
        speech = corrected(round, self.speech, validated(Corrections, whole, "The flow"))
        written = (one_line(printable(self._fields(key).get(SHORTHAND, ""))) for key in self.moves)
        moves = zip(speech.moves, written, strict=True)
        return speech.but(moves=[move.but(shorthand=words or move.shorthand) for move, words in moves])

    def with_form(self, round: Round, form: Corrections) -> "DraftFlow":
        """The flow with a whole form as its corrections."""
        corrected(round, self.speech, form)
        rows = {
            key: CorrectedRow(
                words=move.text,
                fields=self._fields(key) | {each: getattr(form, each)[at] for each in COLUMNS},
            )
            for at, (key, move) in enumerate(self.moves.items())
        }
        for name, kind in zip(form.opened, form.kind, strict=False):
            rows[SHEET + name] = CorrectedRow(words=name, fields={"kind": kind})
        return self.but(rows=rows)

    def after(self, earlier: "DraftFlow | None") -> "DraftFlow":
        """This flow with an earlier one's corrections, each on its argument even if that was reworded."""
        if earlier is None:
            return self
        rows, known = dict(earlier.rows), earlier.moves
        fresh = {key: move for key, move in self.moves.items() if key not in known and key not in rows}
        for old, row in self.but(rows=rows).strays.items():
            alike = {key: _likeness(row.words, move.text) for key, move in fresh.items()}
            if alike and alike[best := max(alike, key=alike.__getitem__)] >= _SAME_ARGUMENT:
                rows[best] = rows.pop(old).but(words=fresh.pop(best).text)
        return self.but(rows=rows)


def row_of(move: Move) -> FlowRow:
    values = (move.position, move.act, move.target or "", ", ".join(move.also + move.keeps), move.attack)
    return dict(zip(COLUMNS, values, strict=True))


def _likeness(one: str, other: str) -> float:
    first, second = plain_words(one), plain_words(other)
    runs = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs) / max(min(len(first), len(second)), 1)


def corrected(round: Round, speech: Speech, form: Corrections) -> Speech:
    """The speech with its flow corrected. Its words and cards stay as they were."""
    columns = (form.position, form.act, form.target, form.also, form.attack)
    if any(len(column) != len(speech.moves) for column in columns):
        raise InputError("The speech has been flowed again since this page drew it. Reload the page.")
    names = {name.casefold(): name for name in round.flow.positions}
    moves: list[Move] = []
    for move, position, act, target, also, attack in zip(speech.moves, *columns, strict=True):
        position = one_line(position) or move.position
        aimed = move.but(
            position=names.setdefault(position.casefold(), position),
            act=act,
            target=target or None,
            attack=one_line(attack),
            premise=move.premise if target == move.target else "",
        )
        moves.append(also_naming(round, aimed, also))
    kinds = {each.name: each.kind for each in (*round.flow.positions.values(), *speech.positions)}
    kinds |= dict(zip(form.opened, form.kind, strict=False))
    opened: dict[str, Position] = {}
    for old, new in zip(speech.moves, moves, strict=True):
        if new.position not in round.flow.positions:
            kind = kinds.get(new.position) or kinds[old.position]
            opened.setdefault(new.position, Position(name=new.position, kind=kind, side=speech.side))
    return speech.but(moves=moves, positions=list(opened.values()))
