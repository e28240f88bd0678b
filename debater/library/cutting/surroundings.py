"""Choosing the lines around an article that may say who wrote it and when."""

from collections.abc import Iterable

from debater.core.text import one_line

MOST_LINES = 60
LONGEST_LINE = 300


def surroundings(nearest_first: Iterable[str], paragraphs: Iterable[str]) -> tuple[str, ...]:
    """The first lines that have words and are not paragraphs, once each, cut between words if long."""
    known = set(paragraphs)
    lines = (line for line in map(one_line, nearest_first) if line not in known)
    worded = (line for line in lines if sum(map(str.isalnum, line[:LONGEST_LINE])) > 3)
    return tuple(dict.fromkeys(map(_shortened, worded)))[:MOST_LINES]


def _shortened(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE].rsplit(" ", 1)[0]
