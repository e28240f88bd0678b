"""The moves of a dialogue, and the record of one."""

from typing import Literal

from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.moves import ATTACKS, Act

Role = Literal["proponent", "opponent"]
ROLES: tuple[Role, Role] = ("proponent", "opponent")

Status = Literal["in", "out", "agreed", "disputed", ""]
"""Prakken's moves are in or out. In a PWA dialogue a claim is agreed or disputed; other acts have none."""


def other(role: Role) -> Role:
    return "opponent" if role == "proponent" else "proponent"


class Reply(Frozen):
    """What a player says, before the referee has accepted it."""

    act: Act
    target: str | None = None
    statement: str = ""
    """What is claimed, questioned, conceded or retracted, or an argument's conclusion."""
    attack: Literal["rebut", "undercut", ""] = ""
    """How a counterargument attacks: by denying a conclusion or premise, or the step between them."""
    premises: tuple[str, ...] = ()
    scheme: str = ""
    """The name of the argument scheme that an argument follows, if any."""

    @property
    def attacks(self) -> bool:
        return self.act in ATTACKS

    @property
    def said(self) -> str:
        """The move in a line, such as "safe since airbag; airbag -> safe"."""
        premises = "; ".join(premise.removesuffix(".") for premise in self.premises)
        if self.act == "argue":
            return f"{self.statement.removesuffix('.')} since {premises or '...'}"
        return f"{self.act} {{{premises}}}" if premises else f"{self.act} {self.statement}"


class DialogueMove(Reply):
    """A move that has been made."""

    id: str
    """P or O and that player's count, such as "O2"."""
    by: Role
    ruling: str = ""
    """The referee's words, if it overruled this move."""


class Transcript(Frozen):
    """A dialogue under any protocol, with everything that follows from its moves."""

    version: int = 1
    protocol: str
    claim: str
    moves: tuple[DialogueMove, ...]
    status: dict[str, Status]
    """By move id."""
    commitments: dict[Role, tuple[str, ...]]
    winner: Role | None
    outcome: str
    """How it ended or where it stands, in a sentence."""
    usage: Usage = Usage()


def next_id(moves: tuple[DialogueMove, ...] | list[DialogueMove], role: Role) -> str:
    """The id of this player's next move."""
    return f"{role[0].upper()}{sum(move.by == role for move in moves) + 1}"
