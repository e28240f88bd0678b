"""One job's gate, inside one that it shares with other work."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from debater.core.events import Usage
from debater.models.gate import Gate


class InnerGate(Gate):
    """Counts one job's calls. Each of them also obeys the `outer` gate, and counts there."""

    def __init__(self, outer: Gate) -> None:
        super().__init__()
        self._outer = outer

    def count(self, call: Usage) -> None:
        super().count(call)
        self._outer.count(call)

    @property
    def refusal(self) -> str:
        return self._outer.refusal

    def limits(self, provider: str) -> bool:
        return self._outer.limits(provider)

    @asynccontextmanager
    async def admit(self, provider: str) -> AsyncIterator[None]:
        async with super().admit(provider), self._outer.admit(provider):
            yield
