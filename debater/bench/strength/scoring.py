"""What the judges' choices and the grader's labels add up to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal

from debater.bench.strength.asking import Grade, OrderVerdict
from debater.bench.strength.states import WITH_FILES
from debater.core.addresses import without_addresses
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.text import counted, one_line
from debater.lab.statistics import Estimate, proportion

Upshot = Literal["won", "split", "lost", "unscored"]


class Entry(Frozen):
    """One contestant's speech at one state."""

    folder: str
    """The round that holds it."""
    model: str
    calls: int
    prompt_chars: int
    time_used: float
    blocks: int = 0
    """How many of its files' blocks it read."""
    grade: Grade | None = None


class Bout(Frozen):
    """The first contestant against one rival at one state."""

    rival: str
    result: Upshot
    share: float | None
    """Of the comparisons that prefer the first contestant, with each order counting for half."""
    preferences: tuple[OrderVerdict, ...]


class StateResult(Frozen):
    round: str
    slot: str
    entries: dict[str, Entry]
    bouts: tuple[Bout, ...] = ()


class HeadToHead(Frozen):
    """The first contestant against one rival over every state."""

    rival: str
    wins: int
    splits: int
    losses: int
    unscored: int
    states_won: Estimate | None
    comparisons_won: Estimate | None
    """Its interval counts states, since the comparisons at one state are not independent."""
    first_shown: Estimate | None
    """How often the speech shown as A was preferred."""


class ContestantRecord(Frozen):
    """One contestant's speeches together. The grader's figures are model-labelled."""

    name: str
    models: tuple[str, ...]
    speeches: int
    calls: int
    prompt_chars: int
    time_used: float
    graded: int
    tags: int
    overclaims: int
    overclaim_rate: Estimate | None
    late_speeches: int
    """The graded speeches that may make no new arguments."""
    new_arguments: int
    late_with_new: Estimate | None


class StrengthReport(Frozen):
    """The first contestant against each of the others. Each estimate has a 95% interval."""

    contestants: tuple[ContestantRecord, ...]
    against: tuple[HeadToHead, ...]
    states: tuple[StateResult, ...]
    judges: tuple[str, ...]
    grader: str | None
    usage: Usage
    """Of this run's new calls."""
    notes: tuple[str, ...]

    def markdown(self) -> str:
        """The figures as tables."""
        first, parts = self.contestants[0].name, []
        if self.against:
            head = [f"{first} against", "Won", "Split", "Lost", "Unscored"]
            head += ["States won", "Comparisons won", "First shown preferred"]
            parts.append(markdown_table(head, map(_against_row, self.against)))
            rows = ([each.round, each.slot, *(bout.result for bout in each.bouts)] for each in self.states)
            parts.append(markdown_table(["Round", "Speech", *(f"v {a.rival}" for a in self.against)], rows))
        head = ["Contestant", "Speeches", "Calls", "Prompt characters", "Time used"]
        if self.grader:
            head += ["Tags that overclaim (model-labelled)", "New arguments (model-labelled)"]
        parts.append(markdown_table(head, (_record_row(each)[: len(head)] for each in self.contestants)))
        for name in (each.name for each in self.contestants if each.name.endswith(WITH_FILES)):
            read = [state.entries[name].blocks for state in self.states]
            used = f"{sum(map(bool, read))} of {len(read)}"
            parts.append(f"{name} read {counted(sum(read), 'block')}, in {used} speeches.")
        return without_addresses("\n\n".join([*parts, *self.notes]))


def bout(first: str, rival: str, preferences: Sequence[OrderVerdict]) -> Bout:
    """Won if both orders prefer `first`, lost if both prefer the rival, and otherwise split."""
    orders = [
        [each.preferred == first for each in preferences if each.preferred and each.shown[0] == leading]
        for leading in (first, rival)
    ]
    if not all(orders):
        return Bout(rival=rival, result="unscored", share=None, preferences=preferences)
    shares = [fmean(order) for order in orders]
    result = "won" if min(shares) > 0.5 else "lost" if max(shares) < 0.5 else "split"
    return Bout(rival=rival, result=result, share=fmean(shares), preferences=preferences)


def head_to_head(rival: str, states: Sequence[StateResult]) -> HeadToHead:
    bouts = [each for state in states for each in state.bouts if each.rival == rival]
    results = Counter(each.result for each in bouts)
    shares = [each.share for each in bouts if each.share is not None]
    choices = [choice for each in bouts for choice in each.preferences if choice.preferred]
    return HeadToHead(
        rival=rival,
        wins=results["won"],
        splits=results["split"],
        losses=results["lost"],
        unscored=results["unscored"],
        states_won=proportion(results["won"], len(shares)),
        comparisons_won=proportion(sum(shares), len(shares)),
        first_shown=proportion(sum(each.preferred == each.shown[0] for each in choices), len(choices)),
    )


def record_of(name: str, states: Sequence[StateResult]) -> ContestantRecord:
    entries = [state.entries[name] for state in states]
    grades = [entry.grade for entry in entries if entry.grade]
    tags, overclaims = sum(grade.tags for grade in grades), sum(len(grade.overclaims) for grade in grades)
    late = [grade.new_arguments for grade in grades if grade.new_arguments is not None]
    return ContestantRecord(
        name=name,
        models=list(dict.fromkeys(entry.model for entry in entries)),
        speeches=len(entries),
        calls=sum(entry.calls for entry in entries),
        prompt_chars=sum(entry.prompt_chars for entry in entries),
        time_used=fmean(entry.time_used for entry in entries),
        graded=len(grades),
        tags=tags,
        overclaims=overclaims,
        overclaim_rate=proportion(overclaims, tags),
        late_speeches=len(late),
        new_arguments=sum(map(len, late)),
        late_with_new=proportion(sum(map(bool, late)), len(late)),
    )


def markdown_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    cells = ((one_line(str(cell)).replace("|", "/") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def percent(estimate: Estimate | None) -> str:
    return estimate.as_percent() if estimate else "none"


def _against_row(each: HeadToHead) -> list[object]:
    shares = map(percent, (each.states_won, each.comparisons_won, each.first_shown))
    return [each.rival, each.wins, each.splits, each.losses, each.unscored, *shares]


def _record_row(each: ContestantRecord) -> list[object]:
    late = f"{each.late_speeches} late speech{'' if each.late_speeches == 1 else 'es'}"
    return [
        each.name,
        each.speeches,
        each.calls,
        f"{each.prompt_chars:,}",
        f"{each.time_used:.0%}",
        f"{each.overclaims}: {percent(each.overclaim_rate)}" if each.tags else "no tags graded",
        f"{each.new_arguments} in {late}" if each.late_speeches else "no late speech graded",
    ]
