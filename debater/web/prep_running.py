"""Running the work that is ordered under /prep, and saying how it went in the page's own words."""

import asyncio
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from starlette.requests import Request

from debater.api.prep_work import PrepState, PrepWork
from debater.core.errors import CapReached, InputError
from debater.core.events import Usage
from debater.models import Gate, parse_model
from debater.models.inner_gate import InnerGate
from debater.models.tasks import until
from debater.render.labels import model_name
from debater.web.jobs import explain, in_page_words
from debater.web.prep_orders import PrepBench, PrepOrder, Task
from debater.web.site import Site

MOST_RUNNING = 12
MOST_FOR_A_STUDENT = 2

_WATCH_SECONDS = 0.05
_STOP_SECONDS = 5
"""A download cannot be cut short. After this long the page says that the work is still stopping."""


class _Tally(InnerGate):
    """Keeps a work's record up to date with what it has spent."""

    def __init__(self, outer: Gate, work: PrepWork, before: Usage) -> None:
        super().__init__(outer)
        self._work, self._before = work, before

    def count(self, call: Usage) -> None:
        super().count(call)
        self._work.change(usage=self._before + self.usage)


@dataclass
class _Try:
    """One run of a piece of work, on a thread and event loop of its own."""

    work: PrepWork
    student: str
    stopping: threading.Event
    ending: PrepState = "interrupted"
    """Its state if it is cut short. Unless someone has asked for that, the server is closing."""
    watcher: "asyncio.Task[None] | None" = None

    def say(self, line: str) -> None:
        # Fetching pages never waits on the event loop, so this is where it can be stopped.
        if self.stopping.is_set() and threading.current_thread().name != self.work.name:
            raise asyncio.CancelledError
        self.work.say(in_page_words(line))

    def run(self, task: Task, held: ExitStack) -> None:
        state: PrepState
        error = ""
        with held:
            try:
                state = "done" if asyncio.run(until(self.stopping, task())) else "partial"
            except asyncio.CancelledError:
                state = self.ending
            except Exception as failure:  # Nobody is above this thread, so the record is told.
                state = "capped" if isinstance(failure, CapReached) else "failed"
                error = explain(failure)
            with suppress(InputError):
                self.work.change(state=state, error=error)


class PrepRunner:
    """The work that one server is running. It is used on the server's event loop alone."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._tries: dict[str, _Try] = {}

    async def start(self, work: PrepWork, order: PrepOrder, student: str) -> None:
        """Begin a piece of work that has a record, or go on with it. If that is refused, nothing changes."""
        self._refuse_if_full(work, student)
        this = self._tries[work.name] = _Try(work, student, threading.Event())
        try:
            thread = await asyncio.to_thread(self._begin, this, order)
        except BaseException:
            del self._tries[work.name]
            raise
        this.watcher = asyncio.create_task(self._watch(this, thread))

    def _refuse_if_full(self, work: PrepWork, student: str) -> None:
        if work.name in self._tries:
            raise InputError("This is running already. Reload the page to see how far it is.")
        if len(self._tries) >= MOST_RUNNING:
            raise InputError(f"{MOST_RUNNING} jobs are running, which is the most. Wait for one, or stop it.")
        if student and sum(each.student == student for each in self._tries.values()) >= MOST_FOR_A_STUDENT:
            raise InputError(f"You have {MOST_FOR_A_STUDENT} jobs running. Wait for one, or stop it.")

    def _begin(self, this: _Try, order: PrepOrder) -> threading.Thread:
        site, work = self._site, this.work
        model, before = parse_model(order.chosen_model(site)), work.record().usage
        if model.provider != "local":
            site.gate.check()
        with ExitStack() as held:
            held.enter_context(work.held())
            task = order.task(PrepBench(site, work, _Tally(site.gate, work, before), this.say))
            fields = order.model_dump(mode="json", exclude={"files"}) | {"model": model.name}
            if work.record().order:
                work.say(f"Going on with {model_name(model.name)}")
            work.change(state="running", error="", order=fields)
            thread = threading.Thread(
                target=this.run, args=(task, held.pop_all()), name=work.name, daemon=True
            )
        thread.start()
        return thread

    async def _watch(self, this: _Try, thread: threading.Thread) -> None:
        """Stop the work when the server's loop closes, or when its folder is deleted from elsewhere."""
        try:
            while thread.is_alive():
                if not PrepWork.named(this.work.name):
                    this.stopping.set()
                await asyncio.sleep(_WATCH_SECONDS)
            if not PrepWork.named(this.work.name):
                this.work.delete()
        finally:
            this.stopping.set()
            del self._tries[this.work.name]

    def is_stopping(self, work: PrepWork) -> bool:
        return work.name in self._tries and self._tries[work.name].stopping.is_set()

    async def stop(self, work: PrepWork) -> None:
        """Stop the work if it is running here. What it has paid for is kept."""
        if this := self._tries.get(work.name):
            this.ending = "stopped"
            this.stopping.set()
            if this.watcher:
                await asyncio.wait([this.watcher], timeout=_STOP_SECONDS)
        elif await asyncio.to_thread(lambda: work.record().state == "running"):
            raise InputError("Another Debater server is running this. Stop it there.")

    async def settled(self, work: PrepWork) -> None:
        """Wait for a try that has ended to be cleared away."""
        if (this := self._tries.get(work.name)) and this.watcher and not work.is_running:
            await asyncio.wait([this.watcher], timeout=_STOP_SECONDS)


def runner_of(request: Request) -> PrepRunner:
    state = request.app.state
    if not hasattr(state, "prep"):
        state.prep = PrepRunner(state.site)
    runner: PrepRunner = state.prep
    return runner
