"""Which openings of a prompt to cache. Writing to a provider's cache costs more than plain input."""

import hashlib
from dataclasses import dataclass
from itertools import pairwise

from debater.models.prompts import Prompt

# No provider caches under 512 tokens, and a token is rarely under two characters.
SHORTEST = 1024


@dataclass(frozen=True)
class CachePlan:
    """A prompt's task in pieces, each of which but the last ends an opening that is sent again."""

    pieces: tuple[str, ...]
    """They join to make the task. The last may be empty."""
    known: int = -1
    """The last piece with which an earlier request began too, or -1."""
    system: bool = False
    """The system prompt is sent again."""
    key: str = ""
    """The same for requests that can share a cache, and empty if this one has nothing to cache."""

    @property
    def openings(self) -> int:
        return len(self.pieces) - 1


class Openings:
    """The openings that a job has sent so far, by their hashes."""

    def __init__(self) -> None:
        self._sent: set[str] = set()

    def plan(self, prompt: Prompt, lane: str) -> CachePlan:
        """`lane` names the model, schema and effort, as providers keep a cache for each."""
        running = hashlib.sha256(f"{lane}\0{prompt.system}\0".encode())
        key, pieces, hashes = running.hexdigest(), _pieces(prompt), []
        for piece in pieces[:-1]:
            running.update(piece.encode())
            hashes.append(running.hexdigest())
        known = max((index for index, each in enumerate(hashes) if each in self._sent), default=-1)
        # With no word from the caller, only a second sight of a system prompt shows that it recurs.
        system = len(prompt.system) >= SHORTEST and (bool(prompt.shared) or key in self._sent)
        self._sent.update([key, *hashes])
        return CachePlan(pieces, known, system, key[:32] if system or hashes else "")


def _pieces(prompt: Prompt) -> tuple[str, ...]:
    """The task, cut at each shared length. Anthropic rejects a piece of white space alone."""
    cuts, last_word = [0], len(prompt.user.rstrip())
    for length in sorted(prompt.shared):
        cut = len(prompt.user) if length >= last_word else length
        if len(prompt.system) + cut >= SHORTEST and cut > 0 and prompt.user[cuts[-1] : cut].strip():
            cuts.append(cut)
    return tuple(prompt.user[start:end] for start, end in pairwise([*cuts, len(prompt.user)]))
