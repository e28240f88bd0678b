"""A move: one argument, and what it answers."""

from typing import Any, Literal, Self

from pydantic import SerializerFunctionWrapHandler, model_serializer

from debater.core.cards import Card
from debater.core.frozen import Frozen
from debater.core.text import count_words

Act = Literal["claim", "why", "argue", "concede", "retract", "extend"]

ATTACKS: frozenset[Act] = frozenset({"why", "argue"})
SURRENDERS: frozenset[Act] = frozenset({"concede", "retract"})
WEIGHING = "weighing"
"""The `part` of a move that compares impacts. It may be new in any speech."""
PLAN = "plan"
"""The `part` of the move that states the plan. It stands all round without being extended."""
TEXT = "text"
"""The `part` of a move that states what a side proposes in place of the plan."""


class Move(Frozen):
    """One line on the flow."""

    id: str
    """The slot and a count, such as "2AC.3"."""
    act: Act
    position: str
    part: str = ""
    """Its place in a shell: a part that its kind of position names."""
    target: str | None = None
    """The opponent's move that it answers or concedes, or its own side's that it extends or retracts."""
    also: tuple[str, ...] = ()
    """More of the opponent's moves that it answers: a group, or those that an extension is defended from."""
    keeps: tuple[str, ...] = ()
    """More of its own side's moves that it keeps up, as when one extension names several cards."""
    premise: str = ""
    """The one premise of the target that is meant, if not the whole of it."""
    attack: str = ""
    """The kind of answer: one that its kind of position names."""
    cx: str | None = None
    """The cross-examination exchange that it uses, such as "1AC.CX2"."""
    signpost: str = ""
    text: str
    """The tag if it reads a card, else the analytic."""
    shorthand: str = ""
    """A few words for `text`, as a debater would flow it. It is never spoken, timed or judged."""
    cards: tuple[Card, ...] = ()
    block: str = ""
    """The id of the block in its side's files that it was read from."""

    @model_serializer(mode="wrap")
    def _stored(self, as_usual: SerializerFunctionWrapHandler) -> dict[str, Any]:
        # Files and saved scouting are named by a digest of their moves, which an empty field would change.
        return {name: value for name, value in as_usual(self).items() if value or name != "shorthand"}

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed. A new text loses the old one's shorthand."""
        is_reworded = changes.get("text", self.text) != self.text
        return super().but(**({"shorthand": ""} if is_reworded else {}) | changes)

    @property
    def slot(self) -> str:
        return self.id.rpartition(".")[0]

    @property
    def is_analytic(self) -> bool:
        return not self.cards

    @property
    def is_plan(self) -> bool:
        return self.part == PLAN

    @property
    def is_proposal(self) -> bool:
        """Whether it states the plan, or a text in the plan's place."""
        return self.part in {PLAN, TEXT}

    @property
    def targets(self) -> tuple[str, ...]:
        """Every move that it points at."""
        return (self.target, *self.also) if self.target else self.also

    @property
    def spoken(self) -> str:
        """Every word said: signpost, text, then each card's short cite and read words."""
        lead = " ".join(filter(None, (self.signpost, self.text)))
        return "\n".join(filter(None, (lead, *(f"{card.spoken_cite}: {card.read}" for card in self.cards))))

    @property
    def words(self) -> int:
        return count_words(self.spoken)
