"""A coach's directions to a side: which can have an effect, and which are in force."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from debater.core.errors import InputError
from debater.core.events import DirectionKind
from debater.core.formats import Slot
from debater.core.positions import Kinds, Position, kind_called, kind_of
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.text import plain_words, spaced

_ALIKE = 0.8
"""How much of its spelling a name shares with another that it is taken for a slip of."""


class Direction(NamedTuple):
    """One thing that a side has been told: instructions, a veto, a plan, or a card not to read."""

    side: Side
    kind: DirectionKind
    text: str

    def __str__(self) -> str:
        return f"{self.side.title()}, {self.label}: {self.text}"

    @property
    def label(self) -> str:
        return "barred card" if self.kind == "card" else self.kind


def in_force(round: Round) -> list[Direction]:
    """What each side's agents are held to, with what they were told as the round began."""
    found: list[Direction] = []
    for side in Side:
        team = round.settings.team(side)
        given = [each for each in round.directions if each.side is side]
        told: dict[DirectionKind, list[str]] = {
            "instructions": [team.instructions, *(each.instructions for each in given)],
            "veto": [*team.bar, *(name for each in given for name in each.veto)],
            "plan": [each.plan for each in given if each.plan][-1:],
            "card": [card for each in given for card in each.barred_cards],
        }
        found += [Direction(side, kind, text) for kind in told for text in dict.fromkeys(told[kind]) if text]
    return found


def not_yet_vetoed(round: Round, side: Side, names: Iterable[str]) -> tuple[str, ...]:
    """Each of these names once, without those that are vetoed already in any letter case."""
    barred = {spaced(each.text) for each in in_force(round) if (each.side, each.kind) == (side, "veto")}
    return tuple({spaced(name): name for name in names if spaced(name) not in barred}.values())


def agents_of(round: Round, side: Side) -> list[Slot]:
    """The side's speeches that agents give, whether or not they have yet."""
    settings = round.settings
    slots = settings.format.slots[: 1 if settings.case_only else None]
    return [s for s in slots if s.side is side and s.name not in (*settings.humans, *settings.cases)]


def why_unheard(round: Round, side: Side) -> str:
    """Why directions to this side would reach no speech as the round stands, or "" if they would."""
    slots = agents_of(round, side)
    if not slots:
        return f"No agent speaks for the {side.full_name} in this round, so there is nobody to direct."
    if all(round.speech(slot.name) for slot in slots):
        return f"The {side.full_name}'s agents have given their last speech, the {slots[-1].name}."
    return ""


def refuse_if_unheard(round: Round, side: Side, how: str) -> None:
    """Raise unless an agent of this side has a speech to come. `how` says how to direct a redo."""
    if why := why_unheard(round, side):
        raise InputError(f"{why} {how}" if agents_of(round, side) else why)


def vetoed(round: Round, side: Side, name: str, kinds: Kinds) -> str:
    """What a veto of this name rules out, in a sentence. Raises if it would rule out nothing."""
    if not plain_words(name):
        raise InputError("That veto is empty. Name a position or a kind of position.")
    sheets = list(round.flow.positions.values())
    ours = [each for each in sheets if each.side is side]
    opens = {kind for slot in round.format.slots if slot.side is side for kind in slot.opens}
    can_run = [kind for kind in kinds if kind in opens or any(each.kind == kind for each in ours)]
    choices = [each.name for each in ours if not kind_of(each, kinds).holds_plan]
    choices += [kind for kind in can_run if not kinds[kind].holds_plan]
    choose = f"Choose among {', '.join(choices)}." if choices else "Give it instructions instead."
    the_plan = InputError(f'"{name}" holds the plan, which cannot be vetoed. Edit the plan instead.')
    if kind := kind_called(name, kinds):
        if kind not in can_run:
            raise InputError(f"The {side.full_name} runs no {kind}, so it cannot be vetoed. {choose}")
        if kinds[kind].holds_plan:
            raise the_plan
        return f"The {side.full_name} will run or extend no {kind}."
    if named := _named(name, ours):
        if not (dropped := [each.name for each in named if not kind_of(each, kinds).holds_plan]):
            raise the_plan
        return f"The {side.full_name} will not extend {' or '.join(dropped)}."
    filed = _filed(round, side)
    if in_files := [each for each in filed if spaced(name) in spaced(each)]:
        return f"The {side.full_name} will not run {' or '.join(in_files)}."
    if theirs := _named(name, sheets):
        raise InputError(
            f"{theirs[0].name} is the {side.opponent.full_name}'s position, and a side can be kept only "
            f"from its own. Veto it for the {side.opponent}."
        )
    kind_names = [each for kind in kinds.values() for each in (kind.name, *kind.aliases)]
    if near := _slip_for(name, [*(each.name for each in sheets), *filed, *kind_names]):
        raise InputError(f'The {side.full_name} has no position called "{name}". Did you mean "{near}"?')
    if not any(slot.opens and not round.speech(slot.name) for slot in agents_of(round, side)):
        raise InputError(f'The {side.full_name} has no position called "{name}". {choose}')
    return (
        f'The {side.full_name} has no position called "{name}" yet. It will start none with those words '
        "in its name; to be sure, veto the kind."
    )


def _named(name: str, positions: list[Position]) -> list[Position]:
    return [each for each in positions if spaced(name) in spaced(each.name)]


def _filed(round: Round, side: Side) -> list[str]:
    files = round.settings.files.get(side)
    shells = (block for block in (files.blocks if files else ()) if block.use == "shell")
    return list(dict.fromkeys(block.position for block in shells if block.position))


def _slip_for(name: str, known: list[str]) -> str:
    """The known name that this is a misspelling of, in whole or in part, or ""."""
    words = plain_words(name)
    spellings: dict[str, str] = {}
    for each in reversed(known):
        its = plain_words(each)
        runs = (its[at : at + len(words)] for at in range(len(its)))
        spellings |= {" ".join(run): each for run in (*runs, its)}
    near = get_close_matches(" ".join(words), spellings, 1, _ALIKE)
    return spellings[near[0]] if near else ""
