"""How much sooner rounds finish side by side, and whether memory grows with their number."""

import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from debater.api.debate import Debate
from debater.bench.measuring import apart, peak_bytes
from debater.bench.scripted import SCRIPTED, ScriptedDebater
from debater.core.errors import DebaterError, InputError
from debater.core.events import Seat
from debater.core.frozen import Frozen
from debater.lab.tournament.running import Tournament
from debater.models import Model, Prompt, load_encoder, load_entailment

LEAST_SPEED_UP = 6.0
MOST_MEMORY_GROWTH = 1.5
_ONE_BY_ONE = 3


class Workload(Frozen):
    """What is played."""

    resolution: str = ""
    library: str = ""
    format: str = "hs-policy"
    delay: float = 1.0


class TimedRun(Frozen):
    """One run, in a process of its own."""

    rounds: int
    at_once: int
    seconds: float
    cpu_seconds: float
    peak_megabytes: float | None
    """None on Windows."""
    encoders: bool


class TournamentFigures(Frozen):
    one_by_one: TimedRun
    one_wave: TimedRun
    whole: TimedRun
    speed_up: float
    memory_growth: float | None


class _Varied:
    """The scripted model with a new seed for each call, so that no round finds another's work in a cache."""

    def __init__(self, delay: float, first_seed: int) -> None:
        self._delay, self._seeds = delay, itertools.count(first_seed)

    async def __call__(self, model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat) -> str:
        return await ScriptedDebater(next(self._seeds), self._delay)(model, prompt, schema, seat)


def bench_tournament(
    trial: Workload, rounds: int = 100, at_once: int = 16, notify: Callable[[str], None] = lambda _: None
) -> TournamentFigures:
    """Time three rounds in turn, then `at_once` rounds together, then all of them."""
    if rounds % 2 or at_once % 2 or not 2 <= at_once <= rounds:
        raise InputError("Both sides are played, so give even numbers, with no more at once than in all.")
    runs = []
    for count, together in ((_ONE_BY_ONE, 1), (at_once, at_once), (rounds, at_once)):
        notify(f"Playing {count} rounds, {together} at a time.")
        runs.append(apart(_measure, trial, count, together))
    alone, wave, whole = runs
    return TournamentFigures(
        one_by_one=alone,
        one_wave=wave,
        whole=whole,
        speed_up=alone.seconds / alone.rounds * rounds / whole.seconds,
        memory_growth=whole.peak_megabytes
        and wave.peak_megabytes
        and whole.peak_megabytes / wave.peak_megabytes,
    )


def _measure(trial: Workload, rounds: int, at_once: int) -> TimedRun:
    with tempfile.TemporaryDirectory() as folder:
        if at_once == 1:
            # Loading is paid once. Left in these three, it would be multiplied and flatter the speed-up.
            _play_alone(trial, Path(folder, "warm"), _Varied(0, -(10**6)))
        answerer = _Varied(trial.delay, rounds * 10**6)
        start, cpu_start = time.perf_counter(), time.process_time()
        if at_once == 1:
            for count in range(rounds):
                _play_alone(trial, Path(folder, str(count)), answerer)
        else:
            _play_together(trial, Path(folder), answerer, rounds, at_once)
        return TimedRun(
            rounds=rounds,
            at_once=at_once,
            seconds=time.perf_counter() - start,
            cpu_seconds=time.process_time() - cpu_start,
            peak_megabytes=peak / 1e6 if (peak := peak_bytes()) else None,
            encoders=load_encoder() is not None and load_entailment() is not None,
        )


def _play_alone(trial: Workload, folder: Path, answerer: _Varied) -> None:
    Debate(
        trial.resolution,
        model=SCRIPTED,
        library=trial.library or None,
        format=trial.format,
        out=folder,
        cap=None,
        answerer=answerer,
    ).run()


def _play_together(trial: Workload, folder: Path, answerer: _Varied, rounds: int, at_once: int) -> None:
    plan = {
        "resolutions": [trial.resolution],
        "library": trial.library,
        "format": trial.format,
        "entrants": {"first": SCRIPTED, "second": SCRIPTED},
    }
    results = Tournament(plan, folder, repeats=rounds // 2, at_once=at_once, answerer=answerer).run()
    if missing := [outcome for outcome in results.rounds if not outcome.counts]:
        raise DebaterError(
            f"{len(missing)} rounds had no result, so the time means nothing. {missing[0].error}"
        )
