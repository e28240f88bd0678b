"""What a page does to a draft. Each edit names what it replaces, so that none can undo another's unseen."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from debater.core.cards import Span
from debater.core.drafts import DraftPiece, SpeechDraft
from debater.core.errors import InputError
from debater.core.text import printable
from debater.desk.lookup import CardLookup
from debater.journal.files import validated
from debater.web.corrections import COLUMNS, SHORTHAND, CorrectedRow
from debater.web.drafts import TYPED, DraftConflict, KeptDraft, RemovedPieces
from debater.web.forms import Short
from debater.web.workbench import Workbench

_REMEMBERED = 500
"""Edits. A page sends one again only until it has had a reply."""
_UNDONE = 20

_Id = Annotated[str, StringConstraints(max_length=200)]


class _DraftEdit(BaseModel):
    id: _Id


class WriteWords(_DraftEdit):
    """Set a piece's words. One that is not there yet is made, `after` another or else first."""

    do: Literal["write"]
    piece: _Id
    was: str = ""
    to: str
    after: _Id = ""
    kind: Literal["analytic", "heading"] = "analytic"

    def made(self, kept: KeptDraft) -> KeptDraft:
        kept, words = _with_piece(kept, self.piece), printable(self.to)
        if (piece := kept.piece(self.piece)) is None:
            new = DraftPiece.heading(words) if self.kind == "heading" else DraftPiece()
            return _inserted(kept, [new.but(id=self.piece, text=words)], self.after)
        # A browser gives a field's words back with its own line ends.
        seen = [printable(each).split() for each in (self.was, words, "")]
        if printable(piece.text).split() not in seen:
            kept = _conflicted(kept, self.id, piece.id, "text", piece.text)
        return _replaced(kept, piece.but(text=words))


class MarkCard(_DraftEdit):
    """Re-highlight a card."""

    do: Literal["mark"]
    piece: _Id
    was: tuple[Span, ...]
    to: tuple[Span, ...]

    def made(self, kept: KeptDraft) -> KeptDraft:
        kept = _with_piece(kept, self.piece)
        if (piece := kept.piece(self.piece)) is None or piece.card is None:
            raise InputError("That card is no longer in the speech. Add it again.")
        if piece.card.highlight not in (self.was, self.to):
            kept = _conflicted(kept, self.id, piece.id, "highlight", piece.card.highlight)
        return _replaced(kept, piece.highlighted(self.to))


class AddFound(_DraftEdit):
    """Add a block or a card. The page only points at it, so that a card's words cannot be changed."""

    do: Literal["add"]
    piece: _Id
    after: _Id | None = None
    block: _Id = ""
    card: _Id = ""
    source: Short = ""
    move: _Id = ""
    highlight: tuple[Span, ...] | None = None

    def found(self, lookup: CardLookup) -> SpeechDraft:
        """What it points at. The last piece has the id that the page chose."""
        if self.block:
            *rest, last = SpeechDraft.of(lookup.block(self.block)).pieces
        else:
            rest, last = [], DraftPiece.reading(lookup.offered(self.card, self.source, self.move))
            last = last if self.highlight is None else last.highlighted(self.highlight)
        return SpeechDraft.of(*rest, last.but(id=self.piece))


class MovePieces(_DraftEdit):
    """Put these pieces, in this order, `after` another or else first."""

    do: Literal["move"]
    pieces: tuple[_Id, ...]
    after: _Id

    def made(self, kept: KeptDraft) -> KeptDraft:
        moved = [piece for id in dict.fromkeys(self.pieces) if (piece := kept.piece(id))]
        return _inserted(_without(kept, moved), moved, self.after)


