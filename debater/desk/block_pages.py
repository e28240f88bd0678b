"""A side's files as a debater sees them before a speech, or before a cross-examination."""

import re
from collections.abc import Sequence

from debater.core.blocks import Block, FileNote
from debater.core.text import one_line, speakable
from debater.desk import duties, shells
from debater.desk.blocks import with_blocks
from debater.desk.desk import Desk
from debater.desk.lines import Priority, words_on
from debater.library.doubts import doubt

MOST_NOTES = 7000
"""The most characters of a file's notes that one prompt holds."""
_SHORTEST_NOTE = 200
_BLOCK_NOTE_WORDS = 80
_FOR_QUESTIONS = re.compile(r"cross|\bcx\b|question", re.I)


def for_speech(desk: Desk, room: int) -> str:
    """The blocks that this speech will read and those that it may, in about `room` characters; then notes."""
    if desk.files is None:
        return ""
    lists, offered = _lists(desk), shells.on_offer(desk)
    for detail in (2, 1, 0):
        rows = []
        for heading, blocks in lists.items():
            rows += [heading, *(_page(desk, block, said, detail) for block, said in blocks)] if blocks else []
        if len(text := "\n".join(rows)) <= room:
            break
    text = text if len(text) <= room else text[:room].rpartition("\n")[0]
    later = ", ".join(block.title for block in desk.fitting.saved)
    rows = ["OUR FILES", text or "No block fits this speech."]
    rows += [f"Saved for our later speeches: {later[: room // 10]}"] * bool(later)
    is_planning = offered or desk.slot.new_arguments or desk.slot.task == "collapse"
    planning = [note for note in desk.files.notes if not _FOR_QUESTIONS.search(note.heading)]
    return "\n".join([*rows, _notes(planning if is_planning else [], min(room // 3, MOST_NOTES))]).strip()


def for_questions(desk: Desk, room: int) -> str:
    """The notes in the side's files, those on cross-examination first."""
    notes = desk.files.notes if desk.files else ()
    return _notes(
        sorted(notes, key=lambda note: not _FOR_QUESTIONS.search(note.heading)), min(room, MOST_NOTES)
    )


def for_answers(desk: Desk, room: int) -> str:
    """The notes in the side's files on cross-examination, which may have its answers."""
    notes = desk.files.notes if desk.files else ()
    return _notes([note for note in notes if _FOR_QUESTIONS.search(note.heading)], min(room, MOST_NOTES))


def _notes(notes: Sequence[FileNote], room: int) -> str:
    """The notes in order. One that has others after it takes at most two thirds of the room that is left."""
    rows = []
    for count, note in enumerate(notes, 1):
        text, most = (
            f"[{note.heading or note.source}] {note.text}",
            room if count == len(notes) else room * 2 // 3,
        )
        if most < _SHORTEST_NOTE:
            break
        rows.append(text if len(text) <= most else f"{text[:most].rpartition(' ')[0]} […]")
        room -= len(rows[-1])
    return "\n".join(
        ["NOTES IN OUR FILES, written before the round. They are never spoken.", *rows] if rows else []
    )


def _lists(desk: Desk) -> dict[str, list[tuple[Block, str]]]:
    """Each block that bears on this speech, with a word on where it goes, under what will become of it."""
    open_sheets = duties.open_sheets(desk)
    is_chosen = duties.partner_follows(desk) or not desk.slot.new_arguments
    sheets, _ = with_blocks(desk, {})
    lines = [line for some in sheets.values() for line in some if line.priority is Priority.FILED]

    def share(block: Block) -> str:
        sure = [line for line in lines if line.move.block == block.id]
        is_whole = len(sure) == block.lines or not sure
        return "" if is_whole else f"; time is kept for lines {', '.join(str(line.number) for line in sure)}"

    offered, usual = shells.on_offer(desk), {line.move.block for line in lines}
    must = shells.chosen(desk, [], [])[0]
    fixed = [each for each in offered if each in must or (each.block.id in usual and not desk.slot.answers)]
    replies = [each for each in desk.fitting.replies if set(each.sheets) & set(open_sheets)]
    due = [
        (
            each.block,
            f'on "{each.sheets[0]}"{"".join(f", to {id}" for id in each.answers)}{share(each.block)}',
        )
        for each in replies
        if each.is_due
    ]
    opened = [(e.block, f'opens "{e.position.name}", a {e.position.kind}{share(e.block)}') for e in fixed]
    total = f", which leaves about {desk.words - words_on(lines)} words for our own lines" * bool(
        lines and len(fixed) == len(offered)
    )
    return {
        f"Code will read these{' on each sheet that we take' if is_chosen else total}:": [*opened, *due],
        "Shells that we may run:": [
            (
                each.block,
                f'opens "{each.position.name}", a {each.position.kind}'
                + ("; read if we pick no shell" if each.block.id in usual else ""),
            )
            for each in offered
            if each not in fixed
        ],
        "Blocks that we may read, if they truly answer what was said:": [
            (each.block, "may go on " + " or ".join(f'"{name}"' for name in each.sheets))
            for each in replies
            if not each.is_due
        ],
    }


def _page(desk: Desk, block: Block, said: str, detail: int) -> str:
    """A block's heading; with more `detail` its lines; and with most, the words that its cards read."""
    rows = [f"B{desk.block_number(block.id)} [{block.title}], {block.words} words, {said}"]
    rows += [f"  Note: {speakable(block.notes, _BLOCK_NOTE_WORDS)}"] * bool(block.notes and detail)
    for number, move in enumerate(block.moves if detail else (), 1):
        rows.append(f"  line {number}, {move.words} words: {one_line(f'{move.signpost} {move.text}')}")
        for card in move.cards:
            rows.append(f"    {card.spoken_cite}{f' reads: {card.read}' if detail > 1 else ''}")
            rows += [f"    Take care: {doubt(card)}"] * bool(doubt(card))
    return "\n".join(rows)
