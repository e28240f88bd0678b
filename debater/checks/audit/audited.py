"""One speech as the checks see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.marks import Check, Mark
from debater.core.moves import SURRENDERS, Move
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.speeches import Speech, is_threaded


@dataclass
class Audited:
    """A speech, with the flow before it and at the end of its side's turn."""

    round: Round
    speech: Speech
    kinds: Kinds
    recheck: bool = False
    """Put an agent's tags to the entailment model again. That is slow, and they passed it when written."""

    @property
    def slot(self) -> Slot:
        return self.round.format.slot(self.speech.slot)

    @cached_property
    def before(self) -> Flow:
        return self.round.before(self.speech.slot).flow

    @cached_property
    def turn(self) -> list[Speech]:
        """The speeches so far in this one's chance: both of the block's, once both are given."""
        chance = self.round.flow.chance_of
        return [each for each in self.round.speeches if chance(each.slot) == chance(self.speech.slot)]

    @cached_property
    def after(self) -> Flow:
        return Flow(self.round.format, [*self.round.before(self.turn[0].slot).speeches, *self.turn])

    @property
    def ends_turn(self) -> bool:
        return self.round.format.chances[self.after.chance_of(self.speech.slot)][-1] == self.slot

    @property
    def is_flowed(self) -> bool:
        """False for a transcript's speech, whose moves do not say what they answer."""
        return is_threaded(self.speech)

    def mark(self, check: Check, message: str, moves: Iterable[Move] = (), position: str = "") -> Mark:
        moves = list(moves)
        return Mark(
            check=check,
            side=self.speech.side,
            slot=self.speech.slot,
            moves=tuple(move.id for move in moves),
            position=position or (moves[0].position if moves else ""),
            message=message,
        )


def argued_sheets(speech: Speech) -> list[str]:
    """The positions on which a speech does more than give way, in its order."""
    return list(dict.fromkeys(move.position for move in speech.moves if move.act not in SURRENDERS))
