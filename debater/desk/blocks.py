"""Taking blocks: whatever a draft holds, those that fit are in the speech as written, and no others."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from debater.core.blocks import Block
from debater.core.cards import Card
from debater.core.duplicates import is_among, overlap
from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.strategy import double_turns
from debater.desk import duties, shells
from debater.desk.aiming import aimed
from debater.desk.block_time import Pick, TakenBlock, timed
from debater.desk.desk import Desk
from debater.desk.lines import Line, Priority, Sheets
from debater.desk.routes import MOST_NEW

_RETYPED = 0.6
"""A writer's line that shares more than this of its words with a block's is that line again."""
_NUMBER = re.compile(r"^\d{1,2}(?=[.)] )")
_AFTER_A_NAME = r"[’']s\b| [’']?\d| (?:card|ev|evidence|says|shows|finds|proves|explains|concludes|warns)\b"


def with_blocks(desk: Desk, draft: Sheets, picks: Sequence[Pick] = ()) -> tuple[Sheets, list[str]]:
    """The draft with its blocks laid in afresh, and a fault for each pick or line that had to give way."""
    if desk.files is None:
        return draft, []
    own = {position: [line for line in lines if not line.move.block] for position, lines in draft.items()}
    faults: list[str] = []
    own, must, more = _shells(desk, own, picks)
    replies = _replies(desk, own, picks)
    readings = timed(desk, must, replies, more)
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


def _shells(
    desk: Desk, own: Sheets, picks: Sequence[Pick]
) -> tuple[Sheets, list[TakenBlock], list[TakenBlock]]:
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
    readings = []
    for each in (*must, *more[: 4 * MOST_NEW]):
        # A shell that need not be read may have a step's card replaced by a better one.
        written = () if each in must else renamed.get(each.position, ())
        replaced = {line.move.part for line in written if line.card}
        readings.append(_shell(desk, each, said.get(each), seen, replaced))
    return renamed, readings[: len(must)], readings[len(must) :]


def _is_same(desk: Desk, filed: Position, written: Position) -> bool:
    subject = desk.names.subject(filed.name, filed.kind)
    is_alike = (
        subject and filed.kind == written.kind and subject == desk.names.subject(written.name, written.kind)
    )
    return bool(is_alike) or filed.name.casefold() == written.name.casefold()


def _shell(
    desk: Desk, shell: shells.Shell, pick: Pick | None, seen: list[Card], replaced: set[str]
) -> TakenBlock:
    lines = _unread(desk, shell.block, shell.position, seen)
    set_plan = next((each.plan for each in reversed(desk.directions) if each.plan), "")
    lines = [line.but(text=set_plan) if set_plan and line.move.is_plan else line for line in lines]
    best = sorted(lines, key=lambda line: not line.card)
    parts = [part.name for part in desk.kind(shell.position).parts if part.essential]
    rested_on = [next((line for line in best if line.move.part == part), None) for part in parts]
    lines = [replace(line, essential=line in rested_on) for line in lines]
    kept = _wanted(lines, pick, lambda line: line.essential and line.move.part not in replaced, seen)
    return TakenBlock(shell.block, shell.position, kept, pick)


def _wanted(
    lines: list[Line], pick: Pick | None, is_needed: Callable[[Line], bool], seen: list[Card]
) -> list[Line]:
    """The lines that the writer has not left out, and never none. `seen` loses the others' cards."""
    kept = [line for line in lines if not pick or not pick.leaves_out(line) or is_needed(line)] or lines[:1]
    for line in lines:
        for card in () if line in kept else line.move.cards:
            seen.remove(card)
    return kept


def _unread(desk: Desk, block: Block, position: Position, seen: list[Card]) -> list[Line]:
    """The block's lines, less cards that are read elsewhere or ruled out. `seen` gains the others."""
    lines, ruled_out = [], desk.ruled_out()
    may_read = desk.slot.new_arguments or desk.slot.cards
    for number, move in enumerate(block.moves, 1):
        if all(may_read and card.id not in ruled_out and not is_among(card, seen) for card in move.cards):
            seen += move.cards
            lines.append(Line(move.but(position=position.name, block=block.id), number=number))
    return lines


def _replies(desk: Desk, own: Sheets, picks: Sequence[Pick]) -> list[TakenBlock]:
    """The blocks that are due, and those that the writer has put on a sheet that they may go on."""
    said = {block.id: pick for pick in picks if (block := desk.block(pick.number)) and not pick.declined}
    sheets = [name for name in duties.open_sheets(desk) if _is_taken(desk, own, desk.flow.positions[name])]
    readings, seen = [], list(desk.round.cards)
    written = [line.card for lines in own.values() for line in lines if line.card]
    for reply in desk.fitting.replies:
        pick = said.get(reply.block.id)
        pick = pick if pick and pick.sheet.name in reply.sheets and pick.sheet.name in sheets else None
        name = pick.sheet.name if pick else reply.sheets[0] if reply.is_due else ""
        if name in sheets:
            position = desk.flow.positions[name]
            lines = _wanted(_unread(desk, reply.block, position, seen), pick, lambda _: False, seen)
            lines = _grounded(desk, lines, [*seen, *written])
            on = (*reply.answers, *(pick.on if pick else ()))
            moves = aimed(desk, reply.block, position, [line.move for line in lines], on)
            lines = [replace(line, move=move) for line, move in zip(lines, moves, strict=True)]
            readings.append(TakenBlock(reply.block, position, lines, pick))
    return readings


def _grounded(desk: Desk, lines: list[Line], read: Sequence[Card]) -> list[Line]:
    """The lines, less analytics that cite a card of our files which the judge has not heard."""
    filed = {card.author for block in desk.files.blocks for card in block.cards} if desk.files else set()
    heard = " ".join([*(card.author for card in read), *(speech.text for speech in desk.round.speeches)])
    unheard = [name for name in filed if name and name not in heard]
    return [line for line in lines if line.card or not any(_cites(line.move.text, name) for name in unheard)]


def _cites(text: str, author: str) -> bool:
    """At a sentence's start a name may be an everyday word, as in "Price spikes pass"."""
    name = re.escape(author)
    return author in text and bool(re.search(rf"[a-z,;] {name}\b|\b{name}(?:{_AFTER_A_NAME})", text))


def _is_taken(desk: Desk, own: Sheets, position: Position) -> bool:
    """Whether the speech takes a sheet. It may kick one, leave it to a partner, or drop it at the end."""
    if duties.is_vetoed(desk, position.name) or any(e.move.act == "retract" for e in own.get(position, ())):
        return False
    return position in own or (desk.slot.new_arguments and not duties.partner_follows(desk))


def _laid_in(desk: Desk, own: Sheets, readings: list[TakenBlock], faults: list[str]) -> Sheets:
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
        if any(each.pick and each.pick.skipped for each, _ in blocks):
            sheets[position] = _renumbered(sheet)
    return sheets


def _renumbered(lines: list[Line]) -> list[Line]:
    """The sheet with its numbered lines counting on from one, as a debater counts after skipping a line."""
    numbers = count(1)
    return [line.but(text=_NUMBER.sub(lambda _: str(next(numbers)), line.move.text)) for line in lines]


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
