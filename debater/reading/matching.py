"""Whether a block's heading names a position, or an argument, that is in the round."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

from debater.core.blocks import Block, BlockHeading
from debater.core.flow import Flow
from debater.core.moves import Move
from debater.core.positions import Kinds, Position, kind_of
from debater.core.sides import Side
from debater.core.stems import stems
from debater.reading.cues import first_cued, names_of

_SHORT_FORM = 4
"""The fewest letters that stand for a longer word, as "prolif" does."""
_SAME_SUBJECT = 0.3
"""The share of a block's tag words that a sheet has used, where the heading has no name to go by."""
_MOST_WORDS = 0.66
"""The share of an argument's name that a line must use to be that argument."""
_FILING_WORDS = "overview ov top extra misc uq brink defense definition perm scenario general generic off d"


class Fit(IntEnum):
    """How surely a heading means a sheet."""

    NONE = 0
    POSSIBLE = 1
    """What it names was spoken of on that sheet, under another name."""
    CLOSE = 2
    """One name holds the other."""
    EXACT = 3


class Names:
    """Compares the names of positions, by the words that a playbook does not use for kinds and steps."""

    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        words = (name for kind in kinds.values() for name in (*names_of(kind), *kind.numbered))
        self._kind_words = stems(" ".join(f"{word} {word}s" for word in words) + " one two three four")
        steps = (step.name for kind in kinds.values() for step in (*kind.parts, *kind.answers))
        self._step_words = stems(" ".join((*steps, _FILING_WORDS)))

    def subject(self, name: str, kind: str = "") -> frozenset[str]:
        """The stems that say what a position is about: "budget" for "Budget DA" and for "Budget links"."""
        words = frozenset(
            word for word in stems(name) - self._kind_words if word.strip("c0123456789") or len(word) > 2
        )
        is_named = kind in self._kinds and self._kinds[kind].off_case
        return words - self._step_words or (words if is_named else frozenset())

    def fit(self, block: BlockHeading, position: Position, flow: Flow) -> Fit:
        """Whether the block's heading means this position."""
        if block.whose not in {None, position.side} or not self._agree(block.kind, position):
            return Fit.NONE
        wanted, named = self.subject(block.position, block.kind), self.subject(position.name, position.kind)
        if not wanted:
            return self._fit_by_kind(block, position, flow)
        if named and (within(wanted, named) or within(named, wanted)):
            return Fit.EXACT if len(wanted) == len(named) else Fit.CLOSE
        if not within(wanted, _spoken(flow, position)):
            return Fit.NONE
        # A sheet that is called only "DA" or "Advantage 2" is known by its tags.
        tags = stems(" ".join(move.text for move in _shell(flow, position)))
        kind = kind_of(position, self._kinds)
        is_nameless = not named and (kind.chain or kind.off_case)
        return Fit.CLOSE if is_nameless and within(wanted, tags) else Fit.POSSIBLE

    def _fit_by_kind(self, block: BlockHeading, position: Position, flow: Flow) -> Fit:
        """For a heading such as "AT: Topicality" or "Adv 2", or none."""
        kind = self._kinds.get(block.kind)
        is_general = kind and block.kind == position.kind and not kind.chain
        if is_general or (block.position and block.position.casefold() == position.name.casefold()):
            return Fit.CLOSE
        alike = [p for p in flow.positions.values() if p.side is position.side and self._agree(block.kind, p)]
        alike = [each for each in alike if not kind_of(each, self._kinds).holds_plan]
        if block.number and alike[block.number - 1 : block.number] != [position]:
            return Fit.NONE
        if not isinstance(block, Block):
            return Fit.POSSIBLE
        # Another round's "Adv 1" need not be this round's.
        tags = stems(" ".join(move.text for move in block.moves)) - self._step_words - self._kind_words
        if len(tags & _spoken(flow, position)) >= _SAME_SUBJECT * len(tags):
            return Fit.CLOSE if block.number or (kind and alike == [position]) else Fit.POSSIBLE
        return Fit.POSSIBLE if block.number or block.kind == position.kind else Fit.NONE

    def _agree(self, named: str, position: Position) -> bool:
        """Whether a heading's kind can be the position's. A contention may be called a DA or an advantage."""
        if named not in self._kinds or named == position.kind:
            return True
        one, other = self._kinds[named], kind_of(position, self._kinds)
        is_loose = (one.plain and other.chain) or (other.plain and one.chain)
        return (
            is_loose or (one.rests_on_plan and other.rests_on_plan) or (one.procedural and other.procedural)
        )

    def sheets(self, block: BlockHeading, flow: Flow) -> dict[str, Fit]:
        """The positions that the heading may mean. If it plainly names some, it means no others."""
        fits = {name: self.fit(block, position, flow) for name, position in flow.positions.items()}
        best = max(fits.values(), default=Fit.NONE)
        return {name: fit for name, fit in fits.items() if fit is best and fit}

    def holds(self, subject: str, position: Position, moves: Iterable[Move]) -> Fit:
        """Whether a shell is on the subject that a user has required: by its name, or by its tags."""
        wanted = self.subject(subject, position.kind)
        if within(wanted, self.subject(position.name, position.kind)):
            return Fit.EXACT
        return Fit.CLOSE if within(wanted, stems(" ".join(move.text for move in moves))) else Fit.NONE

    def lacking(
        self, required: Sequence[tuple[str, str]], opened: Mapping[Position, Sequence[Move]]
    ) -> list[tuple[str, str]]:
        """The required kinds and subjects that these new positions leave unmet.

        A position that was written to order counts by its kind. One from a file must be on the subject.
        """
        left, lacking = dict(opened), []
        for kind, subject in sorted(required, key=lambda wanted: not wanted[1]):
            fits = {
                position: self.holds(subject, position, moves)
                or (Fit.NONE if any(move.block for move in moves) else Fit.POSSIBLE)
                for position, moves in left.items()
                if position.kind == kind
            }
            if any(fits.values()):
                del left[max(fits, key=fits.__getitem__)]
            else:
                lacking.append((kind, subject))
        return sorted(lacking, key=list(required).index)

    def made(self, argument: str, position: Position, among: Iterable[Move], flow: Flow) -> list[Move]:
        """Those of the moves that plainly make the argument that a heading names."""
        kind = kind_of(position, self._kinds)
        standard = first_cued(kind.answers, [argument])
        standard = next((each for each in kind.answers if stems(each.name) == stems(argument)), standard)
        subject, words = self.subject(argument), stems(argument)
        found = []
        for move in among:
            first = flow.first_form(move)
            said = stems(f"{move.signpost} {move.text} {first.text}")
            is_standard = standard and (first.attack == standard.name or standard.is_cued_by(move.text))
            is_on_subject = sum(within(frozenset([word]), said) for word in subject) >= _MOST_WORDS * len(
                subject
            )
            if is_on_subject and (is_standard or subject or (words and not standard and words <= said)):
                found.append(move)
        return found


def as_position(block: Block, side: Side) -> Block | None:
    """The block with its argument taken for the position, since "Neg blocks / AT: Oil" may mean either."""
    if not block.argument or block.kind:
        return None
    return block.but(position=block.argument, argument="", whose=side.opponent, use="frontline")


def within(words: frozenset[str], others: frozenset[str]) -> bool:
    """Whether every one of the stems, or a short or long form of it, is among the others."""
    return all(
        any(
            min(len(word), len(other)) >= _SHORT_FORM and (word.startswith(other) or other.startswith(word))
            for other in others
        )
        for word in words - others
    )


def _shell(flow: Flow, position: Position) -> list[Move]:
    sheet = flow.sheet(position.name)
    return [move for move in sheet if move.slot == sheet[0].slot]


def _spoken(flow: Flow, position: Position) -> frozenset[str]:
    return stems(" ".join((position.name, *(move.spoken for move in _shell(flow, position)))))
