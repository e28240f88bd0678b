"""What a round or a ballot is likely to cost, and how long it will take. No model is called."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from debater.core.events import Usage
from debater.core.formats import Slot
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.settings import Settings, Team
from debater.core.text import counted
from debater.core.turns import is_person
from debater.journal import Playbook
from debater.models import Model, parse_model
from debater.models.calls import CALLS_AT_ONCE
from debater.models.prices import Tokens, charge, usage_of

Range = tuple[float, float]
"""With the least thinking, and with the most."""


class CostEstimate(Frozen):
    """A guess at some work's cost and time. Each range runs from little thinking to a great deal.

    `dollars` is None if any model's price is unknown. `charged` is what the spending cap would count.
    """

    calls: int
    dollars: Range | None
    charged: Range
    minutes: Range
    models: tuple[str, ...]
    unpriced: tuple[str, ...]
    cap: float | None
    warnings: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """The cost and the time, in a line."""
        if not self.calls:
            return "No model is called, so it is free."
        low, high = (max(1, round(each)) for each in self.minutes)
        time = counted(high, "minute") if low == high else f"{low} to {high} minutes"
        if self.dollars is None:
            cost = "Price unknown; about"
        else:
            cost = f"About {_money(self.dollars)} and" if self.dollars[1] else "Free, and about"
        return f"{cost} {time}, in {counted(self.calls, 'model call')}."

    def __str__(self) -> str:
        return "\n".join([f"Estimate: {self.summary}", *self.warnings])

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json") | {"summary": self.summary}


@dataclass(frozen=True)
class _Size:
    """Some work for one model, as workflows/estimates.toml describes it."""

    calls: float = 0
    chain: float = 0
    fresh: float = 0
    cached: float = 0
    output: float = 0

    def __add__(self, other: "_Size") -> "_Size":
        return _Size(
            *(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def __mul__(self, share: float) -> "_Size":
        return _Size(*(each * share for each in vars(self).values()))


@cache
def _sizes() -> dict[str, Any]:
    return Playbook().toml("workflows/estimates.toml")


def estimate(settings: Settings, given: int = 0) -> CostEstimate:
    """The rest of a round, after `given` speeches, with a ballot from each of its judges."""
    slots = settings.format.slots[: 1 if settings.case_only else None]
    speaking: defaultdict[str, _Size] = defaultdict(_Size)
    for slot in slots[given:]:
        for name, size in _work_for(slot, settings):
            speaking[name] += size
    seconds = sum(slot.seconds + (slot.cx.seconds if slot.cx else 0) for slot in slots)
    ballots = _ballots(settings.judges, seconds / 60 * settings.wpm)
    return _priced(
        list(speaking.items()), ballots, settings.cap, settings.effort, settings.at_once or CALLS_AT_ONCE
    )


def estimate_judging(
    judges: Sequence[str], words: int, cap: float | None, effort: str, *, flows: int = 0, splits: bool = False
) -> CostEstimate:
    """A ballot from each judge on a round of this many words.

    Before that, the first judge `flows` so many speeches, and `splits` the transcript or not.
    """
    reading = _Size(**_sizes()["speech"]["flowing"]) * flows
    if splits:
        reading += _Size(**_sizes()["ballot"]["splitting"]) + _Size(
            fresh=words * _sizes()["ballot"]["reading"]
        )
    first = [(judges[0], reading)] if reading.calls and not parse_model(judges[0]).profile.small else []
    return _priced(first, _ballots(judges, words), cap, effort, at_once=1)


def estimate_work(
    model: str,
    calls: int,
    chain: int,
    read: int,
    written: int,
    cap: float | None,
    effort: str,
    extra: float = 0,
) -> CostEstimate:
    """Calls to one model, `chain` of them in turn, that read and write so many characters in all.

    `extra` is dollars besides, such as the price of web searches.
    """
    work = [(model, _Size(calls, chain, fresh=read, output=written))] if calls else []
    return _priced(work, [], cap, effort, CALLS_AT_ONCE, extra)


def is_priced(name: str) -> bool:
    """Whether a model's price is known."""
    return not _usage(parse_model(name), Tokens(1, 1)).unpriced


def cap_warning(charged: Range, cap: float | None) -> str:
    """What to say if the cap is likely to stop the work, or "" if it is not."""
    if cap is None or charged[1] <= cap:
        return ""
    over = "is over" if charged[0] > cap else "may go over"
    return f"At {_money(charged)}, this {over} the spending cap of ${cap:g}, which would stop it early."


