"""Turns lines into one speech, with a roadmap and signposts, that fits its time."""

from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.speeches import Speech
from debater.core.text import count_words, speakable
from debater.desk.desk import Desk
from debater.desk.lines import Line, Priority, Sheets, is_filed, words_on

_SHORTEST_ANALYTIC = 20


def fitted(desk: Desk, written: Sheets) -> Sheets:
    """The sheets, less what the clock has no room for."""
    sheets = {position: list(lines) for position, lines in written.items()}
    while overrun(desk, sheets) > 0:
        _cut(sheets)
    cut = [
        (line, position) for position in sheets for line in written[position] if line not in sheets[position]
    ]
    # A long line that had to go may have left room for short ones that went before it.
    for line, position in sorted(cut, key=lambda pair: _rank(pair[0])):
        above = (each for each in written[position] if each.move.block and each.move.block == line.move.block)
        if any(each.number < line.number and each not in sheets[position] for each in above):
            continue
        if not line.essential and all(each in written[position] for each in sheets[position]):
            lines = [each for each in written[position] if each in sheets[position] or each is line]
            if overrun(desk, sheets | {position: lines}) <= 0:
                sheets[position] = lines
    return sheets


def overrun(desk: Desk, sheets: Sheets) -> int:
    """By how many words the speech is over its time."""
    return count_words(spoken(desk, sheets, "").text) - desk.words


def _rank(line: Line) -> tuple[Priority, bool]:
    """Higher for a line that is cut sooner. Between equals, a block's line outlasts the writer's."""
    return line.priority, not line.move.block


def _cut(sheets: Sheets) -> None:
    """Remove the line that will be missed least. Every sheet keeps one line for as long as it can."""
    spare = [
        (_rank(line), words_on(lines), place, position)
        for position, lines in sheets.items()
        for place, line in enumerate(lines)
        if not line.essential and line.move.act != "retract" and line.priority is not Priority.FILED
        if len(lines) > 1 or line.move.block
    ]
    if spare:
        *_, place, position = max(spare, key=lambda choice: choice[:3])
        _remove(sheets, position, sheets[position][place])
        return
    analytics = [(line, lines) for lines in sheets.values() for line in lines if not line.card]
    analytics = [(line, lines) for line, lines in analytics if not (line.move.is_plan or line.move.block)]
    longest = max(analytics, key=lambda pair: count_words(pair[0].move.text), default=None)
    unfiled = [p for p, lines in sheets.items() if not any(e.move.is_plan or e.move.block for e in lines)]
    if longest and (words := count_words(longest[0].move.text)) > _SHORTEST_ANALYTIC:
        line, lines = longest
        lines[lines.index(line)] = line.but(text=speakable(line.move.text, words * 3 // 4))
    elif len(sheets) > 1 and unfiled:
        del sheets[unfiled[-1]]
    elif any(map(is_filed, sheets.values())):
        last = [
            ((not line.move.is_plan, not line.essential, _rank(line), words_on(lines), place), position, line)
            for position, lines in sheets.items()
            for place, line in enumerate(lines)
        ]
        _remove(sheets, *max(last, key=lambda choice: choice[0])[1:])
    else:
        ((position, lines),) = sheets.items()
        _remove(sheets, position, max(lines, key=lambda line: (not line.move.is_plan, line.move.words)))


def _remove(sheets: Sheets, position: Position, line: Line) -> None:
    sheets[position] = [each for each in sheets[position] if each is not line]
    if not sheets[position]:
        del sheets[position]


def spoken(desk: Desk, sheets: Sheets, by: str) -> Speech:
    """The lines as a speech by this model, however long it is."""
    moves: list[Move] = []
    for count, (position, lines) in enumerate(sheets.items()):
        lead = "First" if count == 0 else "Last" if count == len(sheets) - 1 else "Next"
        parts: set[str] = set()
        for place, line in enumerate(lines):
            signpost = line.move.signpost
            if position.name not in desk.flow.positions and line.move.part not in parts:
                signpost = signpost or _part_signpost(desk, position, line)
                parts.add(line.move.part)
            if place == 0:
                signpost = f"{lead}, {position.name}. {signpost}".strip()
            id = f"{desk.slot.name}.{len(moves) + 1}"
            moves.append(line.move.model_copy(update={"id": id, "signpost": signpost}))
    names = [position.name for position in sheets]
    has_roadmap = len(names) > 1 and desk.round.speeches
    return Speech(
        slot=desk.slot.name,
        side=desk.side,
        speaker=desk.speaker,
        by=by,
        wpm=desk.round.settings.wpm,
        seconds_allowed=desk.slot.seconds,
        roadmap=f"The order is {', '.join(names[:-1])}, then {names[-1]}." if has_roadmap else "",
        positions=tuple(position for position in sheets if position.name not in desk.flow.positions),
        moves=tuple(moves),
    )


def _part_signpost(desk: Desk, position: Position, line: Line) -> str:
    part = desk.kind(position).part(line.move.part)
    if line.move.block and not (part and part.proposal and ":" not in line.move.text[:20]):
        # A block's parts were only guessed, and it has its own signposts.
        return ""
    if part and part.proposal:
        return f"The {part.name}:"
    return f"{part.name.capitalize()}:" if part and desk.team.level != "lay" else ""
