"""The flow: what answers what, and so what is dropped, conceded and still alive."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from debater.core.formats import Format
from debater.core.moves import ATTACKS, SURRENDERS, WEIGHING, Move
from debater.core.positions import Position
from debater.core.sides import Side
from debater.core.speeches import Speech


class Flow:
    """The reply trees of some speeches. An extension is the same argument as the move that it extends.

    One line may carry several arguments. To answer it, or to extend it in the next turn, is to do so to all.
    """

    def __init__(self, format: Format, speeches: Sequence[Speech]) -> None:
        self.format = format
        self.speeches = tuple(speeches)
        self.moves: dict[str, Move] = {move.id: move for speech in speeches for move in speech.moves}
        self.positions: dict[str, Position] = {
            position.name: position for speech in speeches for position in speech.positions
        }
        self._sides = {move.id: speech.side for speech in speeches for move in speech.moves}
        self._chances = format.chances
        self._chance_of = {slot.name: count for count, slots in enumerate(self._chances) for slot in slots}
        self._given = {speech.slot for speech in speeches}
        self._first: dict[str, Move] = {}
        self._replies: dict[str, list[Move]] = defaultdict(list)
        self._carried: dict[str, list[str]] = {}
        self._forms: dict[str, list[Move]] = defaultdict(list)
        self._sheets: dict[str, list[Move]] = defaultdict(list)
        for move in self.moves.values():
            self._sheets[move.position].append(move)
            self._enter(move)
        self._in: dict[str, bool] = {}

    def _enter(self, move: Move) -> None:
        targets = [target for target in move.targets if target in self._first]
        extends = move.act == "extend" and move.target in targets and self._is_own(move, targets[0])
        self._first[move.id] = self._first[targets[0]] if extends else move
        kept = [*targets[:extends], *(id for id in move.keeps if id in self._carried)]
        carried = [self._first[move.id].id, *(first for id in kept for first in self._passed_on(id, move))]
        self._carried[move.id] = list(dict.fromkeys(carried))
        for first in self._carried[move.id]:
            self._forms[first].append(move)
        # Withdrawing a line takes back that line, not the others that it carried.
        meant = ([self._first[id].id] if move.act == "retract" else self._carried[id] for id in targets)
        for first in dict.fromkeys(first for firsts in meant for first in firsts):
            self._replies[first].append(move)

    def _is_own(self, move: Move, other: str) -> bool:
        return self._sides[other] is self.side_of(move)

    def _passed_on(self, id: str, move: Move) -> list[str]:
        """The arguments that `move` keeps alive by extending a line.

        A line from the side's last turn passes on all that it carried, and an older one only itself.
        """
        recent = self.chance_of(move.slot) - self.chance_of(self.moves[id].slot) <= 2
        return self._carried[id] if recent else [self._first[id].id]

    def side_of(self, move: Move) -> Side:
        return self._sides[move.id]

    def chance_of(self, slot: str) -> int:
        """The count of the turn that a slot belongs to. Both speeches of the block have the same one."""
        return self._chance_of[slot]

    def moves_by(self, side: Side) -> list[Move]:
        return [move for move in self.moves.values() if self.side_of(move) is side]

    def sheet(self, position: str) -> list[Move]:
        """A position's moves, in the order given."""
        return list(self._sheets.get(position, ()))

    def first_form(self, move: Move) -> Move:
        """The move that first made this argument: itself, unless it is an extension."""
        return self._first[move.id]

    def carried_by(self, move: Move) -> list[Move]:
        """The arguments that a line keeps up, each in its first form: its own, then any that it extends."""
        return [self.moves[first] for first in self._carried[move.id]]

    def latest_form(self, move: Move) -> Move:
        """The last line to carry this argument."""
        return self._forms[self.first_form(move).id][-1]

    def replies_to(self, move: Move) -> list[Move]:
        """Every move that points at this argument, in any of its forms."""
        return list(self._replies.get(self.first_form(move).id, ()))

    def answers_to(self, move: Move) -> list[Move]:
        """The opponent's attacks on this argument, counting extensions that are defended from it."""
        return [
            reply
            for reply in self.replies_to(move)
            if self.side_of(reply) is not self.side_of(move) and reply.act in {*ATTACKS, "extend"}
        ]

    def extensions_of(self, move: Move) -> list[Move]:
        first = self.first_form(move)
        return [reply for reply in self.replies_to(move) if self.first_form(reply) is first]

    def is_conceded(self, move: Move) -> bool:
        """Whether the opponent granted the whole of it. Granting one premise does not count."""
        return any(
            reply.act == "concede" and not reply.premise and self.side_of(reply) is not self.side_of(move)
            for reply in self.replies_to(move)
        )

    def is_retracted(self, move: Move) -> bool:
        return any(
            reply.act == "retract" and self.side_of(reply) is self.side_of(move)
            for reply in self.replies_to(move)
        )

    def is_in(self, move: Move) -> bool:
        """Whether it stands: conceded, or with every answer to it out. This does not say who is right."""
        if not self._in:
            # Answers come later than what they answer, so one pass from the end settles every move.
            for each in reversed(self.moves.values()):
                standing = not any(self._in.get(answer.id) for answer in self.answers_to(each))
                self._in[each.id] = not self.is_retracted(each) and (self.is_conceded(each) or standing)
        return self._in[self.first_form(move).id]

    def chance_has_passed(self, move: Move) -> bool:
        """Whether the opponent has finished its first chance to answer this move."""
        for slots in self._chances[self.chance_of(move.slot) + 1 :]:
            if slots[0].side is not self.side_of(move) and any(slot.answers for slot in slots):
                return all(slot.name in self._given for slot in slots)
        return False

    def dropped(self, side: Side) -> list[Move]:
        """The opponent's arguments that `side` could have answered, and neither answered nor conceded."""
        return [
            move
            for move in self.moves_by(side.opponent)
            if move.act in ATTACKS
            and move.part != WEIGHING
            and self.chance_has_passed(move)
            and not self.answers_to(move)
            and not self.is_conceded(move)
            and not self.is_retracted(move)
        ]

    def is_alive(self, move: Move) -> bool:
        """Whether its side has kept it up, by making or extending it in its last finished chance or since.

        The plan needs no extending.
        """
        first = self.first_form(move)
        latest = self.chance_of(self.latest_form(move).slot)
        return not self.is_retracted(move) and (
            first.is_plan or latest >= self._last_chance[self.side_of(move)]
        )

    @cached_property
    def _last_chance(self) -> dict[Side, int]:
        """Each side's last finished chance in which it had to keep its arguments up."""
        return dict.fromkeys(Side, 0) | {
            slots[0].side: count
            for count, slots in enumerate(self._chances)
            if all(slot.name in self._given for slot in slots)
            and any(slot.answers for slot in slots)
            # A speech that only attacks, like Public Forum's first rebuttal, has nothing to defend yet.
            and self._was_attacked_before(count)
        }

    def _was_attacked_before(self, chance: int) -> bool:
        side = self._chances[chance][0].side
        return any(
            slot.answers and slot.side is not side for slots in self._chances[:chance] for slot in slots
        )

    def is_kicked(self, position: str) -> bool:
        """Whether its owner has let a position go, by retracting its first move or keeping none up."""
        owner = self.positions[position].side
        own = [
            move
            for move in self.sheet(position)
            if self.side_of(move) is owner and move.act not in SURRENDERS
        ]
        return not any(map(self.is_alive, own)) or self.is_retracted(own[0])

    def alive(self, side: Side, position: str | None = None) -> list[Move]:
        """The arguments that `side` has kept up, each in its latest form, on one sheet or on all."""
        latest = {self.first_form(move).id: move for move in self.moves_by(side)}
        return [
            move
            for move in latest.values()
            if position in {None, move.position} and move.act not in SURRENDERS and self.is_alive(move)
        ]

    def relevant(self, side: Side, position: str | None = None) -> list[Move]:
        """The opponent's arguments that can still count against `side`: kept up, and not conceded."""
        return [move for move in self.alive(side.opponent, position) if not self.is_conceded(move)]

    def commitments(self, side: Side) -> list[Move]:
        """What `side` stands behind: its own arguments, less those retracted, and those that it conceded."""
        return [
            move
            for move in self.moves.values()
            if move.act in {"claim", "argue"}
            and (not self.is_retracted(move) if self.side_of(move) is side else self.is_conceded(move))
        ]
