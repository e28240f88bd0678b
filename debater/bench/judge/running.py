"""Running judges over judged rounds."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from debater.bench.judge.asking import asked_once, same_reasons
from debater.bench.judge.judged import JudgedRound
from debater.bench.judge.scoring import JudgeReport, report
from debater.bench.judge.trials import JudgedCase, Result, Trial, TrialResults, cases_in, digest, results_in
from debater.bench.judge.variants import padded, renamed
from debater.core.addresses import without_addresses
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError, ProviderError, ReplyError
from debater.journal import Playbook, write_whole
from debater.journal.paths import user_path
from debater.judging import decide
from debater.judging.paradigms import parse_paradigm
from debater.models import Answerer, Calls, Model, check_ready, default_judge, parse_model, run_sync, together

_PAIRS_PER_CALL = 10


async def abench_judge(
    rounds: Sequence[JudgedRound],
    judges: str | Sequence[str] | None = None,
    *,
    repeats: int = 2,
    padding: bool = True,
    renaming: bool = True,
    baseline: bool = True,
    reasons: bool = True,
    grader: str | None = None,
    qualifications: Sequence[str] = (),
    sample: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    at_once: int = 8,
    cap: float | None = DEFAULT_CAP,
    playbook: str | Path | None = None,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> JudgeReport:
    """Each judge's figures on these rounds. Results are kept in `out`, and are not asked for again.

    With `reasons`, `grader` compares them where a real RFD is given. By default it is the first judge that
    is not small.
    """
    if repeats < 1 or (sample is not None and sample < 1):
        raise InputError("The repeats and the sample must each be 1 or more.")
    names = [judges] if isinstance(judges, str) else judges or [default_judge([])]
    models = {model.name: model for model in map(parse_model, names)}
    able = (model for model in models.values() if not model.profile.small)
    grading = (parse_model(grader) if grader else next(able, None)) if reasons else None
    for model in (*models.values(), grading):
        if model and answerer is None:
            check_ready(model)
    book, tell = Playbook(playbook), notify or (lambda _: None)
    cases = cases_in(rounds, qualifications, sample, seed)
    arms: list[dict[str, Any]] = [{"repeat": count} for count in range(repeats)]
    arms += [arm | {"method": "asked once"} for arm in arms if baseline]
    arms += [{"variant": "padded"}] * padding + [{"variant": "renamed"}] * renaming
    trials = plan(cases, list(models), arms, book)
    folder = user_path(out) if out else None
    with results_in(folder) as results:
        async with Calls(cap=cap, at_once=at_once, seed=seed, notify=notify, answerer=answerer) as calls:
            run = Run(trials, results, calls, book, tell)
            await run.vote(at_once)
            if grading:
                await run.grade(grading)
    found = report(cases, [results[trial] for trial in trials], len(rounds), calls.usage)
    if folder:
        write_whole(folder / "report.json", without_addresses(found.model_dump_json(indent=2)) + "\n")
    return found


def bench_judge(
    rounds: Sequence[JudgedRound], judges: str | Sequence[str] | None = None, **options: Any
) -> JudgeReport:
    """The same as `abench_judge`, for ordinary code and notebooks."""
    return run_sync(abench_judge(rounds, judges, **options))


def plan(
    cases: Sequence[JudgedCase], judges: Sequence[str], arms: Sequence[dict[str, Any]], playbook: Playbook
) -> dict[Trial, JudgedCase]:
    """A trial for each case, judge and arm. An arm holds a trial's method, variant and repeat."""
    prompts = [playbook.text(f"agents/judge/{name}.md") for name in playbook.names("agents/judge", ".md")]
    trials = {}
    for case in cases:
        paradigm = parse_paradigm(case.real.paradigm, playbook).model_dump_json()
        stamp = digest(json.dumps(case.judged.model_dump(mode="json")), paradigm, *prompts)
        for judge in judges:
            for arm in arms:
                trials[Trial(round=case.judged.id, seat=case.seat, judge=judge, digest=stamp, **arm)] = case
    return trials


@dataclass
class Run:
    """Fills in the results that some trials lack."""

    trials: dict[Trial, JudgedCase]
    results: TrialResults
    calls: Calls
    playbook: Playbook
    notify: Callable[[str], object]

    async def vote(self, at_once: int) -> None:
        """Get each missing ballot. A provider's failure stops the run: it says nothing of the judge."""
        missing = [trial for trial in self.trials if trial not in self.results]
        self.notify(
            f"{len(self.trials)} ballots, of which {len(self.trials) - len(missing)} are kept already."
        )
        waiting = iter(missing)

        # Finishing a few ballots before starting others loses the least when a run is stopped.
        async def work() -> None:
            for trial in waiting:
                await self._vote(trial)

        await together(*(work() for _ in range(min(at_once, len(missing)))))

    async def _vote(self, trial: Trial) -> None:
        case, model = self.trials[trial], parse_model(trial.judge)
        if trial.method == "asked once":
            ballot = await asked_once(case, model, self.calls, self.playbook, trial.repeat)
        else:
            round = case.round
            if trial.variant != "plain":
                round = padded(round, case.winner.opponent) if trial.variant == "padded" else renamed(round)
            ballot = await decide(
                round,
                model,
                self.calls,
                self.playbook,
                case.real.paradigm,
                chair=trial.repeat,
                background=case.judged.background,
            )
        if ballot.retry:
            raise ProviderError(ballot.rfd.removeprefix("This judge abstains. "))
        self.results.keep(Result(trial=trial, winner=ballot.winner, rfd=ballot.rfd))
        if (done := sum(each in self.results for each in self.trials)) % 10 == 0:
            self.notify(f"{done} of {len(self.trials)} ballots.")

    async def grade(self, grader: Model) -> None:
        """Compare reasons wherever a plain ballot has the right winner and there is a real RFD."""
        ungraded = [
            result
            for trial, case in self.trials.items()
            if trial.variant == "plain" and case.real.rfd
            if (result := self.results[trial]).winner is case.winner and result.grader != grader.name
        ]
        batches = (ungraded[at : at + _PAIRS_PER_CALL] for at in range(0, len(ungraded), _PAIRS_PER_CALL))
        await together(*(self._grade(batch, grader) for batch in batches))

    async def _grade(self, batch: Sequence[Result], grader: Model) -> None:
        pairs = [(self.trials[result.trial].real.rfd, result.rfd) for result in batch]
        try:
            matches = await same_reasons(pairs, grader, self.calls, self.playbook)
        except ReplyError as error:
            self.notify(f"Some reasons are not compared. {error}")
            return
        for result, same in zip(batch, matches, strict=True):
            self.results.keep(result.but(same_reason=same, grader=grader.name))