class RemovePieces(_DraftEdit):
    do: Literal["remove"]
    was: dict[_Id, str]
    """Each piece's words as the page showed them."""

    def made(self, kept: KeptDraft) -> KeptDraft:
        pieces = kept.draft.pieces
        gone = [piece for piece in pieces if piece.id in self.was]
        if any(printable(piece.text).split() != printable(self.was[piece.id]).split() for piece in gone):
            raise InputError("That was not removed, since it has been changed in another tab. Read it first.")
        if any(conflict.of in self.was for conflict in kept.conflicts):
            raise InputError("That has two versions. Choose what to keep of them before you remove it.")
        if not any(piece.card or piece.text.strip() for piece in gone):
            return _without(kept, gone)
        at = pieces.index(gone[0])
        removed = RemovedPieces(by=self.id, after=pieces[at - 1].id if at else "", pieces=tuple(gone))
        return _without(kept, gone).but(removed=(*kept.removed, removed)[-_UNDONE:])


class PutBack(_DraftEdit):
    do: Literal["restore"]
    piece: _Id

    def made(self, kept: KeptDraft) -> KeptDraft:
        return _with_piece(kept, self.piece)


class CorrectFlow(_DraftEdit):
    """Change some fields of one row of the flow."""

    do: Literal["correct"]
    piece: Short
    words: str
    was: dict[_Id, Short]
    to: dict[_Id, Short]

    def made(self, kept: KeptDraft) -> KeptDraft:
        if (flow := kept.flow) is None:
            raise InputError("The round has changed since that flow was corrected. Flow the speech again.")
        shown = {field: value for field, value in self.was.items() if field != SHORTHAND}
        row = dict(flow.rows[self.piece].fields if self.piece in flow.rows else shown)
        changed = (each for each in (*COLUMNS, SHORTHAND, "kind") if self.to.get(each) != self.was.get(each))
        for field in changed:
            if field in row and (now := row[field]) not in {self.was.get(field, ""), self.to.get(field)}:
                kept = _conflicted(kept, f"{self.id}-{field}", self.piece, field, now)
            row[field] = self.to.get(field, "")
        return _with_row(kept, self.piece, CorrectedRow(words=self.words, fields=row))


class SettleConflict(_DraftEdit):
    """Keep what is shown, the other version, or both."""

    do: Literal["settle"]
    conflict: _Id
    keep: Literal["shown", "other", "both"]

    def made(self, kept: KeptDraft) -> KeptDraft:
        conflict = next((each for each in kept.conflicts if each.id == self.conflict), None)
        kept = kept.but(conflicts=[each for each in kept.conflicts if each is not conflict])
        if conflict is None:
            return kept
        if (piece := kept.piece(conflict.of)) is None:
            if self.keep == "shown" or not (kept.flow and (row := kept.flow.rows.get(conflict.of))):
                return kept
            return _with_row(kept, conflict.of, row.but(fields=row.fields | {conflict.field: conflict.other}))
        is_words = isinstance(conflict.other, str)
        other = (
            piece.but(text=conflict.other)
            if isinstance(conflict.other, str)
            else piece.highlighted(conflict.other)
        )
        if self.keep == "both":
            return _inserted(kept, [other.but(id=self.id)], piece.id)
        stays, goes = (piece, other) if self.keep == "shown" else (other, piece)
        # The words that were not chosen can still be put back.
        removed = [RemovedPieces(by=self.id, after=piece.id, pieces=(goes.but(id=self.id),))] * (
            is_words and not piece.card
        )
        return _replaced(kept, stays).but(removed=(*kept.removed, *removed)[-_UNDONE:])


class DismissNotes(_DraftEdit):
    do: Literal["dismiss"]

    def made(self, kept: KeptDraft) -> KeptDraft:
        return kept.but(draft=kept.draft.but(notes=()))


_AnyEdit = (
    WriteWords
    | MarkCard
    | AddFound
    | MovePieces
    | RemovePieces
    | PutBack
    | CorrectFlow
    | SettleConflict
    | DismissNotes
)


class _SentEdit(BaseModel):
    edit: _AnyEdit = Field(discriminator="do")


