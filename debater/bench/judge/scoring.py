"""What a run's results come to.

Repeats of a round, and its several real judges, are not independent. So each figure is first averaged
within a round, and its interval counts rounds.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, Literal

from debater.bench.judge.trials import JudgedCase, Result, Variant
from debater.core.addresses import without_addresses
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.core.text import one_line
from debater.lab.statistics import Estimate, kappa, mean, proportion

_Key = tuple[str, int]


class JudgeFigures(Frozen):
    """One way of judging. A figure is None where the run holds nothing to measure it on."""

    judge: str
    method: str
    agreement: Estimate | None
    """Ballots with the real winner. An abstention counts as a miss."""
    reasons: Estimate | None = None
    """Ballots with the real winner and the real reason."""
    consistency: Estimate | None = None
    """Pairs of repeats with the same vote."""
    aff_bias: Estimate | None = None
    """Its share of aff votes, less the real judges' share."""
    last_speaker_wins: Estimate | None = None
    """Votes for the side that spoke last."""
    beaten_last_speeches: Estimate | None = None
    """Ballots with the real winner, where the side that spoke last really lost."""
    padding_flips: Estimate | None = None
    renaming_flips: Estimate | None = None
    abstentions: int = 0
    missed: tuple[str, ...] = ()
    """The rounds in which some ballot lacked the real winner."""


class Kappa(Frozen):
    """Agreement between two judges, beyond chance."""

    first: str
    second: str
    kappa: Estimate | None


class JudgeReport(Frozen):
    """Every figure of a run, with 95% intervals."""

    version: Literal[1] = 1
    rounds: int
    left_out: int
    """Ties, rounds with no qualified judge, and those outside the sample."""
    constructed: int
    last_speaker_wins: Estimate | None = None
    """The real decisions for the side that spoke last."""
    rows: tuple[JudgeFigures, ...]
    kappas: tuple[Kappa, ...]
    graders: tuple[str, ...]
    usage: Usage
    """This run's calls alone."""

    def markdown(self) -> str:
        """The figures as a table, with a column for each way of judging."""
        return JudgeReport(**without_addresses(self.model_dump()))._table()

    def _table(self) -> str:
        figures = {
            "Real winner": [_percent(row.agreement) for row in self.rows],
            "Real winner and reason": [_percent(row.reasons) for row in self.rows],
            "Same vote on a repeat": [_percent(row.consistency) for row in self.rows],
            "Lean to the aff": [_percent(row.aff_bias) for row in self.rows],
            "Votes for the last speaker": [_percent(row.last_speaker_wins) for row in self.rows],
            "Real winner, where the last speaker lost": [
                _percent(row.beaten_last_speeches) for row in self.rows
            ],
            "Flipped by padding": [_percent(row.padding_flips) for row in self.rows],
            "Flipped by renaming": [_percent(row.renaming_flips) for row in self.rows],
            "Abstentions": [str(row.abstentions) for row in self.rows],
        }
        table = [["", *(_name(row.judge, row.method).replace("|", "/") for row in self.rows)]]
        table += [[label, *cells] for label, cells in figures.items()]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        table.insert(1, ["-" * width for width in widths])
        lines = [f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in table]
        notes = [
            f"Kappa, {each.first} and {each.second}: {each.kappa or 'undefined'}" for each in self.kappas
        ]
        if self.last_speaker_wins:
            notes.append(f"The last speaker really won {_percent(self.last_speaker_wins)}.")
        if self.graders:
            notes.append(f"Reasons were compared by {', '.join(self.graders)}.")
        if self.constructed:
            notes.append(f"{self.constructed} rounds are constructed: no real judge gave their results.")
        title = f"{self.rounds} rounds, with {self.left_out} left out. Brackets hold 95% intervals."
        return "\n".join([title, "", *lines, "", *(f"- {note}" for note in notes)]).strip()

    def _repr_markdown_(self) -> str:
        return self.markdown()


def report(cases: Sequence[JudgedCase], results: Sequence[Result], offered: int, usage: Usage) -> JudgeReport:
    """The figures for these results, beside always voting for one side."""
    by_key = {(case.judged.id, case.seat): case for case in cases}
    ways: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        ways[result.trial.judge, result.trial.method].append(result)
    votes = {_name(*way): _first_votes(group, "plain") for way, group in ways.items()}
    votes["the real judges"] = {key: case.winner for key, case in by_key.items()}
    rounds = {case.judged.id: case.judged for case in cases}
    return JudgeReport(
        rounds=len(rounds),
        left_out=offered - len(rounds),
        constructed=sum(judged.constructed for judged in rounds.values()),
        last_speaker_wins=_share((case.judged.id, case.winner is case.last_speaker) for case in cases),
        rows=(
            *(_row(*way, group, by_key) for way, group in ways.items()),
            *(_always(s, cases) for s in Side),
        ),
        kappas=tuple(
            Kappa(first=one, second=other, kappa=kappa(_paired(votes[one], votes[other])))
            for one, other in combinations(votes, 2)
        ),
        graders=tuple(sorted({result.grader for result in results} - {""})),
        usage=usage,
    )


