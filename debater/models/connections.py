"""HTTP for the providers' SDKs: they write each request, and we read its reply within limits."""

import asyncio
import os
import re
import ssl
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import httpx2

from debater.core.errors import InputError
from debater.models.failures import Failure, failure_in
from debater.models.loose import parsed
from debater.models.requests import Setback

T = TypeVar("T")

# A stream spends some 250 bytes on each token, so the longest real reply is a third of this.
MOST_BYTES = 32_000_000
MOST_ERROR_BYTES = 100_000
# A server that keeps its connection alive and never finishes gets this long, beyond DEBATER_TIMEOUT.
MOST_SECONDS = 3600.0

END = "[DONE]"
"""The event that closes a stream of chat completions, and that follows a reply which came whole."""

_kept: ContextVar[list[httpx2.Response]] = ContextVar("kept")
_last_heard: dict[str, float] = {}


class Overflow(Exception):
    """A reply has passed the limit on its size."""


def timeout() -> float:
    """The seconds for which a server may say nothing."""
    given = os.environ.get("DEBATER_TIMEOUT", "").strip() or "240"
    if not re.fullmatch(r"\d*\.?\d+", given) or not float(given):
        raise InputError(f'DEBATER_TIMEOUT is "{given}". Set it to a number of seconds, such as 240.')
    return float(given)


class Pool(httpx2.AsyncClient):
    """Sends an SDK's request, keeps the reply unread for `receive`, and hands the SDK an empty one.

    The SDKs read a reply of any size, miss an error that comes with status 200, and hide the
    comments by which a server shows that it is still at work.
    """

    def __init__(self) -> None:
        super().__init__(verify=_certificates(), timeout=None)

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        request.extensions["timeout"] = httpx2.Timeout(None).as_dict()
        # One packet of a compressed reply could unpack to more than our limit.
        request.headers["accept-encoding"] = "identity"
        options["stream"] = True
        _kept.get().append(await super().send(request, **options))
        return httpx2.Response(200, json={}, request=request)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Silence:
    """Times how long a server has said nothing to one request.

    A server with a `queue`, named by its address, is not silent to a request that awaits its turn
    for as long as it is answering another.
    """

    def __init__(self, queue: str = "") -> None:
        self._seconds, self._queue = timeout(), queue
        self._started = self._heard = time.monotonic()

    def broken(self) -> None:
        self._heard = _last_heard[self._queue] = time.monotonic()

    async def during(self, work: Awaitable[T]) -> T:
        """The work's result. Raises Setback, and stops the work, once the silence is too long."""
        task = asyncio.ensure_future(work)
        try:
            while not task.done():
                await asyncio.wait([task], timeout=self._left())
            return task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    def _left(self) -> float:
        now, heard = time.monotonic(), self._heard
        if self._queue and heard == self._started:
            heard = max(heard, _last_heard.get(self._queue, heard))
        if now >= heard + self._seconds:
            raise Setback(f"gave no answer in {self._seconds:g} s (DEBATER_TIMEOUT)", tries=6)
        if now >= self._started + self._seconds + MOST_SECONDS:
            raise Setback(f"had not finished its reply after {now - self._started:.0f} s", tries=2)
        return min(heard, self._started + MOST_SECONDS) + self._seconds - now


async def receive(sending: Awaitable[object], hear: Callable[[Any], None], silence: Silence) -> None:
    """Await an SDK's request through a `Pool`, and give `hear` each event of the reply.

    Raises Failure for an error with any status, and Overflow for a reply that does not end.
    """
    kept: list[httpx2.Response] = []
    _kept.set(kept)
    try:
        await sending
        response = kept[-1]
        async with aclosing(_events(response, silence)) as events:
            async for event in events:
                if failure := failure_in(event, response.status_code, response.headers):
                    raise failure
                hear(event)
    finally:
        for each in kept:
            await each.aclose()


async def _events(response: httpx2.Response, silence: Silence) -> AsyncGenerator[Any]:
    """The JSON of each server-sent event, or of the whole body, whatever the content type says."""
    data: list[bytes] = []
    other, is_stream = bytearray(), False
    async with aclosing(_lines(response, silence)) as lines:
        async for line in lines:
            field, _, value = line.partition(b":")
            if field == b"data":
                is_stream = True
                data.append(value.strip())
                # Some servers leave no blank line between events.
                if not isinstance(event := parsed(value.strip()), dict) or len(data) > 1:
                    continue
                data.clear()
                yield event
            elif field == b"error" and value.lstrip().startswith(b"{"):
                yield {"error": parsed(value)}
            elif not line.strip():
                if text := b"\n".join(data).strip():
                    yield parsed(text)
                data.clear()
            elif field not in (b"", b"event", b"id", b"retry"):
                other += line + b"\n"
    if not is_stream:
        yield parsed(bytes(other))
        yield END
    elif other:
        # Gemini reports a failure in mid-stream as a bare body.
        yield parsed(bytes(other))


async def _lines(response: httpx2.Response, silence: Silence) -> AsyncGenerator[bytes]:
    """Split as bytes, since a JSON string may hold characters that Python takes for line breaks."""
    pending, size = bytearray(), 0
    async for chunk in response.aiter_bytes():
        if chunk:
            silence.broken()
        size += len(chunk)
        pending += chunk
        if not response.is_success and size > MOST_ERROR_BYTES:
            raise Failure(response.status_code, pending[:1000].decode(errors="replace"), response.headers)
        if size > MOST_BYTES:
            raise Overflow
        if b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for line in lines:
                yield bytes(line)
    yield bytes(pending)
    yield b""
