"""Running a coroutine from ordinary code, in a script or a notebook."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result. Ctrl-C cancels it, lets it clean up, and raises KeyboardInterrupt."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_beside(coroutine)
    return asyncio.run(coroutine)


def _run_beside(coroutine: Coroutine[Any, Any, T]) -> T:
    """A notebook's loop is busy with this very call, so use a second loop in a thread."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine, context=contextvars.copy_context())
    finished = threading.Event()

    def run() -> None:
        # The task keeps its own error, for the caller's thread to raise.
        with contextlib.suppress(BaseException), asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.wait([task]))
        finished.set()

    threading.Thread(target=run, daemon=True).start()
    try:
        # Short waits, because Windows cannot interrupt a long one.
        while not finished.wait(0.1):
            pass
    except KeyboardInterrupt:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(task.cancel)
        finished.wait()
        raise
    return task.result()
