"""Slow work, kept off the loop that serves the viewers."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable

from debater.core.errors import DebaterError
from debater.models.names import redact
from debater.models.tasks import until


def explain(error: Exception) -> str:
    """What to tell a person about a failure, without any key."""
    if isinstance(error, DebaterError):
        return redact(str(error))
    logging.getLogger("debater").error("Unexpected failure", exc_info=error)
    return f"Debater failed ({type(error).__name__}). What was finished is saved; the server's log has more."


class Job:
    """A coroutine on a thread and event loop of its own. It starts at once and can be stopped."""

    def __init__(self, doing: str, work: Callable[[], Awaitable[object]]) -> None:
        self.doing = doing
        self.error = ""
        self.stopped = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    async def stop(self) -> None:
        """Cancel the work, and wait until it has let go of the round."""
        self._stopping.set()
        await asyncio.to_thread(self._thread.join, 20)

    def _run(self, work: Callable[[], Awaitable[object]]) -> None:
        try:
            asyncio.run(until(self._stopping, work()))
        except asyncio.CancelledError:
            self.stopped = True
        except Exception as error:  # Nobody is above this thread, so the page is told.
            self.error = explain(error)
