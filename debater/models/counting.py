"""A reply's tokens, from figures that a server may have left out or got wrong."""

import re
from collections.abc import Mapping
from typing import Any

from debater.models.prices import Tokens

CHARACTERS_PER_TOKEN = 4
"""In plain prose: for what a call costs."""
CHARACTERS_PER_DENSE_TOKEN = 3
"""In cards and flows, which are full of numbers and marks: for how much a context holds."""
CHARACTERS_PER_WORD = 7
"""With its space, and its share of the numbers at which a model points."""

_MOST_TOKENS = 100_000_000
# No server's context is so small that it would cut a prompt to less, so a lower count is only wrong.
_SHORTEST_CUT = 1024
_CONTEXTS = (*(2**power for power in range(10, 21)), 4000, 8000, 16_000, 32_000)


def estimated(prompt_characters: int, reply_characters: int) -> Tokens:
    return Tokens(prompt_characters // CHARACTERS_PER_TOKEN, reply_characters // CHARACTERS_PER_TOKEN)


def counted(reported: Mapping[str, Any], guess: Tokens) -> tuple[Tokens, bool]:
    """The reported figures, with the guess for each that cannot be right, and whether any was guessed."""
    figure = {name: int(count) for name, count in reported.items() if _is_count(count)}
    from_cache, into_cache = figure.get("from_cache", 0), figure.get("into_cache", 0)
    read = figure["uncached"] + from_cache + into_cache if "uncached" in figure else figure.get("read", 0)
    written = figure.get("written", 0)
    is_guess = not read or bool(guess.written and not written)
    read, written = read or guess.read, (written or guess.written) + figure.get("thought", 0)
    if from_cache + into_cache > read:
        from_cache, into_cache, is_guess = 0, 0, True
    return Tokens(read, written, from_cache, into_cache), is_guess


def cut_to(prompt: str, reported: Mapping[str, Any]) -> int:
    """The tokens that a server read, if that is too few to be the whole prompt, and otherwise 0."""
    read, cached = reported.get("read", 0), reported.get("from_cache", 0)
    if not _is_count(read) or read < _SHORTEST_CUT or (_is_count(cached) and cached > read):
        return 0
    # A word is a token or more. So is a run of punctuation, nearly always, which is proof enough
    # when the count also stands at a usual size of context.
    is_full = any(abs(read - size) <= 8 for size in _CONTEXTS)
    least = len(re.findall(r"\w+|[^\w\s]+", prompt)) if is_full else len(prompt.split())
    return int(read) if read < 0.95 * least else 0


def _is_count(count: Any) -> bool:
    return type(count) in (int, float) and 0 <= count <= _MOST_TOKENS
