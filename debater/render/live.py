"""A round's progress in a terminal, as it happens."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from debater.core.ballots import Ballot
from debater.core.events import (
    BallotCast,
    Called,
    Event,
    Noted,
    Questioned,
    Rejected,
    Rewound,
    Searched,
    Seat,
    SpeechGiven,
    Usage,
    Working,
)
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.text import counted, one_line
from debater.render import labels
from debater.render.terminal import (
    COLOURS,
    line,
    say,
    show_ballot,
    show_cross_examination,
    show_decision,
    show_speech,
)

SEATS_SHOWN = 6
QUIET_SECONDS = 15
"""Where the output is a file, the running cost is written at most this often."""


class LiveView:
    """Prints each speech, cross-examination and ballot as it ends, above a few lines on the work in hand.

    `hide` names a side whose preparation must not show. Events may come from any thread.
    """

    def __init__(self, console: Console, hide: Side | None = None, round: Round | None = None) -> None:
        self.console = console
        self.hide = hide
        self._usage = Usage()
        self._panel: dict[int, Ballot] = {}
        self._decided = False
        self._exchanges_shown: dict[str, int] = {}
        self._working: dict[tuple[Side | None, str], Text] = {}
        self._stage = "Getting ready"
        self._began = self._reported = time.monotonic()
        self._printing = threading.RLock()
        self._live: Live | None = None
        if round:
            self.follow(round)

    def follow(self, round: Round) -> None:
        """Go on from a saved round's cost and ballots."""
        self._usage = round.usage
        self._panel = dict(round.panel)

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        if self._decided:
            show_decision(self.console, [self._panel[chair] for chair in sorted(self._panel)])
        if self._usage.calls:
            say(self.console, self._totals())

    @contextmanager
    def pause(self) -> Iterator[None]:
        """Give the terminal to a prompt for a while."""
        running = self._live is not None
        self._stop()
        try:
            yield
        finally:
            if running:
                self._start()

    def notify(self, text: str) -> None:
        """Print a message that stays on screen."""
        with self._printing:
            say(self.console, line((text, "yellow")))

    def on_event(self, event: Event) -> None:
        """Show one event of the round's journal."""
        with self._printing:
            match event:
                case Called():
                    self._usage += event.usage
                    self._work(event.seat, "replied" if event.accepted else "gave an unusable reply")
                case Working():
                    self._work(event.seat, f"is {event.stage}", logged=True)
                    if not event.seat.chat:
                        self._stage = f"The {event.seat.slot}: {event.stage}"
                case Searched():
                    found = counted(len(event.offered), "card")
                    self._work(event.seat, f'searched for "{event.query}": {found}', logged=True)
                case Rejected():
                    self._work(event.seat, f"turned down {event.label} ({event.reason})", logged=True)
                case Noted():
                    self._work(event.seat, event.text, logged=True, warning=event.warning)
                case SpeechGiven():
                    show_speech(self.console, event.speech)
                    self._finished(f"After the {event.speech.slot}")
                case Questioned():
                    self._question(event)
                case BallotCast():
                    self._panel[event.chair] = event.ballot
                    self._decided = True
                    show_ballot(self.console, event.ballot)
                    self._finished("Judging")
                case Rewound():
                    self._panel, self._exchanges_shown = {}, {}
                    self.notify(f"The round goes back to just before the {event.slot}.")

    def _question(self, event: Questioned) -> None:
        cx = event.cross_examination
        shown = self._exchanges_shown.get(cx.of, 0)
        if len(cx.exchanges) > shown:
            show_cross_examination(self.console, cx, shown)
            self._exchanges_shown[cx.of] = len(cx.exchanges)

    def _work(self, seat: Seat, doing: str, logged: bool = False, warning: bool = False) -> None:
        key: tuple[Side | None, str]
        if seat.side is not None and seat.side is self.hide:
            key, doing, logged, warning = (seat.side, ""), "is preparing in private", False, False
            name = f"The {seat.side.full_name}"
        else:
            key, name = (seat.side, seat.chat), f"{labels.seat_name(seat)}:"
        text = line(
            (one_line(name), COLOURS[seat.side]), (f" {one_line(doing)}", "yellow" if warning else "dim")
        )
        others = [(other, words) for other, words in self._working.items() if other != key]
        # Replaced whole, because the refresh thread reads it without the lock.
        self._working = dict([*others, (key, text)][-SEATS_SHOWN:])
        if not self._stage.startswith(f"The {seat.slot}:"):
            self._stage = "Judging" if seat.role == "judge" else f"Working on the {seat.slot or 'round'}"
        if warning or (logged and not self.console.is_interactive):
            say(self.console, text)
        if not self.console.is_interactive and time.monotonic() - self._reported >= QUIET_SECONDS:
            self._report()

    def _finished(self, stage: str) -> None:
        self._working, self._stage = {}, stage
        if not self.console.is_interactive and self._usage.calls:
            self._report()

    def _report(self) -> None:
        self._reported = time.monotonic()
        say(self.console, self._totals())

    def _totals(self) -> Text:
        elapsed = labels.clock(time.monotonic() - self._began)
        return line((f"{elapsed} elapsed · {labels.usage_line(self._usage)}", "dim"))

    def _status(self) -> Group:
        spinner = "◐◓◑◒"[int(time.monotonic() - self._began) % 4]
        stage = line((f"{spinner} {one_line(self._stage)}", "bold"))
        rows = [Text(), stage, *(Text("  ") + text for text in self._working.values()), self._totals()]
        for row in rows:
            row.no_wrap, row.overflow = True, "ellipsis"
        return Group(*rows)

    def _start(self) -> None:
        if self.console.is_interactive and self._live is None:
            self._live = Live(
                get_renderable=self._status,
                console=self.console,
                refresh_per_second=1,
                transient=True,
                # With the view on standard error, JSON on standard output must stay there.
                redirect_stdout=not self.console.stderr,
            )
            self._live.start()

    def _stop(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None
