"""AMERICANO's comparison: four ways to write a counterargument, scored and compared blind by a judge."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from debater.arguments.counter import Brief, build_counter
from debater.arguments.counter.replies import Argument, Stance
from debater.bench.simple import simple_baseline
from debater.core.addresses import without_addresses
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError, ReplyError
from debater.core.events import Called, Usage
from debater.core.frozen import Frozen
from debater.core.stems import stems
from debater.core.text import count_words, one_line, plain_words
from debater.journal import Playbook
from debater.journal.files import read_text, write_whole
from debater.lab.statistics import Estimate, mean, proportion
from debater.models import (
    Answerer,
    Calls,
    Model,
    check_ready,
    default_debater,
    default_judge,
    load_entailment,
    parse_model,
    run_sync,
    together,
)
from debater.render.markdown import table

ARMS = ("end to end", "plan first", "ours, unrefined", "ours")
MAX_PROPOSITIONS = 1000
EQUAL_LENGTH = 0.1
"""Two arguments are of equal length if the shorter is within this share of the longer."""


class Planned(BaseModel):
    plan: str
    argument: str


class ArgumentScore(BaseModel):
    reason: str
    stance: Stance
    coherence: float = Field(ge=1, le=5)
    persuasion: float = Field(ge=1, le=5)


class ArgumentScores(BaseModel):
    A: ArgumentScore
    B: ArgumentScore
    C: ArgumentScore
    D: ArgumentScore


class Preference(BaseModel):
    reason: str
    better: Literal["A", "B"]


class CounterTrial(Frozen):
    """One proposition: each arm's argument and score, and the blind pair of ours with end to end."""

    proposition: str
    arguments: dict[str, str]
    scores: dict[str, ArgumentScore]
    ours_first: bool
    ours_preferred: bool
    reason: str

    @property
    def equal_length(self) -> bool:
        shorter, longer = sorted(count_words(self.arguments[arm]) for arm in (ARMS[0], ARMS[-1]))
        return shorter >= longer * (1 - EQUAL_LENGTH)


class CounterReport(Frozen):
    """The figures, each with its 95% interval, and the trials behind them."""

    version: int = 1
    model: str
    judge: str
    words: int
    entailment: bool
    """Whether the entailment model was on."""
    arms: dict[str, dict[str, Estimate | None]]
    pairs: dict[str, Estimate | None]
    gains: dict[str, Estimate | None]
    """Ours less end to end, proposition by proposition."""
    failed: tuple[str, ...]
    usage: Usage
    trials: tuple[CounterTrial, ...]

    def markdown(self) -> str:
        """The figures as tables."""
        title = (
            f"Writer {self.model}, judge {self.judge}; {len(self.trials)} propositions "
            f"({len(self.failed)} more failed), {self.words} words, "
            f"entailment {'on' if self.entailment else 'off'}, {self.usage.calls} calls."
        )
        arms = (
            [arm, *(_shown(each, name == "opposes").partition(", n=")[0] for name, each in figures.items())]
            for arm, figures in self.arms.items()
        )
        pairs = [(name, _shown(each, True)) for name, each in self.pairs.items()]
        pairs += [(f"gain in {name}", _shown(each, False)) for name, each in self.gains.items()]
        by_arm = table(["Arm", *self.arms[ARMS[0]]], arms)
        return without_addresses(
            "\n\n".join((title, by_arm, table(["Ours against end to end", "Result"], pairs)))
        )


def _shown(estimate: Estimate | None, share: bool) -> str:
    return "no cases" if estimate is None else estimate.as_percent() if share else str(estimate)


def read_propositions(path: str | Path) -> list[str]:
    """The different lines of a text file."""
    lines = list(dict.fromkeys(one_line(line) for line in read_text(path).split("\n") if plain_words(line)))
    if not 0 < len(lines) <= MAX_PROPOSITIONS:
        raise InputError(
            f"{path} has {len(lines):,} propositions. Give 1 to {MAX_PROPOSITIONS:,}, one a line."
        )
    return lines


