"""The arguments that can be built from some formulas, and which of them each attitude will stand on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from debater.arguments.dialogue.grounded import grounded_extension
from debater.arguments.dialogue.logic import Language
from debater.core.errors import InputError

Assertion = Literal["confident", "careful", "thoughtful"]
Acceptance = Literal["credulous", "cautious", "skeptical"]

MAX_STEPS = 100_000
MAX_ARGUMENTS = 1_500

_TANGLED = "These beliefs allow too many arguments to weigh. Use fewer beliefs."


@dataclass(frozen=True)
class Proof:
    """A smallest consistent set of formulas that implies a conclusion. It is as strong as its weakest."""

    support: tuple[str, ...]
    conclusion: int
    level: int


class Reasoner:
    """One agent's reasoning from formulas with levels, where higher is more certain."""

    def __init__(self, levels: dict[str, int], language: Language) -> None:
        self._levels, self._true = levels, language.true
        self._meanings = {formula: language.meaning(formula) for formula in levels}

    def warrant(self, conclusion: int, attitude: Assertion | Acceptance) -> Proof | None:
        """The strongest argument for the conclusion that this attitude will stand on, if there is one."""
        arguments = self.arguments(conclusion)
        if attitude in ("careful", "cautious"):
            against = self.arguments(self._true ^ conclusion)
            arguments = [each for each in arguments if all(each.level > rival.level for rival in against)]
        elif attitude in ("thoughtful", "skeptical"):
            pool = dict.fromkeys((*arguments, *(each for some in self._denials.values() for each in some)))
            if len(pool) > MAX_ARGUMENTS:
                raise InputError(_TANGLED)
            justified = grounded_extension({each: self._attackers(each) for each in pool})
            arguments = [each for each in arguments if each in justified]
        return max(arguments, key=lambda each: each.level, default=None)

    def arguments(self, conclusion: int) -> list[Proof]:
        """Every argument for the conclusion, those from earlier formulas first."""
        formulas = list(self._levels)
        found: list[tuple[str, ...]] = []
        stack: list[tuple[tuple[str, ...], int, int]] = [((), self._true, 0)]
        for _ in range(MAX_STEPS):
            if not stack:
                top = max(self._levels.values(), default=0)
                return [
                    Proof(support, conclusion, min(map(self._levels.__getitem__, support), default=top))
                    for support in found
                ]
            support, worlds, start = stack.pop()
            if not worlds & ~conclusion:
                if all(self._without(support, spare) & ~conclusion for spare in support):
                    found.append(support)
                continue
            for place in reversed(range(start, len(formulas))):
                narrowed = worlds & self._meanings[formulas[place]]
                if narrowed & conclusion and narrowed & ~conclusion != worlds & ~conclusion:
                    stack.append(((*support, formulas[place]), narrowed, place + 1))
        raise InputError(_TANGLED)

    def _without(self, support: tuple[str, ...], spare: str) -> int:
        worlds = self._true
        for formula in support:
            worlds &= self._true if formula == spare else self._meanings[formula]
        return worlds

    @cached_property
    def _denials(self) -> dict[str, list[Proof]]:
        return {formula: self.arguments(self._true ^ worlds) for formula, worlds in self._meanings.items()}

    def _attackers(self, argument: Proof) -> list[Proof]:
        """The arguments, at least as strong, that deny one of its premises."""
        denials = (each for premise in argument.support for each in self._denials[premise])
        return [each for each in denials if each.level >= argument.level]
