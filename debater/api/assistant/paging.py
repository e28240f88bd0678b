"""Long results in pages, on each of which untrusted text is still fenced or quoted."""

import re
import textwrap
from collections.abc import Iterator

from debater.core.errors import InputError
from debater.core.text import counted

PAGE_CHARACTERS = 16_000
"""About 4,000 tokens: a whole speech, and well under what clients allow one result."""
_FENCE = re.compile(r"`{3,}")


def paged(text: str, page: int, room: int = PAGE_CHARACTERS) -> str:
    """One page of the text, from 1, ending in how to get the next."""
    pages = list(_pages(text, room))
    if not 0 < page <= len(pages):
        raise InputError(f"There is no page {page}. This has {counted(len(pages), 'page')}.")
    if len(pages) == 1:
        return pages[0]
    more = f" Call again with page={page + 1} for the rest." * (page < len(pages))
    return f"{pages[page - 1]}\n\n[Page {page} of {len(pages)}.{more}]"


def _pages(text: str, room: int) -> Iterator[str]:
    rows: list[str] = []
    fence, used = "", 0
    for line in text.split("\n"):
        if _FENCE.fullmatch(line) and fence in ("", line):
            fence = "" if fence else line
            rows.append(line)
            continue
        for piece in _pieces(line, room, is_fenced=bool(fence)):
            if used and used + len(piece) > room:
                yield "\n".join([*rows, fence]).strip()
                rows, used = [fence], 0
            rows.append(piece)
            used += len(piece) + 1
    yield "\n".join(rows).strip()


def _pieces(line: str, room: int, *, is_fenced: bool) -> Iterator[str]:
    """The line, or pieces of it that fit. A quotation that is cut is closed and opened again."""
    is_open = False
    for piece in textwrap.wrap(line, room // 4, break_on_hyphens=False) if len(line) > room else [line]:
        piece = '"' * is_open + piece
        is_open = len(line) > room and not is_fenced and piece.count('"') % 2 == 1
        yield piece + '"' * is_open
