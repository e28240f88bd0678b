"""Timed text."""

from difflib import SequenceMatcher
from typing import NamedTuple

from debater.core.text import plain_words


class Cue(NamedTuple):
    """Some words, and the seconds at which they start and end."""

    start: float
    end: float
    text: str


def respelled(cues: list[Cue], other: str, glossary: str) -> list[Cue]:
    """The cues, with a few words changed wherever another hearing of them has a term from the glossary."""

    def keys(words: list[str]) -> list[str]:
        return ["".join(plain_words(word)) for word in words]

    terms = {term for term in keys(glossary.split()) if len(term) > 2} - {"the", "and", "its"}
    placed = [(at, word) for at, cue in enumerate(cues) for word in cue.text.split()]
    ours, theirs = [word for _, word in placed], other.split()
    for change, a, a_end, b, b_end in SequenceMatcher(None, keys(ours), keys(theirs), False).get_opcodes():
        if change == "replace" and max(a_end - a, b_end - b) <= 4 and terms & {*keys(theirs[b:b_end])}:
            ours[a:a_end] = [" ".join(theirs[b:b_end]), *[""] * (a_end - a - 1)]
    texts: list[list[str]] = [[] for _ in cues]
    for (at, _), word in zip(placed, ours, strict=True):
        texts[at] += word.split()
    return [cue._replace(text=" ".join(words)) for cue, words in zip(cues, texts, strict=True) if words]
