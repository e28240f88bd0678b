"""How the blocks of one speech share its time."""

from collections import Counter
from dataclasses import dataclass, field, replace

from debater.core.blocks import Block
from debater.core.positions import Position
from debater.desk import duties, shells
from debater.desk.desk import Desk
from debater.desk.lines import Line, Priority, words_on
from debater.desk.routes import MOST_NEW

_SHARE = 0.8
"""The part of a speech that blocks are sure of, if it also answers. The rest is the writer's."""
_UNCOVERED_SHEET = 0.06
_UNFILED_POSITION = 0.18
"""What that part loses for each sheet that has no block, and each required position that has no shell."""
_LEAST_SHARE = 0.4
_SPREAD = 1.3
"""A file is often written for a faster speaker, so shells are taken until they run this far over."""
_SIGNPOST_WORDS = 8
"""What a sheet costs in the roadmap, and in being announced."""


@dataclass(frozen=True)
class Pick:
    """A writer's word on one block."""

    number: int
    """The block's place in the files, from 1."""
    sheet: Position
    place: int = 0
    """How many of the writer's own lines on that sheet come before it."""
    on: tuple[str, ...] = ()
    keep: int | None = None
    """How many of its lines to read, from the top."""
    declined: bool = False
    skipped: frozenset[int] = frozenset()
    """Its lines that do not apply to this round."""

    def leaves_out(self, line: Line) -> bool:
        return line.number in self.skipped or (self.keep is not None and line.number > self.keep)


@dataclass(eq=False)
class TakenBlock:
    """A block on its sheet. The first `sure` of its lines, by rank, are safe from the clock."""

    block: Block
    position: Position
    lines: list[Line]
    pick: Pick | None
    sure: int = 0
    taken: int = 0
    ranked: list[Line] = field(init=False)

    def __post_init__(self) -> None:
        self.ranked = sorted(self.lines, key=lambda line: not line.essential)

    @property
    def least(self) -> int:
        """How many lines it takes to have read it at all."""
        return max(sum(line.essential for line in self.lines), 1)

    @property
    def purpose(self) -> tuple[Position, str, str]:
        return self.position, self.block.use, self.block.argument.casefold()

    def words(self, lines: int) -> int:
        return words_on(self.ranked[:lines])

    def spoken(self) -> list[Line]:
        ranks = {line.number: rank for rank, line in enumerate(self.ranked)}
        return [
            replace(line, priority=Priority.FILED)
            if ranks[line.number] < self.sure
            else replace(line, priority=Priority.SPARE, essential=False)
            for line in self.lines
            if ranks[line.number] < self.taken
        ]


def timed(
    desk: Desk, must: list[TakenBlock], replies: list[TakenBlock], more: list[TakenBlock]
) -> list[TakenBlock]:
    """The blocks that there is time for, in the files' order, each with its share of the speech.

    Time goes first to the shells that `must` be read, then to a line on each sheet, then to `more` shells.
    """
    budget = _budget(desk, [*must, *replies])
    readings = [each for each in (*must, *replies) if each.lines]
    for each in readings:
        is_first = all(other.position != each.position or not other.taken for other in readings)
        if each in must or (is_first and _spent(readings) + each.words(1) <= budget):
            each.taken = each.least
    for each in more:
        if each.lines and _has_room(each, readings, budget):
            each.taken = each.least
            readings.append(each)
    _fill(readings, budget)
    for each in readings:
        each.sure = each.taken
    _fill(readings, int(_SPREAD * desk.words))
    return sorted(
        (each for each in readings if each.taken), key=lambda each: desk.block_number(each.block.id)
    )


def _has_room(shell: TakenBlock, readings: list[TakenBlock], budget: int) -> bool:
    """Whether a shell that need not be read can join the others."""
    opened = [each for each in readings if each.block.use == "shell"]
    positions, least = {each.position for each in opened}, shell.words(shell.least)
    if readings and _spent(readings) + least + _SIGNPOST_WORDS > budget:
        return False
    is_crowded = opened and sum(words_on(each.lines) for each in opened) + least > _SPREAD * budget
    return shell.position in positions or (len(positions) < MOST_NEW and not (is_crowded and not shell.pick))


def _budget(desk: Desk, readings: list[TakenBlock]) -> int:
    if not desk.slot.answers:
        share = 1.0
    else:
        covered, flow = {each.position.name for each in readings}, desk.flow
        sheets = [] if duties.partner_follows(desk) else duties.open_sheets(desk)
        theirs = [name for name in sheets if flow.relevant(desk.side, name) and name not in covered]
        share = _SHARE - _UNCOVERED_SHEET * len(theirs)
    unfiled = len(duties.required_positions(desk)) - len(shells.required(desk, shells.on_offer(desk)))
    share -= 0 if desk.is_kept_to_files else _UNFILED_POSITION * unfiled
    return int(max(share, _LEAST_SHARE) * desk.words)


def _spent(readings: list[TakenBlock]) -> int:
    sheets = {each.position for each in readings if each.taken}
    return sum(each.words(each.taken) for each in readings) + _SIGNPOST_WORDS * len(sheets)


def _fill(readings: list[TakenBlock], budget: int) -> None:
    """Give a line at a time to the sheet that has least, so that no one block takes the speech."""
    left = budget - _spent(readings)
    on_sheet: Counter[Position] = Counter()
    for each in readings:
        on_sheet[each.position] += each.words(each.taken)
    growing = list(readings)
    # Where two files have a block for one purpose, the later waits until the earlier is whole.
    sources = {each.purpose: each.block.source for each in reversed(readings)}
    waits = {each: each.block.source != sources[each.purpose] and not each.pick for each in readings}
    while growing:
        each = min(growing, key=lambda each: (on_sheet[each.position], waits[each], each.taken))
        cost = each.words(each.taken + 1) - each.words(each.taken)
        if each.taken >= len(each.lines) or cost > left:
            growing = [other for other in growing if other is not each]
        else:
            each.taken, left = each.taken + 1, left - cost
            on_sheet[each.position] += cost
