"""The words by which people name the kinds of position in a playbook, and their steps."""

import re
from collections.abc import Iterable
from typing import TypeVar

from debater.core.positions import Cued, Kinds, PositionKind

Found = TypeVar("Found", bound=Cued)


def first_cued(choices: Iterable[Found], texts: Iterable[str]) -> Found | None:
    """The best ranked of the choices whose cue is in the first text that has any."""
    ranked = sorted(choices, key=lambda each: each.cue_rank)
    return next((each for text in texts for each in ranked if each.is_cued_by(text)), None)


def names_of(kind: PositionKind) -> list[str]:
    """Every word by which a heading names the kind."""
    return [kind.name, kind.title, *kind.aliases, *kind.heard_as]


def sheet_words(kinds: Kinds) -> list[str]:
    """The words that give a sheet's kind beside its own name, as "DA" does in "Budget DA"."""
    named = (kind for kind in kinds.values() if (kind.off_case or kind.numbered) and not kind.any_speech)
    return [name for kind in named for name in names_of(kind) if name.casefold() not in kind.everyday]


def part_names(kinds: Kinds) -> set[str]:
    """The name of every step of every kind, in lower case."""
    return {part.name.casefold() for kind in kinds.values() for part in kind.parts}


def any_of(words: Iterable[str]) -> str:
    """A regular expression for one of the words. With no words it matches nothing."""
    longest_first = sorted(set(words) - {""}, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
