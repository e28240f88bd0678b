"""A draft as the lines that are flowed, and a document's lines as a draft."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from debater.core.drafts import DraftPiece, SpeechDraft
from debater.core.text import one_line
from debater.reading.lines import TAG, TextLine, lines_of_text, numbered
from debater.reading.signposts import without_slots

_FRESH_START = TextLine("Cards", 1, silent=True)
"""It names no sheet and ends every heading above it, so that the speaker's own signposts count again."""


def lines_of_draft(draft: SpeechDraft) -> list[TextLine]:
    """The draft's lines. A block's or a file's headings hold only as far as its own last line."""
    lines: list[TextLine] = []
    is_filed = False
    for at, piece in enumerate(draft.pieces):
        if piece.is_heading:
            is_own = piece.kind == "block" or not piece.source
            lines += [_FRESH_START] * (is_own and any(line.level for line in lines))
            is_filed = bool(piece.source)
        elif is_filed and not any(each.source for each in _up_to_heading(draft.pieces[at:])):
            lines.append(_FRESH_START)
            is_filed = False
        lines += _lines_of(piece)
    return numbered(lines)


def _up_to_heading(pieces: Sequence[DraftPiece]) -> Iterator[DraftPiece]:
    return takewhile(lambda piece: not piece.is_heading, pieces)


def _lines_of(piece: DraftPiece) -> list[TextLine]:
    words = one_line(piece.text)
    if piece.card:
        return [TextLine(words, TAG, card=piece.card)]
    if piece.is_heading:
        above = [TextLine(piece.sheet, 2, silent=True)] * bool(piece.sheet)
        title = TextLine(words, min(piece.level or 2, TAG - 1), silent=not piece.aloud)
        return above + [title] * (words != piece.sheet if words else bool(piece.source))
    if piece.level == TAG:
        return [TextLine(line, TAG) for line in map(one_line, piece.text.splitlines()) if line]
    return lines_of_text(piece.text)


def draft_of_lines(lines: Sequence[TextLine], source: str) -> SpeechDraft:
    """A piece for each heading, card and tag of a file, and one for each run of its prose."""
    pieces: list[DraftPiece] = []
    for line in lines:
        if line.card:
            pieces.append(DraftPiece.reading(line.card, line.text).but(source=source))
        elif line.is_heading:
            aloud = not line.silent and bool(without_slots(line.text))
            pieces.append(
                DraftPiece(kind="heading", text=line.text, level=line.level, aloud=aloud, source=source)
            )
        elif pieces and not (line.level or pieces[-1].level or pieces[-1].card):
            gap = "\n" if line.runs_on else "\n\n"
            pieces[-1] = pieces[-1].but(text=pieces[-1].text + gap + line.text)
        else:
            pieces.append(DraftPiece(text=line.text, level=line.level, source=source))
    return SpeechDraft.of(*pieces)
