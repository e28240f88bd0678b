"""Limits on spending and on the pace of calls, which several rounds can share."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from ipaddress import ip_address
from urllib.parse import urlsplit

from debater.core.errors import CapReached, InputError
from debater.core.events import Usage
from debater.models.names import Model, catalogue
from debater.models.prices import charge
from debater.models.tasks import Slots


class Gate:
    """A spending cap in dollars, and each provider's most calls at once and per minute.

    A limit is one number for every provider, or a mapping such as `{"anthropic": 4}`.
    Any number of `Calls` can share a gate, from any thread. `option` is the one that sets this cap.
    """

    def __init__(
        self,
        cap: float | None = None,
        at_once: int | Mapping[str, int] | None = None,
        per_minute: float | Mapping[str, float] | None = None,
        option: str = "--cap",
    ) -> None:
        if cap is not None and not cap >= 0:
            raise InputError(f"A spending cap cannot be {cap}. Give a number of dollars, 0 or more.")
        self.cap = cap
        self._option = option
        self.usage = Usage()
        self.spent = 0.0
        """The dollars counted against the cap, with an assumed price for calls that have none."""
        self._slots = {name: Slots(int(most)) for name, most in _limits(at_once, "at_once", 1).items()}
        self._gaps = {name: 60 / most for name, most in _limits(per_minute, "per_minute", 0.01).items()}
        self._next_start: dict[str, float] = {}
        self._lock = threading.Lock()

    def count(self, call: Usage) -> None:
        """Add one call, such as one of an earlier run, to what has been spent."""
        with self._lock:
            self.usage += call
            self.spent += charge(call)

    @property
    def refusal(self) -> str:
        """Why no more paid calls may start, or "" if they may."""
        if self.cap is None or self.spent < self.cap:
            return ""
        assumed = ", at an assumed price where none is known" if self.usage.unpriced else ""
        return (
            f"The spending cap of ${self.cap:g} is reached (${self.spent:.2f} counted{assumed}). "
            f"Raise the cap ({self._option}) to go on."
        )

    def check(self) -> None:
        """Raise CapReached if the cap is spent."""
        if refusal := self.refusal:
            raise CapReached(refusal)

    def limits(self, provider: str) -> bool:
        """Whether this gate sets the provider's most calls at once."""
        return provider in self._slots

    @asynccontextmanager
    async def admit(self, provider: str) -> AsyncIterator[None]:
        """Wait until a request to `provider` may start, and hold its place."""
        async with self._slots.get(provider) or Slots(1):
            if provider in self._gaps:
                with self._lock:
                    start = max(time.monotonic(), self._next_start.get(provider, 0.0))
                    self._next_start[provider] = start + self._gaps[provider]
                await asyncio.sleep(start - time.monotonic())
            yield


def nearby_server(model: Model) -> str:
    """The host and port of a model's server, if they show it to be on this machine or its network."""
    address = urlsplit(model.url if model.provider == "compat" else "")
    host = (address.hostname or "").rstrip(".")
    try:
        is_nearby = not ip_address(host).is_global
    except ValueError:
        is_nearby = "." not in host or host.endswith((".localhost", ".local", ".lan", ".internal"))
    return address.netloc.lower() if is_nearby else ""


def _limits(given: float | Mapping[str, float] | None, setting: str, least: float) -> Mapping[str, float]:
    providers = [*catalogue()["providers"], "compat", "local"]
    if given is None:
        return {}
    limits = given if isinstance(given, Mapping) else dict.fromkeys(providers, given)
    for provider, most in limits.items():
        if provider not in providers:
            raise InputError(f'{setting} names "{provider}". Use one of {", ".join(providers)}.')
        if not most >= least:
            raise InputError(f"{setting} cannot be {most}. Give {least} or more.")
    return limits
