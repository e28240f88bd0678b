import _thread
import asyncio
import signal
import threading

import pytest

from debater.core.errors import ReplyError
from debater.models import run_sync, together


async def after(seconds, value):
    await asyncio.sleep(seconds)
    if isinstance(value, Exception):
        raise value
    return value


def in_a_notebook(work):
    async def cell():
        return work()

    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(cell())
    finally:
        loop.close()


def test_results_keep_their_order():
    assert run_sync(together(after(0.01, "slow"), after(0, "quick"))) == ["slow", "quick"]
    assert run_sync(together()) == []


def test_a_failure_is_raised_as_itself_and_leaves_no_task_behind():
    async def fail():
        with pytest.raises(ReplyError):
            await together(after(60, "never"), after(0, ReplyError("No.")))
        return len(asyncio.all_tasks())

    assert run_sync(fail()) == 1


def test_run_sync_works_inside_a_running_loop():
    assert in_a_notebook(lambda: run_sync(after(0, 7))) == 7
    with pytest.raises(ReplyError):
        in_a_notebook(lambda: run_sync(after(0, ReplyError("No."))))


@pytest.mark.parametrize("host", [in_a_notebook, lambda work: work()])
def test_ctrl_c_lets_the_work_clean_up(host):
    cleaned = []

    async def work():
        threading.Timer(0.05, _thread.interrupt_main).start()
        try:
            for _ in range(500):
                await asyncio.sleep(0.01)
        except asyncio.CancelledError:
            cleaned.append(await after(0.01, True))
            raise

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            host(lambda: run_sync(work()))
    finally:
        signal.signal(signal.SIGINT, before)
    assert cleaned == [True]
