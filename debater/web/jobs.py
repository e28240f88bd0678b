"""Slow work, kept off the loop that serves the viewers."""

import asyncio
import logging
import re
import threading
from collections.abc import Awaitable, Callable

from debater.core.errors import DebaterError, for_page
from debater.journal import home
from debater.models.names import redact
from debater.models.tasks import until

_UPLOAD_FOLDER = r"[/\\](?:uploads[/\\]files[/\\]\w+|prep[/\\][\w-]+[/\\]inputs[/\\]\d+)[/\\]"
_LIBRARY_FOLDER = r"(?<!\S)(?:[A-Z]:)?[/\\][^\n\"]*[/\\](?=[^/\\\n\"]*\.duckdb)"


def in_page_words(message: str) -> str:
    """A message with no key, no flag or command in brackets, and an upload or a library by name alone."""
    upload = re.escape(str(home())) + _UPLOAD_FOLDER
    return re.sub(f"{upload}|{_LIBRARY_FOLDER}", "", for_page(redact(message)))


def explain(error: Exception) -> str:
    """What to tell a person about a failure, without any key."""
    if isinstance(error, DebaterError):
        return in_page_words(str(error))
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