def bench_counter(
    propositions: Sequence[str],
    *,
    model: str | None = None,
    judge: str | None = None,
    words: int = 120,
    out: str | Path | None = None,
    at_once: int = 8,
    cap: float | None = DEFAULT_CAP,
    seed: int = 0,
    playbook: str | Path | None = None,
    notify: Callable[[str], object] = lambda _: None,
    answerer: Answerer | None = None,
) -> CounterReport:
    """Run every arm on every proposition. Calls are kept in the folder `out`, so a second run resumes."""
    writer = parse_model(model or default_debater())
    judging = parse_model(judge or default_judge([writer.name]))
    for each in (writer, judging):
        check_ready(each)
    remembered, record = _call_log(Path(out) / "calls.jsonl") if out else ([], None)
    calls = Calls(record, remembered, cap, at_once, seed, notify, answerer)
    book, failed = Playbook(playbook), []

    async def attempt(number: int, proposition: str) -> CounterTrial | None:
        try:
            trial = await _trial(Brief(proposition, calls, writer, book, words), judging, seed + number)
        except ReplyError as error:
            failed.append(f"{proposition}: {error}")
            notify(failed[-1])
            return None
        notify(f"Judged: {proposition}")
        return trial

    async def run() -> list[CounterTrial | None]:
        async with calls:
            return await together(*(attempt(*each) for each in enumerate(propositions)))

    trials = [trial for trial in run_sync(run()) if trial]
    if not trials:
        raise ReplyError("No proposition was answered and judged. Try another model.")
    report = CounterReport(
        model=writer.name,
        judge=judging.name,
        words=words,
        entailment=load_entailment() is not None,
        arms={arm: _figures(trials, arm) for arm in ARMS},
        pairs=_pairs(trials),
        gains={name: mean([_gain(trial, name) for trial in trials]) for name in ("coherence", "persuasion")},
        failed=tuple(failed),
        usage=calls.usage,
        trials=tuple(trials),
    )
    if out:
        write_whole(Path(out) / "report.json", without_addresses(report.model_dump_json(indent=2)))
    return report


async def _trial(brief: Brief, judge: Model, seed: int) -> CounterTrial:
    async def ours() -> list[str]:
        counter = await build_counter(brief)
        return [counter.drafts[0].text, counter.argument]

    baseline = simple_baseline if brief.model.profile.small else _whole_baseline
    written = await together(baseline(brief, plan=False), baseline(brief, plan=True), ours())
    arguments = dict(zip(ARMS, (text for texts in written for text in texts), strict=True))
    judging = replace(brief, model=judge)
    order = dict(zip("ABCD", random.Random(seed).sample(ARMS, len(ARMS)), strict=True))
    # Ours goes first in every other pair, so that a judge's liking for a place cancels out.
    pair = dict(zip("AB", (ARMS[-1], ARMS[0]) if seed % 2 else (ARMS[0], ARMS[-1]), strict=True))
    asked = (
        judging.ask(role, schema, answers={letter: arguments[arm] for letter, arm in shown.items()})
        for role, schema, shown in (("scores", ArgumentScores, order), ("pair", Preference, pair))
    )
    scores, preference = map(dict, await together(*asked))
    return CounterTrial(
        proposition=brief.proposition,
        arguments=arguments,
        scores={arm: scores[letter] for letter, arm in order.items()},
        ours_first=pair["A"] == ARMS[-1],
        ours_preferred=pair[preference["better"]] == ARMS[-1],
        reason=preference["reason"],
    )


async def _whole_baseline(brief: Brief, plan: bool) -> list[str]:
    reply = (
        brief.ask("plan-first", Planned) if plan else brief.ask("end-to-end", Argument, so_far="", plan="")
    )
    return [one_line((await reply).argument)]


def _figures(trials: Sequence[CounterTrial], arm: str) -> dict[str, Estimate | None]:
    scores, texts = [trial.scores[arm] for trial in trials], [trial.arguments[arm] for trial in trials]
    return {
        "coherence": mean([score.coherence for score in scores]),
        "persuasion": mean([score.persuasion for score in scores]),
        "opposes": proportion(sum(score.stance == "opposes" for score in scores), len(scores)),
        "words": mean([count_words(text) for text in texts]),
        "distinct bigrams": mean([len(set(pairwise(plain_words(text)))) for text in texts]),
        "distinct content words": mean([len(stems(text)) for text in texts]),
    }


def _pairs(trials: Sequence[CounterTrial]) -> dict[str, Estimate | None]:
    equal = [trial for trial in trials if trial.equal_length]
    return {
        "preferred, at equal length": proportion(sum(trial.ours_preferred for trial in equal), len(equal)),
        "preferred, all pairs": proportion(sum(trial.ours_preferred for trial in trials), len(trials)),
        "judge chose the first shown": proportion(
            sum(trial.ours_preferred == trial.ours_first for trial in trials), len(trials)
        ),
    }


def _gain(trial: CounterTrial, measure: str) -> float:
    return float(getattr(trial.scores[ARMS[-1]], measure) - getattr(trial.scores[ARMS[0]], measure))


def _call_log(path: Path) -> tuple[list[Called], Callable[[Called], None]]:
    """The calls of earlier runs, and a way to add one. A line torn by a killed run is asked again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    remembered = []
    for line in path.read_bytes().split(b"\n") if path.exists() else ():
        try:
            remembered.append(Called.model_validate_json(line))
        except ValidationError:
            continue

    def record(call: Called) -> None:
        with path.open("ab") as file:
            file.write(b"\n" + call.model_dump_json().encode())

    return remembered, record
