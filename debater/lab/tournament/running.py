"""Running a tournament: what is missing, a few rounds at a time, within one cap."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from debater.api import setup
from debater.core.blocks import Files
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.events import Usage
from debater.core.settings import Settings
from debater.core.sides import Side, side_named
from debater.core.text import counted
from debater.extras import how_to_add
from debater.journal import Playbook
from debater.lab.experiment_files import Source
from debater.lab.tournament import costs
from debater.lab.tournament.draw import Draw, Pairing, idle_switches, make_draw, redraw
from debater.lab.tournament.entrant_files import read_shelf, summaries
from debater.lab.tournament.folder import Folder
from debater.lab.tournament.outcomes import Outcome
from debater.lab.tournament.plan import Plan, read_plan
from debater.lab.tournament.playing import RoundOrder, RunSupplies, ThisMachine, Venue
from debater.lab.tournament.results import Results, tally
from debater.library import Library
from debater.models import Answerer, Gate, check_ready, parse_model
from debater.reading.files import Sources

ROUNDS_AT_ONCE = 8
_MARGIN = 1.5
"""How far a round may run over its estimate."""


class Progress(NamedTuple):
    """How far a run has got. It counts only what this run had to play."""

    rounds_done: int
    rounds: int
    speeches_given: int
    speeches: int
    spent: float
    """In US dollars, with earlier runs."""


class Tournament:
    """The rounds that a tournament file calls for, saved in the folder `out`.

    `source` is a file, the name of a ready one, or a mapping of the same settings, and an option given
    here replaces its own. `aff_files`, `neg_files` and `files_only` are for the entrants that set none.
    `answerer` takes the place of every model, for tests and benchmarks.
    """

    def __init__(
        self,
        source: Source,
        out: str | Path,
        *,
        library: Library | str | Path | None = None,
        model: str | None = None,
        judges: Sequence[str] | str | None = None,
        aff_files: Sources | None = None,
        neg_files: Sources | None = None,
        files_only: Sequence[str] | str | None = None,
        repeats: int | None = None,
        cap: float | None = None,
        at_once: int | None = None,
        rejudge: str | Path | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        plan = read_plan(
            source,
            library=library.path if isinstance(library, Library) else library,
            model=model,
            judges=judges or None,
            aff_files=aff_files or None,
            neg_files=neg_files or None,
            files_only=files_only or None,
            repeats=repeats,
            cap=cap,
            at_once=at_once,
            rejudge=rejudge,
        )
        Gate(None, plan.calls_at_once, plan.calls_per_minute)  # It refuses a limit that cannot be.
        self._folder, self._book, self._answerer = Folder(out), Playbook(plan.playbook), answerer
        self._shelf = {} if plan.rejudge else read_shelf(plan)
        self._notes = self.files_found
        self._draw = self._saved_rounds(plan) if plan.rejudge else make_draw(plan, self._shelf)
        self._notes += [] if plan.rejudge else idle_switches(self._draw.plan)
        self._folder.check(self._draw)

    @property
    def folder(self) -> Path:
        return self._folder.path

    @property
    def has_own_cap(self) -> bool:
        """False if the cap is the default one, of ten dollars a round."""
        return self._draw.plan.cap is not None

    @property
    def files_found(self) -> list[str]:
        """A line on each set of files: whose it is, and what it holds."""
        return summaries(self._shelf)

    def files(self, entrant: str, side: Side | str) -> Files | None:
        """What was found in an entrant's files for a side, if it has any."""
        if entrant not in (names := self._draw.plan.entrants) or (named := side_named(str(side))) is None:
            raise InputError(f'There is no {side} of "{entrant}". Choose {", ".join(names)}, and aff or neg.')
        return self._shelf.get((entrant, named))

    def estimate(self) -> costs.Forecast:
        """How many rounds are left and what they are likely to cost. No model is called."""
        return self._forecast(self._outcomes())

    def run(
        self,
        cluster: str | None = None,
        *,
        notify: Callable[[str], None] | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Results:
        """Play what is missing, here or on a Dask scheduler's workers, and write the results.

        A round that fails, or that the cap stops, is marked so, and the next run takes it up again.
        """
        say, draw = notify or (lambda _: None), self._draw
        outcomes = self._outcomes()
        if not cluster and self._answerer is None and self._due(outcomes):
            self._check_ready()
        with self._folder.running(draw):
            outcomes = self._outcomes()
            forecast = self._forecast(outcomes)
            for line in (str(forecast), *self._notes):
                say(line)
            if forecast.to_play:
                gate = Gate(forecast.cap, draw.plan.calls_at_once, draw.plan.calls_per_minute)
                gate.count(Usage(cost=forecast.spent))
                self._play(outcomes, gate, cluster, say, on_progress or (lambda _: None))
            for outcome in outcomes.values():
                self._folder.keep(outcome)
            notes = list(self._notes)
            if others := self._folder.started() - outcomes.keys():
                notes.append(
                    f"Left out, as the file no longer asks for them: {counted(len(others), 'saved round')}."
                )
            results = tally(draw, list(outcomes.values()), notes)
            results.save(self.folder)
        return results

    def _saved_rounds(self, plan: Plan) -> Draw:
        source = Folder(plan.rejudge)
        if source.path.resolve() == self.folder.resolve():
            raise InputError("Rounds are judged again into a new folder. Choose another for --out.")
        earlier = source.draw()
        spoken = {
            pairing.id
            for pairing in earlier.pairings
            if source.outcome(pairing, self._book).speeches == len(earlier.format.slots)
        }
        if not spoken:
            raise InputError(f"No round in {source.path} has all its speeches. Finish that tournament first.")
        if missing := len(earlier.pairings) - len(spoken):
            self._notes.append(
                f"Left out for want of speeches: {counted(missing, 'round')} of {source.path}."
            )
        return redraw(earlier, plan, spoken)

    def _check_ready(self) -> None:
        """Raise now what would fail every round of an entrant."""
        draw, plan = self._draw, self._draw.plan
        for model in draw.models:
            check_ready(model)
        for pairing in draw.pairings:
            if pairing.repeat == 1 and pairing.resolution == plan.resolutions[0] and not plan.rejudge:
                settings = Settings(
                    resolution=pairing.resolution,
                    format=draw.format,
                    wpm=draw.format.wpm if plan.wpm is None else plan.wpm,
                    aff=pairing.teams[Side.AFF],
                    neg=pairing.teams[Side.NEG],
                )
                setup.check(settings, self._book)

    def _outcomes(self) -> dict[str, Outcome]:
        outcomes = {pairing.id: self._folder.outcome(pairing, self._book) for pairing in self._draw.pairings}
        for outcome in outcomes.values():
            self._folder.check_panel(outcome, self._draw.plan.judges)
        return outcomes

    def _due(self, outcomes: dict[str, Outcome]) -> list[Pairing]:
        judges = self._draw.plan.judges
        return [pairing for pairing in self._draw.pairings if not outcomes[pairing.id].is_settled(judges)]

    def _correction(self, outcomes: dict[str, Outcome]) -> float:
        played = [(pairing, outcomes[pairing.id]) for pairing in self._draw.pairings[:200]]
        return costs.correction(self._draw, played)

    def _forecast(self, outcomes: dict[str, Outcome]) -> costs.Forecast:
        draw, due = self._draw, self._due(outcomes)
        cost = sum(costs.cost_left(draw, pairing, outcomes[pairing.id]) for pairing in due)
        return costs.Forecast(
            rounds=len(outcomes),
            to_play=len(due),
            cost=cost * self._correction(outcomes),
            spent=sum(map(self._folder.charged, self._folder.started())),
            cap=DEFAULT_CAP * len(outcomes) if draw.plan.cap is None else draw.plan.cap,
            unpriced=costs.unpriced(draw),
        )

    def _play(
        self,
        outcomes: dict[str, Outcome],
        gate: Gate,
        cluster: str | None,
        say: Callable[[str], None],
        on_progress: Callable[[Progress], None],
    ) -> None:
        draw, waiting = self._draw, deque(self._due(outcomes))
        total, done, given = len(waiting), 0, list[None]()
        speeches = sum(len(draw.format.slots) - outcomes[each.id].speeches for each in waiting)
        # The embedded model takes one call at a time, and loses its prompt cache between rounds.
        is_embedded = not cluster and all(parse_model(name).provider == "local" for name in draw.models)
        at_once = draw.plan.at_once or (1 if is_embedded else ROUNDS_AT_ONCE)
        cap, scale = gate.cap or 0.0, self._correction(outcomes)
        playing: dict[Future[Outcome], float] = {}
        committed = gate.spent
        with closing(_venue(RunSupplies(gate, say, lambda: given.append(None)), cluster)) as venue:
            while waiting or playing:
                while waiting and len(playing) < at_once:
                    pairing = waiting[0]
                    cost = costs.cost_left(draw, pairing, outcomes[pairing.id])
                    # Near the cap, finishing some rounds beats leaving many half played.
                    if (
                        cost
                        and playing
                        and committed + _MARGIN * scale * (cost + sum(playing.values())) > cap
                    ):
                        break
                    waiting.popleft()
                    if cost and (reached := gate.refusal):
                        if not outcomes[pairing.id].counts:
                            outcomes[pairing.id] = outcomes[pairing.id].but(
                                status="unfinished", error=reached
                            )
                        continue
                    playing[venue.start(self._job(pairing), self._folder.of(pairing.id))] = cost
                for future in wait(playing, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    del playing[future]
                    outcome, done = future.result(), done + 1
                    committed += max(outcome.charged - outcomes[outcome.id].charged, 0)
                    outcomes[outcome.id] = outcome
                    self._folder.keep(outcome)
                    scale = self._correction(outcomes)
                    say(f"[{done}/{total}] {_told(outcome)}")
                on_progress(
                    Progress(done, total, len(given), 0 if draw.plan.rejudge else speeches, gate.spent)
                )

    def _job(self, pairing: Pairing) -> RoundOrder:
        draw, documents = self._draw, {}
        if draw.plan.rejudge:
            self._folder.copy_speeches(pairing.id, Folder(draw.plan.rejudge), draw)
        else:
            documents = {slot: Path(file).read_bytes() for slot, file in pairing.cases.items()}
        seats = ((pairing.aff, Side.AFF), (pairing.neg, Side.NEG))
        files = {side: self._shelf[name, side] for name, side in seats if (name, side) in self._shelf}
        return RoundOrder(pairing, draw.plan, draw.library, documents, self._answerer, files)


def _venue(desk: RunSupplies, cluster: str | None) -> Venue:
    if not cluster:
        return ThisMachine(desk)
    try:
        from debater.lab.tournament.cluster import Cluster
    except ModuleNotFoundError:
        raise InputError(f"A cluster needs Dask. {how_to_add('cluster')}") from None
    return Cluster(cluster, desk)


def _told(outcome: Outcome) -> str:
    result = f"{outcome.winning_entrant} wins" if outcome.winner else outcome.status
    return f"{outcome.aff} (aff) v {outcome.neg} (neg): {result}. {outcome.error}".strip()
