"""A request as it goes out, and its reply as it comes in, in terms that suit every provider."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from debater.models.caching import CachePlan
from debater.models.connections import Overflow, Pool
from debater.models.findings import SearchTrail
from debater.models.names import Model
from debater.models.requests import Extra, Refusal
from debater.models.schemas import Schema

# Thinking counts against these, so they are far more than any reply needs.
MOST_OUTPUT_TOKENS = 16_000
MOST_OUTPUT_TOKENS_AT_HIGH_EFFORT = 32_000


@dataclass(frozen=True)
class Outgoing:
    model: Model
    system: str
    cache: CachePlan
    schema: Schema | None
    schema_name: str
    effort: str
    without: frozenset[Extra]
    most_searches: int = 0

    @property
    def user(self) -> str:
        return "".join(self.cache.pieces)

    @property
    def most_tokens(self) -> int:
        return MOST_OUTPUT_TOKENS_AT_HIGH_EFFORT if self.effort == "high" else MOST_OUTPUT_TOKENS


@dataclass
class Incoming:
    """A reply so far. Writing more than `room` characters to it, with its thoughts, raises Overflow."""

    room: int
    answer: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    size: int = 0
    is_reply: bool = False
    """Something came that has the shape of this provider's replies."""
    is_finished: bool = False
    is_cut_off: bool = False
    is_recited: bool = False
    is_paused: bool = False
    findings: SearchTrail = field(default_factory=SearchTrail)
    refusal: Refusal | None = None
    counts: dict[str, Any] = field(default_factory=dict)
    """The usage as reported: `read` or `uncached`, `written`, `thought`, `from_cache` and `into_cache`."""

    def write(self, text: str, *, is_thought: bool = False) -> None:
        if text:
            (self.thoughts if is_thought else self.answer).append(text)
        self.size += len(text)
        if self.size > self.room:
            raise Overflow

    def count(self, **counts: Any) -> None:
        self.counts |= {name: count for name, count in counts.items() if count is not None}


class Dialect(ABC):
    """One provider's protocol, over connections that last as long as their event loop."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    @abstractmethod
    async def send(self, outgoing: Outgoing) -> None:
        """Have the provider's SDK send the request through the pool."""

    @abstractmethod
    def hear(self, event: Any, reply: Incoming) -> None:
        """Add one event of a stream, or a whole body, to the reply."""
