"""The arguments in a case file."""

import re
from pathlib import Path

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import count_words, one_line, speakable
from debater.journal.files import read_text
from debater.journal.paths import WORD_SUFFIXES
from debater.reading.lines import as_seen

MAX_ARGUMENTS = 60
_SHORTEST = 4
_SHORTEST_CLAIM = 3
_LONGEST_LEAD_IN = 9
_CLAIM_WORDS = 40
_CONTEXT_WORDS = 600


def arguments_in(path: Path) -> dict[str, str]:
    """Each argument, in order, with the words of any cards read for it."""
    found: dict[str, str] = {}
    for text, read in _from_word(path) if path.suffix.lower() in WORD_SUFFIXES else _from_text(path):
        if read or count_words(text) >= _SHORTEST:
            context = f"{found.get(one_line(text), '')} {read}".split()[:_CONTEXT_WORDS]
            found[one_line(text)] = " ".join(context)
    if not found:
        raise InputError(
            f"{path} has no arguments. Give a Word file with tags, or text with one a paragraph."
        )
    if len(found) > MAX_ARGUMENTS:
        raise InputError(
            f"{path} has {len(found):,} arguments, over the limit of {MAX_ARGUMENTS}. "
            "Copy the part that you want answered to a file of its own."
        )
    return found


def _from_word(path: Path) -> list[tuple[str, str]]:
    from debater.library.word import Analytic, read_document

    entries = [
        each for each in read_document(path).entries if not (isinstance(each, Analytic) and each.is_note)
    ]
    tagged = any(isinstance(each, Card) or (isinstance(each, Analytic) and each.is_tag) for each in entries)
    found = []
    for entry in entries:
        if isinstance(entry, Card):
            found.append((_claim(entry), entry.read) if entry.tag else (entry.read, ""))
        elif isinstance(entry, Analytic) and (entry.is_tag or not tagged):
            found.append((entry.text, ""))
    return found


def _claim(card: Card) -> str:
    """A card's tag, unless that only leads in to it, as "Indeed," does. Then its cite and its first words."""
    tag = one_line(card.tag)
    if count_words(tag) >= (_LONGEST_LEAD_IN if tag.endswith((",", ":")) else _SHORTEST_CLAIM):
        return tag
    return f"{card.spoken_cite}: {speakable(card.read, _CLAIM_WORDS)}"


def _from_text(path: Path) -> list[tuple[str, str]]:
    """Paragraphs, or lines if no blank line parts them. Markdown headings and list marks are left out."""
    text = re.sub(r"(?m)^#{1,6} .*\n?", "", as_seen(read_text(path, 2_000_000))).strip()
    text, items = re.subn(r"(?m)^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+", "\n", text)
    parted = items or re.search(r"\n[ \t]*\n", text)
    return [(each, "") for each in re.split(r"\n[ \t]*\n" if parted else r"\n", text)]
