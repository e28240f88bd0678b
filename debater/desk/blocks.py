"""Taking blocks: whatever a draft holds, those that fit are in the speech as written, and no others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from debater.core.blocks import Block
from debater.core.cards import Card
from debater.core.duplicates import is_among, overlap
from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.strategy import double_turns
from debater.desk import duties, shells
from debater.desk.aiming import aimed
from debater.desk.desk import Desk
from debater.desk.lines import Line, Priority, Sheets, words_on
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
_RETYPED = 0.6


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
    """How many of its lines matter. The rest are read only if time is left."""
    declined: bool = False


@dataclass(eq=False)
class _Reading:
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


def with_blocks(desk: Desk, draft: Sheets, picks: Sequence[Pick] = ()) -> tuple[Sheets, list[str]]:
    """The draft with its blocks laid in afresh, and a fault for each pick or line that had to give way."""
    if desk.files is None:
        return draft, []
    own = {position: [line for line in lines if not line.move.block] for position, lines in draft.items()}
    faults: list[str] = []
    own, must, more = _shells(desk, own, picks)
    replies = _replies(desk, own, picks)
    readings = _timed(desk, must, replies, more)
    allowed = {each.block.id for each in (*must, *replies, *more)}
    for pick in picks:
        block = desk.block(pick.number)
        if block is None or (not pick.declined and block.id not in allowed):
            faults.append(
                f'B{pick.number} cannot be read on "{pick.sheet.name}" in this speech. Delete its line.'
            )
        elif pick.declined and block.id in allowed:
            faults.append(f"B{pick.number} has to be read. Delete the line that declines it.")
    sheets = _laid_in(desk, own, readings, faults)
    # A sheet that is left with no lines is a kick, unless all that it held was a block.
    emptied = {*(pick.sheet for pick in picks), *(position for position, lines in draft.items() if lines)}
    return {p: lines for p, lines in sheets.items() if lines or (p in draft and p not in emptied)}, faults


def _shells(desk: Desk, own: Sheets, picks: Sequence[Pick]) -> tuple[Sheets, list[_Reading], list[_Reading]]:
    """The shells that must be read and those that may, with the writer's sheets renamed to match."""
    offered = shells.on_offer(desk)
    by_id = {each.block.id: each for each in offered}
    said = {by_id[b.id]: pick for pick in picks if (b := desk.block(pick.number)) and b.id in by_id}
    homes = {
        pick.sheet: shell.position
        for shell, pick in reversed(said.items())
        if not pick.declined and pick.sheet.name not in desk.flow.positions
    }
    picked = [shell for shell, pick in said.items() if not pick.declined]
    for position, lines in own.items():
        is_free = lines and position not in homes and position.name not in desk.flow.positions
        if is_free and (same := next((e for e in offered if _is_same(desk, e.position, position)), None)):
            homes[position] = same.position
            picked += [] if desk.kind(position).holds_plan else [same]
    renamed: Sheets = {}
    for position, lines in own.items():
        home = homes.get(position, position)
        renamed.setdefault(home, []).extend(line.but(position=home.name) for line in lines)
    must, more = shells.chosen(desk, picked, [shell for shell, pick in said.items() if pick.declined])
    seen = list(desk.round.cards)
    readings = [_shell(desk, each, said.get(each), seen) for each in (*must, *more[: 4 * MOST_NEW])]
    return renamed, readings[: len(must)], readings[len(must) :]


def _is_same(desk: Desk, filed: Position, written: Position) -> bool:
    subject = desk.names.subject(filed.name, filed.kind)
    is_alike = (
        subject and filed.kind == written.kind and subject == desk.names.subject(written.name, written.kind)
    )
    return bool(is_alike) or filed.name.casefold() == written.name.casefold()


def _shell(desk: Desk, shell: shells.Shell, pick: Pick | None, seen: list[Card]) -> _Reading:
    lines = _unread(desk, shell.block, shell.position, seen)
    set_plan = next((each.plan for each in reversed(desk.directions) if each.plan), "")
    lines = [line.but(text=set_plan) if set_plan and line.move.is_plan else line for line in lines]
    best = sorted(lines, key=lambda line: not line.card)
    parts = [part.name for part in desk.kind(shell.position).parts if part.essential]
    rested_on = [next((line for line in best if line.move.part == part), None) for part in parts]
    lines = [replace(line, essential=line in rested_on) for line in lines]
    return _Reading(shell.block, shell.position, lines, pick)


def _unread(desk: Desk, block: Block, position: Position, seen: list[Card]) -> list[Line]:
    """The block's lines, less cards that are read elsewhere or ruled out. `seen` gains the others."""
    lines, ruled_out = [], desk.ruled_out()
    may_read = desk.slot.new_arguments or desk.slot.cards
    for number, move in enumerate(block.moves, 1):
        if all(may_read and card.id not in ruled_out and not is_among(card, seen) for card in move.cards):
            seen += move.cards
            lines.append(Line(move.but(position=position.name, block=block.id), number=number))
    return lines


