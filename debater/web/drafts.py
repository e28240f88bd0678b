"""A person's speech before it is given, as it is kept on disk."""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from debater.core.cards import Span
from debater.core.digests import digest_of
from debater.core.drafts import DraftPiece, SpeechDraft
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import plain_words
from debater.journal import write_whole
from debater.web.corrections import SHEET, CorrectedRow, DraftFlow, row_of

TYPED = "typed"
"""The id of the analytic that an empty draft begins with."""
MOST_BYTES = 20_000_000
_UNDO_OFFERED = 20


class TypedSpeech(Frozen):
    """Version 1 of a kept draft: typed words, and the flow of those or of an uploaded file."""

    version: Literal[1] = 1
    text: str = ""
    flowed: Speech | None = None
    rewinds: int = 0
    flowings: int = 0


class DraftConflict(Frozen):
    """What one tab had written where another, which had not seen it, wrote something else."""

    id: str
    of: str
    """A piece's id, or the key of a row of the flow."""
    field: str
    """The "text" or "highlight" of a piece, or a column of the flow."""
    other: str | tuple[Span, ...]


class RemovedPieces(Frozen):
    """Pieces that can be put back where they were."""

    by: str
    """The id of the edit that removed them."""
    after: str
    pieces: tuple[DraftPiece, ...]


class KeptDraft(Frozen):
    """A draft, and all that is needed to lose none of the work on it."""

    version: Literal[2] = 2
    draft: SpeechDraft = SpeechDraft()
    removed: tuple[RemovedPieces, ...] = ()
    conflicts: tuple[DraftConflict, ...] = ()
    applied: tuple[str, ...] = ()
    """The ids of the latest edits, so that one that is sent twice is made once."""
    flow: DraftFlow | None = None
    is_checking: bool = False
    """Whether the page opens on the flow, and not on the words."""

    @property
    def digest(self) -> str:
        """It changes whenever the draft would be flowed otherwise."""
        said = [
            piece.model_dump_json(exclude={"id"})
            for piece in self.draft.pieces
            if piece.card or piece.text.strip()
        ]
        return digest_of("".join(said), 16)

    @property
    def fresh_flow(self) -> DraftFlow | None:
        """The flow, if it is of the draft as it is now."""
        return self.flow if self.flow and self.flow.of == self.digest else None

    @property
    def just_removed(self) -> DraftPiece | None:
        """The first of the pieces that went last, if that was only a few edits ago."""
        is_recent = self.removed and self.removed[-1].by in self.applied[-_UNDO_OFFERED:]
        return self.removed[-1].pieces[0] if is_recent else None

    @property
    def blank_id(self) -> str:
        """The id for the first analytic of an empty draft. It is the same in every tab."""
        return f"{TYPED}-{self.removed[-1].by}" if self.removed else TYPED

    def piece(self, id: str) -> DraftPiece | None:
        return next((piece for piece in self.draft.pieces if piece.id == id), None)

    def settled(self) -> SpeechDraft:
        """The draft, unless some of it has two versions."""
        if any(self.piece(conflict.of) for conflict in self.conflicts):
            raise InputError(
                "Part of the speech was changed in two places. Choose what to keep of each first."
            )
        return self.draft


_STORED: TypeAdapter[KeptDraft | TypedSpeech] = TypeAdapter(KeptDraft | TypedSpeech)


def read_draft(path: Path, round: Round) -> KeptDraft:
    """The draft saved there, or an empty one. A file that cannot be read is set aside, not written over."""
    try:
        stored = _STORED.validate_json(path.read_bytes())
    except FileNotFoundError:
        return KeptDraft()
    except ValueError:
        aside = path.replace(path.with_name(f"{path.stem}-{secrets.token_hex(3)}.unread"))
        note = f"The saved draft is damaged, or from a newer Debater. It is kept as drafts/{aside.name}."
        save_draft(path, stored := KeptDraft(draft=SpeechDraft(notes=(note,))))
    kept = _upgraded(stored) if isinstance(stored, TypedSpeech) else stored
    return kept.but(flow=None) if kept.flow and kept.flow.rewinds != round.rewinds else kept


def save_draft(path: Path, kept: KeptDraft) -> None:
    if len(content := kept.model_dump_json()) > MOST_BYTES:
        raise InputError(f"The draft would be over the limit of {MOST_BYTES / 1e6:g} MB. Give one speech.")
    write_whole(path, content)


def _upgraded(old: TypedSpeech) -> KeptDraft:
    """Its words, then what was flowed from a file. Which moves were corrected is not known, so all count."""
    typed = [DraftPiece(id=TYPED, text=old.text)] * bool(old.text)
    if (speech := old.flowed) is None:
        return KeptDraft(draft=SpeechDraft(pieces=tuple(typed)))
    written = iter(plain_words(old.text))
    is_of_text = all(word in written for word in plain_words(speech.text))
    pieces = typed if is_of_text else typed + _pieces_of(speech)
    kept = KeptDraft(draft=SpeechDraft(pieces=tuple(pieces)), is_checking=True)
    is_whole = is_of_text or not old.text.strip()
    flow = DraftFlow(speech=speech, of=kept.digest if is_whole else "", rewinds=old.rewinds)
    rows = {key: CorrectedRow(words=move.text, fields=row_of(move)) for key, move in flow.moves.items()}
    for each in speech.positions:
        rows[SHEET + each.name] = CorrectedRow(words=each.name, fields={"kind": each.kind})
    return kept.but(flow=flow.but(rows=rows))


def _pieces_of(speech: Speech) -> list[DraftPiece]:
    pieces, sheet = [DraftPiece(text=speech.roadmap)] * bool(speech.roadmap), None
    for move in speech.moves:
        pieces += [DraftPiece.heading(move.position)] * (move.position != sheet)
        sheet = move.position
        said = move.signpost if move.cards else f"{move.signpost} {move.text}".strip()
        pieces += [DraftPiece(text=said)] * bool(said)
        pieces += [DraftPiece.reading(card, "" if at else move.text) for at, card in enumerate(move.cards)]
    return [piece.but(id=f"flowed-{count}") for count, piece in enumerate(pieces, 1)]
