"""Turns the sheets' drafts into one speech that reads no card twice and fits its time."""

from collections.abc import Sequence

from debater.core.duplicates import is_among
from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.players.choices import speakable
from debater.players.drafts import Draft, Line, Priority
from debater.players.legality import without_card
from debater.players.prep import Prep

Sheets = dict[Position, list[Line]]


def allot_cards(prep: Prep, drafts: Sequence[Draft]) -> None:
    """Give each card to the first sheet that chose it. A sheet that loses one gets a note."""
    taken = prep.round.cards
    for draft in drafts:
        lines = []
        for line in draft.lines:
            if line.card and (line.card.id in prep.rejected or is_among(line.card, taken)):
                draft.notes.append(
                    f"{line.card.spoken_cite} cannot be read on this sheet. Make the point without it."
                )
                draft.rejected.append(line.card)
                lines += [left for left in [without_card(line)] if left and left.move.text]
            else:
                lines.append(line)
                taken += line.move.cards
        draft.lines = lines
    for draft in drafts:
        draft.elsewhere = [
            card for other in drafts if other is not draft for line in other.lines for card in line.move.cards
        ]


def assemble(prep: Prep, drafts: Sequence[Draft]) -> Speech:
    """The speech, with a roadmap and signposts, less what the clock has no room for."""
    sheets = {draft.assignment.position: list(draft.lines) for draft in _readable(prep, drafts)}
    budgets = {draft.assignment.position: draft.assignment.words for draft in drafts}
    written = {position: list(lines) for position, lines in sheets.items()}
    while _overrun(prep, sheets) > 0:
        _cut(prep, sheets, budgets)
    for position, lines in written.items():
        # A long line that had to go may have left room for short ones that went before it.
        for line in sorted(lines, key=lambda line: line.priority):
            if position in sheets and line not in sheets[position] and not line.essential:
                restored = sheets | {
                    position: [each for each in lines if each in sheets[position] or each is line]
                }
                if all(each in lines for each in sheets[position]) and _overrun(prep, restored) <= 0:
                    sheets = restored
    return _speech(prep, sheets)


def _readable(prep: Prep, drafts: Sequence[Draft]) -> list[Draft]:
    """The drafts without new positions that lack an essential part, or all of their evidence."""
    written = [draft for draft in drafts if draft.lines]
    opened = [draft for draft in written if draft.assignment.new and draft.assignment.position.kind != "case"]

    def is_whole(draft: Draft) -> bool:
        parts = prep.kind(draft.assignment.position).parts
        return {part.name for part in parts if part.essential} <= {line.move.part for line in draft.lines}

    def has_evidence(draft: Draft) -> bool:
        parts = prep.kind(draft.assignment.position).parts
        return any(line.card for line in draft.lines) or all(part.card != "needed" for part in parts)

    whole = [draft for draft in opened if is_whole(draft)]
    kept = [draft for draft in whole if has_evidence(draft)] or whole[:2] or opened[:1]
    return [draft for draft in written if draft in kept or draft not in opened]


def _overrun(prep: Prep, sheets: Sheets) -> int:
    return count_words(_speech(prep, sheets).text) - prep.words


def _cut(prep: Prep, sheets: Sheets, budgets: dict[Position, int]) -> None:
    """Remove the line that will be missed least. Every sheet keeps one line for as long as it can."""
    over = {
        position: sum(line.move.words for line in lines) / budgets[position]
        for position, lines in sheets.items()
    }
    spare = [
        (line.priority, over[position], place, position)
        for position, lines in sheets.items()
        for place, line in enumerate(lines)
        if not line.essential and len(lines) > 1
    ]
    if spare:
        *_, place, position = max(spare, key=lambda choice: choice[:3])
        del sheets[position][place]
        return
    analytics = [
        (line, lines)
        for lines in sheets.values()
        for line in lines
        if not line.card and line.move.part != "plan"
    ]
    longest = max(analytics, key=lambda pair: count_words(pair[0].move.text), default=None)
    if longest and (words := count_words(longest[0].move.text)) > 20:
        line, lines = longest
        lines[lines.index(line)] = line.but(text=speakable(line.move.text, words * 3 // 4))
    elif len(sheets) > 1:
        del sheets[
            next(
                position
                for position in reversed(sheets)
                if position.kind != "case" or position.name in prep.flow.positions
            )
        ]
    else:
        ((position, lines),) = sheets.items()
        lines.remove(max(lines, key=lambda line: (line.move.part != "plan", line.move.words)))
        if not lines:
            del sheets[position]


def _speech(prep: Prep, sheets: Sheets) -> Speech:
    moves: list[Move] = []
    for count, (position, lines) in enumerate(sheets.items()):
        lead = "First" if count == 0 else "Last" if count == len(sheets) - 1 else "Next"
        parts: set[str] = set()
        for place, line in enumerate(lines):
            signpost = line.move.signpost
            if position.name not in prep.flow.positions and line.move.part not in parts:
                signpost = signpost or _part_signpost(prep, line)
                parts.add(line.move.part)
            if place == 0:
                signpost = f"{lead}, {position.name}. {signpost}".strip()
            moves.append(line.move.but(id=f"{prep.slot.name}.{len(moves) + 1}", signpost=signpost))
    names = [position.name for position in sheets]
    return Speech(
        slot=prep.slot.name,
        side=prep.side,
        speaker=prep.speaker,
        by=prep.model("writer").name,
        wpm=prep.round.settings.wpm,
        seconds_allowed=prep.slot.seconds,
        roadmap=f"The order is {', '.join(names[:-1])}, then {names[-1]}."
        if len(names) > 1 and prep.round.speeches
        else "",
        positions=tuple(position for position in sheets if position.name not in prep.flow.positions),
        moves=tuple(moves),
    )


def _part_signpost(prep: Prep, line: Line) -> str:
    part = line.move.part
    if line.move.act == "claim":
        return "The plan:" if part == "plan" else "The text:"
    return "" if prep.team.level == "lay" else f"{part.capitalize()}:"


def last_resort(prep: Prep, drafts: Sequence[Draft]) -> None:
    """On a sheet whose writer gave nothing usable, the side repeats the argument that it last made there."""
    for draft in drafts:
        standing = [] if draft.lines else prep.flow.alive(prep.side, draft.name)
        for move in standing[-1:]:
            again = Move(
                id="",
                act="extend",
                position=draft.name,
                target=move.id,
                signpost="Extend this:",
                text=speakable(move.text, 80),
            )
            draft.lines = [Line(again, Priority.MUST)]