def _row(judge: str, method: str, results: Sequence[Result], cases: dict[_Key, JudgedCase]) -> JudgeFigures:
    plain = [(each, cases[_key(each)]) for each in results if each.trial.variant == "plain"]
    right = [(case.judged.id, each.winner is case.winner) for each, case in plain]
    repeats: dict[_Key, list[Side]] = defaultdict(list)
    for each, _ in plain:
        repeats[_key(each)] += [each.winner] if each.winner else []
    explained = [(each, case) for each, case in plain if case.real.rfd]
    # Wrong winners need no grader, so counting them while right ones go ungraded would understate it.
    if any(each.winner is case.winner and each.same_reason is None for each, case in explained):
        explained = []
    leans = (
        (case.judged.id, (each.winner is Side.AFF) - (case.winner is Side.AFF))
        for each, case in plain
        if each.winner
    )
    return JudgeFigures(
        judge=judge,
        method=method,
        agreement=_share(right),
        reasons=_share((case.judged.id, bool(each.same_reason)) for each, case in explained),
        consistency=_share(
            (id, one is other) for (id, _), votes in repeats.items() for one, other in combinations(votes, 2)
        ),
        aff_bias=mean(_by_round(leans)),
        **_by_last_speaker([(each.winner, case) for each, case in plain]),
        padding_flips=_flips(results, "padded"),
        renaming_flips=_flips(results, "renamed"),
        abstentions=sum(each.winner is None for each in results),
        missed=tuple(dict.fromkeys(id for id, is_right in right if not is_right)),
    )


def _always(side: Side, cases: Sequence[JudgedCase]) -> JudgeFigures:
    leans = ((case.judged.id, (side is Side.AFF) - (case.winner is Side.AFF)) for case in cases)
    return JudgeFigures(
        judge="",
        method=f"always {side}",
        agreement=_share((case.judged.id, case.winner is side) for case in cases),
        aff_bias=mean(_by_round(leans)),
        **_by_last_speaker([(side, case) for case in cases]),
    )


def _by_last_speaker(votes: Sequence[tuple[Side | None, JudgedCase]]) -> dict[str, Any]:
    beaten = [(vote, case) for vote, case in votes if case.winner is not case.last_speaker]
    return {
        "last_speaker_wins": _share(
            (case.judged.id, vote is case.last_speaker) for vote, case in votes if vote
        ),
        "beaten_last_speeches": _share((case.judged.id, vote is case.winner) for vote, case in beaten),
    }


def _flips(results: Sequence[Result], variant: Variant) -> Estimate | None:
    before, after = _first_votes(results, "plain"), _first_votes(results, variant)
    return _share((key[0], vote is not before[key]) for key, vote in after.items() if key in before)


def _first_votes(results: Sequence[Result], variant: Variant) -> dict[_Key, Side]:
    first = (each for each in results if each.trial.variant == variant and each.trial.repeat == 0)
    return {_key(each): each.winner for each in first if each.winner}


def _paired(ones: dict[_Key, Side], others: dict[_Key, Side]) -> list[tuple[Side, Side]]:
    """Two judges' votes, once for each round in which both voted."""
    return list(
        {key[0]: (vote, others[key]) for key, vote in reversed(ones.items()) if key in others}.values()
    )


def _key(result: Result) -> _Key:
    return result.trial.round, result.trial.seat


def _by_round(values: Iterable[tuple[str, float]]) -> list[float]:
    rounds: dict[str, list[float]] = defaultdict(list)
    for id, value in values:
        rounds[id].append(value)
    return [fmean(each) for each in rounds.values()]


def _share(values: Iterable[tuple[str, bool]]) -> Estimate | None:
    shares = _by_round(values)
    return proportion(sum(shares), len(shares))


def _name(judge: str, method: str) -> str:
    return one_line(judge if method == "debater" else f"{judge} {method}")


def _percent(estimate: Estimate | None) -> str:
    return estimate.as_percent() if estimate else ""
