"""Positions: the sheets of the flow, and the kinds they come in."""

import re
from collections.abc import Mapping
from typing import Literal

from pydantic import field_validator

from debater.core.frozen import Frozen
from debater.core.moves import PLAN
from debater.core.sides import Side

Evidence = Literal["needed", "optional", "none"]


class Cued(Frozen):
    """Something that a debater's words can give away."""

    name: str
    cue: str | None = None
    """A regular expression for those words, in any letter case. None is its name, and empty is nothing."""
    cue_rank: int = 100
    """When the cues of several match, the lowest rank wins."""

    @field_validator("cue")
    @classmethod
    def _is_a_pattern(cls, cue: str | None) -> str | None:
        try:
            re.compile(cue or "")
        except re.error as error:
            raise ValueError(f"it is not a regular expression ({error})") from None
        return cue

    def is_cued_by(self, text: str) -> bool:
        cue = rf"(?<!\w){re.escape(self.name)}s?(?!\w)" if self.cue is None else self.cue
        return bool(cue and re.search(cue, text, re.IGNORECASE))


class Part(Cued):
    """One step of a position's shell."""

    shows: str
    card: Evidence = "needed"
    essential: bool = True
    """Without it the position is not read at all."""
    search: str = ""
    """Words that cards for this part tend to use."""
    opening: str = ""
    """How a small model's sentence for this part begins."""
    proposal: bool = False
    """It is a text that the side proposes word for word, not an argument."""
    pivot: bool = False
    """The step that ties the position to this round, which the opponent should doubt first."""
    carried: bool = False
    """Every later speech that keeps the position extends this step, even if nobody attacked it."""
    about_plan: bool = False
    """It is said of the plan's own wording."""
    named_only: bool = False
    """A person's passage is taken for it by its cue, and never by its place in the shell."""
    leads: bool = False
    """It is the shell's first passage unless that has another's label, whatever cues the passage holds."""
    repeats: bool = False
    """A card that follows it, and has no cue, is more of it."""
    catch_all: bool = False
    """It takes every later passage that has no cue."""
    bridge: bool = False
    """It takes passages that have no cue until only one is left for the next step."""


class Answer(Cued):
    """A standard way to answer a kind of position."""

    shows: str
    part: str = ""
    """The part that it attacks."""
    card: Evidence = "optional"
    offence: bool = False
    opening: str = ""
    """How a small model's sentence for this answer begins."""
    never_with: tuple[str, ...] = ()
    """Answers that make a double turn with this one."""
    only_by: Side | None = None
    takes_out_turns: bool = False
    """Conceding it leaves a turn on the same position with no effect."""
    named_only: bool = False
    """A person's passage is taken for it by its cue, and never by the step that the passage answers."""


class PositionKind(Cued):
    """What a kind of position is made of and how it is answered."""

    cue: str | None = ""
    """Words in its tags that give it away when no heading names its kind."""
    title: str
    aliases: tuple[str, ...] = ()
    off_case: bool = False
    procedural: bool = False
    """About the rules of the round, so decided before the substance."""
    advice: str = ""
    parts: tuple[Part, ...]
    answers: tuple[Answer, ...]
    goes_with: tuple[str, ...] = ()
    """Off-case kinds of which one, with this one, makes a single way to win."""
    advocacy: bool = False
    """It proposes something in place of the plan, which its side may later drop."""
    technical: bool = False
    """A lay team does not run it."""
    rests_on_plan: bool = False
    """It is part of the case for the plan, which the plan's side defends in its first reply."""
    must_answer: bool = False
    """The opponent has to answer it, as it must every off-case position."""
    chain: bool = False
    """A run of cards from cause to effect can be read as one, even if no heading names the kind."""
    plain: bool = False
    """A position of no known kind is taken for this one."""
    usual: tuple[int, ...] = ()
    """Its places in the order in which code tries positions for a small model."""
    plain_off_case: bool = False
    """An off-case position of no known kind is taken for this one."""
    numbered: tuple[str, ...] = ()
    """If a side numbers these as the planks of its case, the words that come before the number."""
    heard_as: tuple[str, ...] = ()
    """More words by which a heading or a signpost names it."""
    everyday: tuple[str, ...] = ()
    """Those of its names that are everyday words too, and so name it only at the start of a heading."""
    any_speech: bool = False
    """A person may start one in any speech, since it objects to what the opponent has just done."""
    judged_by: Literal["", "topicality", "theory", "kritiks"] = ""
    """The setting of a judge's paradigm that says how it is weighed."""

    @property
    def holds_plan(self) -> bool:
        """Whether the plan is read on this kind of sheet."""
        return any(part.name == PLAN for part in self.parts)

    def part(self, name: str) -> Part | None:
        return next((part for part in self.parts if part.name == name), None)

    def answer(self, name: str) -> Answer | None:
        return next((answer for answer in self.answers if answer.name == name), None)


class Position(Frozen):
    """One sheet of the flow. Its name is unique in the round."""

    name: str
    kind: str
    side: Side


Kinds = Mapping[str, PositionKind]
"""Every kind of position, by name."""


def kind_of(position: Position, kinds: Kinds) -> PositionKind:
    """A position's kind, or the plain kind if a person's speech left it unknown."""
    return kinds.get(position.kind) or next(kind for kind in kinds.values() if kind.plain)


def kind_called(name: str, kinds: Kinds) -> str | None:
    """The kind of position that a debater means by one of its names, in the singular or the plural."""
    wanted = name.strip().casefold()
    for kind in kinds.values():
        names = {each.casefold() for each in (kind.name, kind.title, *kind.aliases)}
        if wanted in names or wanted.removesuffix("s") in names:
            return kind.name
    return None