def _replies(desk: Desk, own: Sheets, picks: Sequence[Pick]) -> list[_Reading]:
    """The blocks that are due, and those that the writer has put on a sheet that they may go on."""
    said = {block.id: pick for pick in picks if (block := desk.block(pick.number)) and not pick.declined}
    sheets = [name for name in duties.open_sheets(desk) if _is_taken(desk, own, desk.flow.positions[name])]
    readings, seen = [], list(desk.round.cards)
    for reply in desk.fitting.replies:
        pick = said.get(reply.block.id)
        pick = pick if pick and pick.sheet.name in reply.sheets and pick.sheet.name in sheets else None
        name = pick.sheet.name if pick else reply.sheets[0] if reply.is_due else ""
        if name in sheets:
            position = desk.flow.positions[name]
            lines = _unread(desk, reply.block, position, seen)
            on = (*reply.answers, *(pick.on if pick else ()))
            moves = aimed(desk, reply.block, position, [line.move for line in lines], on)
            lines = [replace(line, move=move) for line, move in zip(lines, moves, strict=True)]
            readings.append(_Reading(reply.block, position, lines, pick))
    return readings


def _is_taken(desk: Desk, own: Sheets, position: Position) -> bool:
    """Whether the speech takes a sheet. It may kick one, leave it to a partner, or drop it at the end."""
    if duties.is_vetoed(desk, position.name) or any(e.move.act == "retract" for e in own.get(position, ())):
        return False
    return position in own or (desk.slot.new_arguments and not duties.partner_follows(desk))


def _timed(desk: Desk, must: list[_Reading], replies: list[_Reading], more: list[_Reading]) -> list[_Reading]:
    """The blocks that there is time for, each with its share of it."""
    budget = _budget(desk, [*must, *replies])
    readings: list[_Reading] = []
    firsts = list({each.position: each for each in reversed(replies)}.values())[::-1]
    for each in (*must, *firsts, *more, *(each for each in replies if each not in firsts)):
        spent = _spent(readings) + each.words(each.least) + _SIGNPOST_WORDS
        opened = [other for other in readings if other.block.use == "shell"]
        is_full = (
            each in more
            and all(each.position != other.position for other in opened)
            and (
                len({other.position for other in opened}) >= MOST_NEW
                or (
                    not each.pick
                    and sum(words_on(other.lines) for other in opened) + each.words(each.least)
                    > _SPREAD * budget
                )
            )
        )
        is_first = each in must or not readings
        if each.lines and not is_full and (spent <= budget or is_first or each not in more):
            each.taken = each.least if spent <= budget or is_first else 0
            readings.append(each)
    _fill(readings, budget, by_picks=True)
    for each in readings:
        each.sure = each.taken
    _fill(readings, int(_SPREAD * desk.words), by_picks=False)
    order = [block.id for block in desk.files.blocks] if desk.files else []
    return sorted((each for each in readings if each.taken), key=lambda each: order.index(each.block.id))


def _budget(desk: Desk, readings: list[_Reading]) -> int:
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


def _spent(readings: list[_Reading]) -> int:
    sheets = {each.position for each in readings if each.taken}
    return sum(each.words(each.taken) for each in readings) + _SIGNPOST_WORDS * len(sheets)


def _fill(readings: list[_Reading], budget: int, *, by_picks: bool) -> None:
    """Give a line at a time to the sheet that has least, so that no one block takes the speech."""
    left = budget - _spent(readings)
    on_sheet: Counter[Position] = Counter()
    for each in readings:
        on_sheet[each.position] += each.words(each.taken)
    growing = list(readings)
    while growing:
        each = min(growing, key=lambda each: (on_sheet[each.position], each.taken))
        keep = each.pick.keep if by_picks and each.pick and each.pick.keep is not None else len(each.lines)
        cost = each.words(each.taken + 1) - each.words(each.taken)
        if each.taken >= min(keep, len(each.lines)) or cost > left:
            growing = [other for other in growing if other is not each]
        else:
            each.taken, left = each.taken + 1, left - cost
            on_sheet[each.position] += cost


def _laid_in(desk: Desk, own: Sheets, readings: list[_Reading], faults: list[str]) -> Sheets:
    """Each sheet's blocks among the writer's lines. Of sheets that the writer left out, new ones go first."""
    spoken = [(each, each.spoken()) for each in readings]
    filed = [line.move for _, lines in spoken for line in lines]
    missing = list(dict.fromkeys(each.position for each in readings if each.position not in own))
    new = [position for position in missing if position.name not in desk.flow.positions]
    order = [*new, *own, *(each for each in missing if each not in new)]
    if not desk.slot.answers:
        order = [*(each.position for each in readings), *own]
    sheets: Sheets = {}
    for position in dict.fromkeys(order):
        lines, blocks = own.get(position, []), [pair for pair in spoken if pair[0].position == position]
        sheet = sheets[position] = []
        for place in range(len(lines) + 1):
            for each, some in blocks:
                sheet += some if min(each.pick.place if each.pick else 0, len(lines)) == place else []
            for line in lines[place : place + 1]:
                if why := _clash(desk, position, line.move, filed):
                    faults.append(f"Line {line.number} {why}. Delete it, or say something else.")
                elif blocks and line.move.is_proposal:
                    sheet.insert(0, replace(line, priority=Priority.MUST, essential=True))
                else:
                    sheet.append(line)
    return sheets


def _clash(desk: Desk, position: Position, move: Move, filed: list[Move]) -> str:
    """Why a writer's line cannot stand beside the blocks, if it cannot."""
    here = [each for each in filed if each.position == position.name]
    if any(is_among(card, each.cards) for card in move.cards for each in filed):
        return "reads a card that a block reads"
    if move.is_proposal and any(each.is_proposal for each in here):
        return "gives a text that the shell has already"
    if double_turns(position, move.attack, (each.attack for each in here), desk.kinds):
        return "makes a double turn with a block"
    is_retyped = not move.cards and any(
        move.text == e.text or overlap(move.text, e.text) > _RETYPED for e in here
    )
    return "says again what a block says" if is_retyped else ""
