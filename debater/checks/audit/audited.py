"""One speech as the checks see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from debater.checks.audit.wording import TurnWords
from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.marks import Check, Mark
from debater.core.moves import SURRENDERS, Move
from debater.core.positions import Kinds, PositionKind
from debater.core.rounds import Round
from debater.core.speeches import Speech, is_threaded

FULL = 0.85
"""The share of its time that a speech should use."""


@dataclass
class Audited:
    """A speech, with the flow before it and at the end of its side's turn."""

    round: Round
    speech: Speech
    kinds: Kinds
    is_draft: bool = False
    """Its writer can still add an arrow, so a missing one is a fault even where the words make up for it."""

    @property
    def slot(self) -> Slot:
        return self.round.format.slot(self.speech.slot)

    @cached_property
    def before(self) -> Flow:
        return self.round.before(self.speech.slot).flow

    @cached_property
    def turn(self) -> list[Speech]:
        """The speeches so far in this one's chance: both of the block's, once both are given."""
        names = {slot.name for slot in self._chance}
        return [each for each in self.round.speeches if each.slot in names]

    @property
    def _chance(self) -> Sequence[Slot]:
        return next(slots for slots in self.round.format.chances if self.slot in slots)

    @property
    def partners(self) -> list[Speech]:
        """The speeches of its turn that came before it."""
        return self.turn[: [each.slot for each in self.turn].index(self.speech.slot)]

    @cached_property
    def after(self) -> Flow:
        return Flow(self.round.format, [*self.round.before(self.turn[0].slot).speeches, *self.turn])

    @cached_property
    def words(self) -> TurnWords:
        return TurnWords(self.after, self.turn)

    @property
    def ends_turn(self) -> bool:
        return self._chance[-1] == self.slot

    @cached_property
    def is_guessed(self) -> bool:
        """Whether its sheets and arrows were read from a person's words, and so may be wrong."""
        return not self.is_draft and any(speech.verbatim is not None for speech in self.turn)

    @cached_property
    def is_timed(self) -> bool:
        """Whether it was given here at a set speed. Nobody knows how fast a transcript was spoken."""
        return bool(self.round.settings.aff.model) or any(
            speech.verbatim is None for speech in self.round.speeches
        )

    @cached_property
    def is_whole(self) -> bool:
        """Whether it has all that was said. A team's speech document leaves out most analytics."""
        if self.is_timed:
            return True
        is_cut = any(card.highlight or card.underline for card in self.speech.cards)
        is_short = self.speech.seconds < FULL * self.speech.seconds_allowed
        return len({speech.side for speech in self.round.speeches}) > 1 and not (is_cut and is_short)

    @property
    def is_next(self) -> bool:
        """Whether the round has every speech that came before it."""
        slots, given = self.round.format.slots, {speech.slot for speech in self.round.speeches}
        return all(slot.name in given for slot in slots[: slots.index(self.slot)])

    @cached_property
    def is_flowed(self) -> bool:
        """Whether what it answers can be told."""
        return self.is_next and is_threaded(self.speech)

    @cached_property
    def shows_silence(self) -> bool:
        """Whether what its turn does not say was really not said."""
        return self.is_flowed and all(Audited(self.round, each, self.kinds).is_whole for each in self.turn)

    def is_an_argument(self, move: Move) -> bool:
        """Whether a line surely calls for an answer. A person's may be an aside, unless it reads a card."""
        return bool(move.cards) or not self._is_a_persons(move)

    def _is_a_persons(self, move: Move) -> bool:
        return any(each.slot == move.slot and each.verbatim is not None for each in self.round.speeches)

    def is_plainly(self, move: Move, kind: PositionKind) -> bool:
        """Whether a move is the kind of answer that it is flowed as. A person has to say that it is."""
        if self.is_draft or not self._is_a_persons(move):
            return True
        answer = kind.answer(move.attack)
        return answer is not None and (answer.is_cued_by(move.text) or answer.is_cued_by(move.signpost))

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