def edited(bench: Workbench, sent: Sequence[object]) -> tuple[KeptDraft, list[str]]:
    """The bench's draft with every edit that it has not had yet, and why any could not be made.

    Each is refused alone, since a page sends the rest again until it has had a reply.
    """
    kept, refused = bench.read(), []
    for each in sent:
        try:
            edit = validated(_SentEdit, {"edit": each}, "A change to the speech").edit
            if edit.id not in kept.applied:
                kept = _made(edit, kept, bench).but(applied=(*kept.applied, edit.id)[-_REMEMBERED:])
        except InputError as error:
            refused.append(str(error))
    return kept, refused


def _made(edit: _AnyEdit, kept: KeptDraft, bench: Workbench) -> KeptDraft:
    if isinstance(edit, AddFound):
        return joined(kept, edit.found(bench.lookup()), edit.after)
    made = edit.made(kept)
    if made.flow and made.flow is not kept.flow:
        made.flow.corrected(bench.round)  # A flow that cannot be drawn must never be saved.
    return made


def joined(kept: KeptDraft, part: SpeechDraft, after: str | None = None) -> KeptDraft:
    """The draft with a card, a block or a file in it, unless it has that already."""
    have, new = kept.draft.pieces, part.pieces
    said = {_what(piece) for piece in have}
    if all(_what(piece) in said for piece in new):
        raise InputError("That is in the speech already.")
    return kept.but(draft=kept.draft.plus(part, at=_place_after(have, after)))


def with_words(kept: KeptDraft, words: str) -> KeptDraft:
    """The draft with these as the words of the analytic that it began with. Its other pieces stay."""
    typed = DraftPiece(id=TYPED, text=printable(words))
    return _replaced(kept, typed) if kept.piece(TYPED) else _inserted(kept, [typed], "")


def _what(piece: DraftPiece) -> str:
    return piece.card.id if piece.card else piece.text


def _place_after(pieces: Sequence[DraftPiece], after: str | None) -> int:
    """Just after the piece with this id: first for "", and last if there is no such piece."""
    ids = ["", *(piece.id for piece in pieces)]
    return ids.index(after) if after is not None and after in ids else len(pieces)


def _inserted(kept: KeptDraft, new: Sequence[DraftPiece], after: str) -> KeptDraft:
    pieces = kept.draft.pieces
    at = _place_after(pieces, after)
    return kept.but(draft=kept.draft.but(pieces=(*pieces[:at], *new, *pieces[at:])))


def _without(kept: KeptDraft, gone: Sequence[DraftPiece]) -> KeptDraft:
    ids = {piece.id for piece in gone}
    return kept.but(draft=kept.draft.but(pieces=[each for each in kept.draft.pieces if each.id not in ids]))


def _replaced(kept: KeptDraft, piece: DraftPiece) -> KeptDraft:
    pieces = [piece if each.id == piece.id else each for each in kept.draft.pieces]
    return kept.but(draft=kept.draft.but(pieces=pieces))


def _with_piece(kept: KeptDraft, id: str) -> KeptDraft:
    """The draft with this piece back in it, and those that went with it, if it was removed."""
    for removed in () if kept.piece(id) else reversed(kept.removed):
        if any(piece.id == id for piece in removed.pieces):
            at = _place_after(kept.draft.pieces, removed.after)
            draft = kept.draft.plus(*removed.pieces, at=at)
            return kept.but(draft=draft, removed=[each for each in kept.removed if each is not removed])
    return kept


def _with_row(kept: KeptDraft, key: str, row: CorrectedRow) -> KeptDraft:
    return kept.but(flow=kept.flow and kept.flow.but(rows=kept.flow.rows | {key: row}))


def _conflicted(kept: KeptDraft, id: str, of: str, field: str, other: str | tuple[Span, ...]) -> KeptDraft:
    return kept.but(conflicts=(*kept.conflicts, DraftConflict(id=id, of=of, field=field, other=other)))
