"""Which of a side's blocks fit one speech: those that are due, those that may be read, and those to save."""

from dataclasses import dataclass, field

from debater.core.blocks import Block, Files
from debater.core.cards import Card
from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.positions import Kinds, Position
from debater.reading.likeness import closest
from debater.reading.matching import Fit, Names, as_position


@dataclass(frozen=True)
class FittingBlock:
    """A block that may be read on a position that is in the round."""

    block: Block
    sheets: tuple[str, ...]
    """The positions that it may go on, the likeliest first."""
    is_due: bool
    """Its heading plainly names the first of them, and its time has come."""
    answers: tuple[str, ...] = ()
    """The moves that make the argument which its heading names."""


@dataclass
class Fitting:
    """A side's unread blocks, as they stand before one speech."""

    replies: list[FittingBlock] = field(default_factory=list)
    saved: list[Block] = field(default_factory=list)
    """For a later speech, or for a position that is yet to be opened."""
    searchable: list[Card] = field(default_factory=list)
    """Loose cards, shells' cards, and those of blocks for a position in the round that are not waiting."""

    @property
    def reserved(self) -> list[Card]:
        """The cards that a search must leave for their blocks."""
        blocks = (*self.saved, *(reply.block for reply in self.replies if reply.is_due))
        return [card for block in blocks for card in block.cards]


def fitting(files: Files, flow: Flow, slot: Slot, kinds: Kinds) -> Fitting:
    """Sort a side's blocks for the speech in this slot."""
    names, found = Names(kinds), Fitting(searchable=list(files.loose))
    read = {move.block for move in flow.moves_by(files.side)}
    meant = {block.id: _meant(block, files, flow, names) for block in files.blocks if block.use != "shell"}
    exact = {
        (name, block.speech, block.use)
        for block, fits in meant.values()
        for name, fit in fits.items()
        if fit is Fit.EXACT
    }
    shells = {names.subject(each.position, each.kind) for each in files.blocks if each.use == "shell"}
    for written in files.blocks:
        if written.use == "shell" or written.id in read:
            found.searchable += written.cards
            continue
        block, fits = meant[written.id]
        live = [name for name in fits if not flow.is_kicked(name)]
        if not live:
            is_ahead = slot.opens and names.subject(block.position, block.kind) in shells
            found.saved += [block] if is_ahead else []
            continue
        words = " ".join(move.text for move in block.moves)
        best = (
            closest(words, {name: " ".join(m.spoken for m in flow.sheet(name)) for name in live}) or live[0]
        )
        # Beside "AT: Budget DA", the block "AT: Navy Budget DA" is for another position.
        is_second = fits[best] is Fit.CLOSE and (best, block.speech, block.use) in exact
        is_plain = fits[best] >= Fit.CLOSE and not is_second
        is_due, answers = _is_due(block, flow.positions[best], flow, slot, names)
        if _is_early(block, flow.positions[best], flow, slot):
            found.saved.append(block)
        elif (
            slot.new_arguments or block.speech == slot.name or (not block.speech and block.use != "frontline")
        ):
            sheets = (best, *(name for name in live if name != best))
            found.replies.append(FittingBlock(block, sheets, is_plain and is_due, answers))
            found.searchable += block.cards if is_plain and not is_due else []
    return found


def _meant(block: Block, files: Files, flow: Flow, names: Names) -> tuple[Block, dict[str, Fit]]:
    """The block, and the positions that it may mean."""
    fits = names.sheets(block, flow)
    if not fits and (other := as_position(block, files.side)):
        return other, {name: fit for name, fit in names.sheets(other, flow).items() if fit is Fit.EXACT}
    return block, fits


def _has_answered(position: Position, flow: Flow, slot: Slot) -> bool:
    """Whether this side spoke on the sheet in an earlier turn."""
    return any(
        flow.side_of(move) is slot.side and flow.chance_of(move.slot) < flow.chance_of(slot.name)
        for move in flow.sheet(position.name)
    )


def _is_early(block: Block, position: Position, flow: Flow, slot: Slot) -> bool:
    if block.speech:
        return flow.chance_of(block.speech) > flow.chance_of(slot.name) or not slot.answers
    return not slot.answers or (block.use == "extension" and not _has_answered(position, flow, slot))


def _is_due(
    block: Block, position: Position, flow: Flow, slot: Slot, names: Names
) -> tuple[bool, tuple[str, ...]]:
    """Whether a block whose position is in the round is for this speech; and the lines that it answers."""
    is_first_answer = not _has_answered(position, flow, slot)
    if block.speech:
        is_time = flow.chance_of(block.speech) == flow.chance_of(slot.name) or is_first_answer
    else:
        is_later = block.use != "frontline" or position.side is slot.side
        is_time = slot.new_arguments and (is_first_answer or is_later)
    if not block.argument:
        return is_time, ()
    made = names.made(block.argument, position, flow.relevant(slot.side, position.name), flow)
    is_frontline = is_first_answer and bool(block.speech) and position.side is not slot.side
    return is_time and (bool(made) or is_frontline), tuple(move.id for move in made)