def _work_for(slot: Slot, settings: Settings) -> Iterator[tuple[str, _Size]]:
    """A speech and the cross-examination that follows it, by model."""
    sizes, team = _sizes(), settings.team(slot.side)
    per = {part: share / sizes["round"][part] for part, share in sizes["shares"].items()}
    if slot.name not in (*settings.humans, *settings.cases):
        share = per["speeches"] + slot.seconds / 60 * settings.wpm * per["words"] + slot.cards * per["cards"]
        yield from _by_model(team, slot.speaker, share)
        if team.refine and slot.answers and slot is not settings.format.slots[0]:
            yield team.model, _Size(**sizes["speech"]["refining"])
    elif not parse_model(team.model).profile.small:
        yield team.model, _Size(**sizes["speech"]["flowing"])
    if slot.cx and not settings.case_only:
        for speaker in (slot.cx.asker, slot.cx.answerer):
            if not is_person(Round(settings=settings), speaker, slot):
                team = settings.team(settings.format.speakers[speaker])
                yield from _by_model(team, speaker, slot.cx.seconds * per["questioning"] / 2)


def _by_model(team: Team, speaker: str, share: float) -> Iterator[tuple[str, _Size]]:
    """A share of a whole round's work, for the speaker's model and any that a role has instead."""
    own = team.roles.get(speaker) or team.model
    player = team.player or ("simple" if parse_model(own).profile.small else "team")
    size = _Size(**_sizes()["players"][player]) * share
    others = {role: part for role, part in _sizes()["roles"].items() if role in team.roles}
    yield from ((team.roles[role], size * part) for role, part in others.items())
    if (rest := round(1 - sum(others.values()), 6)) > 0:
        yield own, size * rest


def _ballots(judges: Sequence[str], words: float) -> list[tuple[str, _Size]]:
    ballot = _sizes()["ballot"]
    reasoned = _Size(**ballot["reasoned"]) + _Size(fresh=words * ballot["reading"])
    return [
        (name, _Size(**ballot["simple"]) if parse_model(name).profile.small else reasoned) for name in judges
    ]


def _priced(
    speaking: list[tuple[str, _Size]],
    ballots: list[tuple[str, _Size]],
    cap: float | None,
    effort: str,
    at_once: int,
    extra: float = 0,
) -> CostEstimate:
    spoken, judged = ([(parse_model(name), size) for name, size in each] for each in (speaking, ballots))
    work = [*spoken, *judged]
    charged, minutes = [], []
    for thinking in _sizes()["thinking"][effort]:
        charged.append(
            sum(size.calls * charge(_usage(model, _call(model, size, thinking))) for model, size in work)
        )
        # Speeches follow one another, and a panel's judges work side by side.
        speeches = sum(_seconds(model, size, thinking, at_once) for model, size in spoken)
        panel = max((_seconds(model, size, thinking, at_once) for model, size in judged), default=0)
        minutes.append(round((speeches + panel) / 60, 1))
    unpriced = list(dict.fromkeys(model.name for model, _ in work if not is_priced(model.name)))
    counts = (round(charged[0] + extra, 4), round(charged[1] + extra, 4))
    assumed = (
        f"No price is known for {', '.join(unpriced)}. At an assumed one, the cap counts {_money(counts)}."
    )
    return CostEstimate(
        calls=math.ceil(round(sum(size.calls for _, size in work), 1)),
        dollars=None if unpriced else counts,
        charged=counts,
        minutes=(minutes[0], minutes[1]),
        models=tuple(dict.fromkeys(model.name for model, _ in work)),
        unpriced=tuple(unpriced),
        cap=cap,
        warnings=tuple(filter(None, [assumed * bool(unpriced), cap_warning(counts, cap)])),
    )


def _call(model: Model, size: _Size, thinking: int) -> Tokens:
    """The average call. Prices rise with a prompt's length, so the work cannot be priced as one."""
    characters = size.calls * _sizes()["characters_per_token"]
    fresh, cached, output = (round(each / characters) for each in (size.fresh, size.cached, size.output))
    call = Tokens(fresh + cached, output + (0 if model.profile.small else thinking), from_cache=cached)
    return replace(call, into_cache=fresh) if cached else call


@lru_cache(maxsize=4096)
def _usage(model: Model, call: Tokens) -> Usage:
    return usage_of(model, call)


def _seconds(model: Model, size: _Size, thinking: int, at_once: int) -> float:
    speeds, call = _sizes()["speeds"], _call(model, size, thinking)
    speed = speeds.get(model.provider, speeds["hosted"])
    # One's own machine does no more in a second for being asked several things at once.
    in_turn = size.calls if model.provider in speeds else max(size.chain, size.calls / at_once)
    each = speed["wait"] + (call.read - call.from_cache) / speed["read"] + call.written / speed["written"]
    return float(in_turn * each)


def _money(dollars: Range) -> str:
    low, high = (f"${max(each, 0.01):,.2f}" for each in dollars)
    return high if low == high else f"{low} to {high}"
