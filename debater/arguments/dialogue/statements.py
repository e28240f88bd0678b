"""Statements as the referee compares them: by their words, never by their meaning."""

import re
from functools import lru_cache

from debater.core.text import one_line

MAX_CHARACTERS = 1000

_NEGATED = re.compile(r"(?:not\s+|¬\s*)(\w+)|(?:not|¬)\s*\((.*)\)")
_FOLLOWS = re.compile(r"([PO]\d+) (follows|does not follow)")


def negate(statement: str) -> str:
    """The statement's denial, such as "not safe". The denial of that is the statement again."""
    if found := _FOLLOWS.fullmatch(statement):
        return f"{found[1]} {'does not follow' if found[2] == 'follows' else 'follows'}"
    if found := _NEGATED.fullmatch(statement):
        return found[1] or found[2]
    return f"not {statement}" if re.fullmatch(r"\w+", statement) else f"not ({statement})"


def does_not_follow(move_id: str) -> str:
    """What an undercutter of this argument concludes."""
    return f"{move_id} does not follow"


@lru_cache(maxsize=4096)
def key(statement: str) -> str:
    """The same for two statements that differ only in case, spacing, a full stop or a symbol's spelling."""
    spelled = statement.replace("¬", " not ").replace("→", "->").replace("->", " -> ").replace("’", "'")
    return re.sub(r"[.!]+(?=\)*$)", "", one_line(spelled).casefold())


def in_words(statement: str) -> str:
    """The statement with a denial spelled out, as for a model to read."""
    if found := _NEGATED.fullmatch(statement):
        return f"It is false that: {found[1] or found[2]}"
    return statement
