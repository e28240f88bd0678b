"""A speech that a person is building: analytics, cards, blocks and headings, in order."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from debater.core.blocks import Block
from debater.core.cards import Card, Span, merge_spans
from debater.core.defaults import DEFAULT_WPM
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.speeches import seconds_for
from debater.core.text import count_words, one_line

MAX_PIECES = 1_000
"""The fastest constructive has under 100."""


class DraftPiece(Frozen):
    """One analytic, card or heading of a draft. A block is its title, and its lines follow as pieces."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    kind: Literal["analytic", "card", "heading", "block"] = "analytic"
    text: str = ""
    """The analytic's words, the card's tag, the heading, or the block's title."""
    card: Card | None = None
    level: int = Field(default=0, ge=0, le=4)
    """As in Word: 1 to 3 for a heading, and 4 for an analytic that is set as a tag."""
    aloud: bool = False
    """A heading that is said, as a signpost. Others only choose the sheet."""
    source: str = ""
    """The file that it was written in; empty if the speaker put it there alone."""
    block: str = ""
    """The id of the block that it came with."""
    sheet: str = ""
    """For a block's title: a heading for the position that the block is read on."""

    @model_validator(mode="after")
    def _only_a_card_has_one(self) -> Self:
        if (self.kind == "card") != (self.card is not None):
            raise ValueError('a piece has a card just if its kind is "card"')
        return self

    @classmethod
    def heading(cls, text: str) -> Self:
        """A heading that puts what follows on the sheet that it names. It takes no time."""
        return cls(kind="heading", text=one_line(text), level=2)

    @classmethod
    def reading(cls, card: Card, tag: str | None = None) -> Self:
        """A card, under its own tag or another."""
        return cls(kind="card", text=card.tag if tag is None else one_line(tag), card=card)

    @property
    def is_heading(self) -> bool:
        return self.kind in {"heading", "block"}

    @property
    def spoken(self) -> str:
        """Every word said."""
        if self.card:
            return f"{self.text}\n{self.card.spoken_cite}: {self.card.read}".lstrip()
        return "" if self.is_heading and not self.aloud else self.text

    def highlighted(self, spans: Sequence[Span]) -> Self:
        """The piece with these stretches of its card to be read. The card's words never change."""
        if self.card is None:
            raise InputError("Only a card can be highlighted. Choose one.")
        text = self.card.text
        if any(not 0 <= start < end <= len(text) for start, end in spans):
            raise InputError(f"That highlighting is outside {self.card.spoken_cite}. Open the card again.")
        if (marked := merge_spans(spans)) == self.card.highlight:
            return self
        return self.but(
            card=self.card.but(highlight=marked, origin=self.card.origin.but(our_highlight=False))
        )


class SpeechDraft(Frozen):
    """A speech before it is flowed. `Debate.give` takes one, and `speech_document` writes it for Word."""

    pieces: tuple[DraftPiece, ...] = ()
    notes: tuple[str, ...] = ()
    """What was left out in reading a file, such as a card that is there only for reference."""

    @classmethod
    def of(cls, *parts: "str | Card | Block | DraftPiece | SpeechDraft") -> "SpeechDraft":
        """A draft of these, in order. A str is an analytic."""
        return SpeechDraft().plus(*parts)

    def plus(self, *parts: "str | Card | Block | DraftPiece | SpeechDraft", at: int | None = None) -> Self:
        """The draft with more in it: at the end, or before the piece in place `at`."""
        taken, added = {piece.id for piece in self.pieces}, []
        for piece in (piece for part in parts for piece in _pieces_of(part)):
            added.append(piece.but(id=DraftPiece().id) if piece.id in taken else piece)
            taken.add(added[-1].id)
        at = len(self.pieces) if at is None else at
        notes = (note for part in parts if isinstance(part, SpeechDraft) for note in part.notes)
        longer = self.but(
            pieces=(*self.pieces[:at], *added, *self.pieces[at:]),
            notes=tuple(dict.fromkeys((*self.notes, *notes))),
        )
        if len(longer.pieces) > MAX_PIECES:
            raise InputError(
                f"A speech may have {MAX_PIECES:,} cards and analytics at most. Give one speech."
            )
        if len({card.origin.fiction for card in longer.cards}) > 1:
            raise InputError("Practice cards and real cards never mix. Keep this speech to one kind.")
        return longer

    def check_kind(self, *, practice: bool) -> None:
        """Raise an InputError if it has practice cards, unless it is for a `practice` round."""
        refuse_fiction(self.cards, practice=practice)

    @property
    def cards(self) -> list[Card]:
        return [piece.card for piece in self.pieces if piece.card]

    @property
    def text(self) -> str:
        """Every word said."""
        return "\n\n".join(piece.spoken for piece in self.pieces if piece.spoken.strip())

    def seconds(self, wpm: int = DEFAULT_WPM) -> float:
        """How long it takes to say at this pace."""
        return seconds_for(count_words(self.text), wpm)


def refuse_fiction(cards: Iterable[Card], *, practice: bool) -> None:
    """Raise an InputError if any is a practice card, unless they are for a `practice` round."""
    if not practice and any(card.origin.fiction for card in cards):
        raise InputError("That has practice cards, which are fiction. They never mix with real ones.")


def _pieces_of(part: str | Card | Block | DraftPiece | SpeechDraft) -> Iterator[DraftPiece]:
    match part:
        case str():
            yield DraftPiece(text=part)
        case Card():
            yield DraftPiece.reading(part)
        case Block():
            yield from (each.but(block=part.id, source=part.source or part.title) for each in _lines_of(part))
        case DraftPiece():
            yield part
        case SpeechDraft():
            yield from part.pieces
        case _:
            raise InputError(
                f"A draft is made of words, cards and blocks, not a {type(part).__name__}. "
                "Read a file with read_speech first."
            )


def _lines_of(block: Block) -> Iterator[DraftPiece]:
    sheet = block.position and (block.position if block.use == "shell" else f"AT: {block.position}")
    yield DraftPiece(kind="block", text=block.title, level=3, sheet=sheet)
    for move in block.moves:
        said = one_line(f"{move.signpost} {move.text}")
        if not move.cards:
            yield DraftPiece(text=said, level=4)
        yield from (DraftPiece.reading(card, "" if at else said) for at, card in enumerate(move.cards))
