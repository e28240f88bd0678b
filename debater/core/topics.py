"""A topic's files: the positions that its cards support, and what they still lack."""

from typing import Any

from debater.core.cards import Card
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.positions import Position
from debater.core.sides import Side


class Prospect(Position):
    """A position that the sources might support."""

    story: str = ""
    """Its argument, from first step to last."""
    text: str = ""
    """What it proposes word for word, if it holds a plan or is a counterplan."""


class Step(Frozen):
    """One part of a position's shell, and the cards filed for it, best first."""

    name: str
    cards: tuple[Card, ...]


class Mapped(Frozen):
    """How far a position has come."""

    position: Prospect
    title: str
    """Of its kind."""
    steps: tuple[Step, ...]
    answers: tuple[Step, ...]
    """The other side's cards against it."""
    missing: tuple[str, ...]
    """The parts that it cannot be read without, and that have no card of their own."""
    doubts: tuple[str, ...] = ()
    """What a model thinks that its chain, or the answers to it, still lack."""

    @property
    def heading(self) -> str:
        """Its name and kind, and whether it can be read."""
        state = f"lacks a card for: {', '.join(self.missing)}" if self.missing else "has a card for each step"
        return f"{self.position.name} ({self.title.lower()}) {state}"

    def facts(self, with_shell: bool = True) -> list[tuple[str, str]]:
        """What a map says of it, as labels and texts."""
        facts = [("Story:", self.position.story), ("Text:", self.position.text)]
        first_use: dict[str, str] = {}
        for step in self.steps if with_shell else ():
            best, more = step.cards[0], len(step.cards) - 1
            cited = best.spoken_cite + f", and {more} more" * bool(more)
            used = first_use.setdefault(best.id, step.name)
            says = best.tag if used == step.name else f"The same card as for the {used}."
            facts.append((f"{step.name.capitalize()}:", f"{says} ({cited})"))
        answers = ", ".join(f"{step.name} ({len(step.cards)})" for step in self.answers)
        facts.append((f"The {self.position.side.opponent}'s answers:", answers or "no cards"))
        facts += [("The model would look for:", doubt) for doubt in self.doubts]
        return [(label, text) for label, text in facts if text]

    def __str__(self) -> str:
        return "\n".join([self.heading, *(f"  {label} {text}" for label, text in self.facts())])


class SourceRead(Frozen):
    """A source, the cite that it was given, and how many cards it gave."""

    name: str
    author: str
    year: int | None
    cite: str
    cards: int


class TopicMap(Frozen):
    """What each side can run on a resolution, and where the gaps are."""

    resolution: str
    source: str
    """The name under which the library holds the cards."""
    cards: tuple[Card, ...]
    """Every filing, in order. A card that serves in two places is here twice."""
    positions: tuple[Mapped, ...]
    new_cards: int = 0
    read: tuple[SourceRead, ...] = ()
    """The sources that this run read."""
    read_before: int = 0
    skipped: tuple[tuple[str, str], ...] = ()
    """Each source that was left out, and why."""
    dropped: int = 0
    """Cards that were cut, and failed the review."""
    warnings: tuple[str, ...] = ()
    usage: Usage = Usage()

    def count(self, side: Side | None = None) -> int:
        """The distinct cards, or those filed for one side."""
        return len({card.id for card in self.cards if side in (None, card.origin.side)})

    def __str__(self) -> str:
        sections = []
        for side in Side:
            owned = [str(each) for each in self.positions if each.position.side is side]
            sections += [
                side.full_name.upper(),
                *(owned or ["These sources support no position for this side."]),
            ]
        return "\n\n".join(sections)

    def to_json(self) -> dict[str, Any]:
        """Plain data. `cards` has each card whole, and a step names its cards by id."""
        steps = {"__all__": {"cards"}}
        shown = self.model_dump(
            mode="json", exclude={"positions": {"__all__": {"steps": steps, "answers": steps}}}
        )
        shown["cards"] = [
            fields | {"read": card.read} for fields, card in zip(shown["cards"], self.cards, strict=True)
        ]
        for fields, each in zip(shown["positions"], self.positions, strict=True):
            for listed, step in zip(
                fields["steps"] + fields["answers"], each.steps + each.answers, strict=True
            ):
                listed["cards"] = [card.id for card in step.cards]
        return {"version": 1, **shown}
