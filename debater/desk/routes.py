"""Which sheets a speech may take: whole shells, a block that splits, one way to win, and kicks said aloud."""

from dataclasses import replace

from debater.checks.audit.audited import argued_sheets
from debater.core.moves import SURRENDERS, Move
from debater.core.positions import Position
from debater.core.strategy import offence_on, one_route
from debater.desk import duties
from debater.desk.desk import Desk
from debater.desk.lines import Line, Priority, Sheets, is_filed, words_on

MOST_NEW = 7


def allowed_sheets(desk: Desk, sheets: Sheets) -> tuple[Sheets, list[str]]:
    """The sheets that this speech may open or speak to, and a fault for each of the others."""
    kinds, offered = duties.open_kinds(desk), duties.open_sheets(desk)
    allowed: Sheets = {}
    faults = []
    filed = [position for position, lines in sheets.items() if is_filed(lines)]
    for position, lines in sheets.items():
        name, opened = position.name, sum(each.name not in desk.flow.positions for each in {*allowed, *filed})
        if name in desk.flow.positions:
            why = "" if name in offered else "it is over, or our partner has taken it"
        elif position in filed:
            why = ""
        elif position.kind not in kinds:
            why = f"this speech may open only: {', '.join(kinds) or 'nothing'}"
        elif desk.kind(position).holds_plan:
            why = ""
        elif desk.is_kept_to_files:
            why = "we keep to the shells in our files"
        elif desk.bars(position.kind, name):
            why = "our human coach has ruled it out"
        else:
            why = f"a speech opens at most {MOST_NEW} positions" if opened >= MOST_NEW else ""
        if why:
            faults.append(f'"{name}" will not be read: {why}.')
        else:
            allowed[position] = lines
    return allowed, faults


def whole_shells(desk: Desk, sheets: Sheets) -> tuple[Sheets, list[str]]:
    """The sheets without new positions that lack a step, or a card for a step that needs one.

    If that would leave the side nothing to argue for, two positions may stand on analysis.
    """
    opened = [p for p in sheets if p.name not in desk.flow.positions]
    gaps = {position: _gaps(desk, position, sheets[position]) for position in opened}
    filed = [p for p in opened if is_filed(sheets[p]) and not desk.kind(p).holds_plan]
    optional = [p for p in opened if not desk.kind(p).holds_plan and p not in filed]
    faults = [
        f'"{position.name}" has no {" or ".join(missing)}. '
        + ("Add it." if position not in optional else "Add it, or the position will not be read.")
        for position, (absent, uncarded) in gaps.items()
        if (missing := [*absent, *(f"card for its {part}" for part in uncarded)])
    ]
    sound = [position for position in optional if not any(gaps[position])]
    whole = [position for position in optional if not gaps[position][0]]
    required = {kind for kind, _ in duties.required_positions(desk)} - {position.kind for position in sound}
    sound += [position for position in whole if position.kind in required]
    kept = sound or (
        []
        if desk.slot.answers or filed
        else whole[:2] or [position for position in optional if sheets[position]][:1]
    )
    return {
        position: _with_essentials(desk, position, lines)
        if position in opened and not is_filed(lines)
        else lines
        for position, lines in sheets.items()
        if lines and (position in kept or position not in optional)
    }, faults


def _gaps(desk: Desk, position: Position, lines: list[Line]) -> tuple[list[str], list[str]]:
    """The essential parts that a shell lacks, and those that it has with no card, where one is needed."""
    kind = desk.kind(position)
    said, carded = {line.move.part for line in lines}, {line.move.part for line in lines if line.card}
    parts = [part for part in kind.parts if part.essential]
    if is_filed(lines):
        # A shell is read as written. Only a library's, which has cards alone, can lack its text.
        return [part.name for part in parts if part.proposal and part.name not in said], []
    return (
        [part.name for part in parts if part.name not in said],
        [p.name for p in parts if duties.needs_card(desk, kind, p) and p.name in said - carded],
    )


def _with_essentials(desk: Desk, position: Position, lines: list[Line]) -> list[Line]:
    """The lines, with the one that each essential part rests on safe from the clock."""
    best = sorted(lines, key=lambda line: (not line.card, line.priority))
    rested_on = [
        next((line for line in best if line.move.part == part.name), None)
        for part in desk.kind(position).parts
        if part.essential or part.card == "needed"
    ]
    needed = {part.name for part in desk.kind(position).parts if part.essential}
    return [
        replace(line, priority=Priority.MUST, essential=line.move.part in needed)
        if line in rested_on
        else line
        for line in lines
    ]


def coherent(desk: Desk, sheets: Sheets) -> tuple[Sheets, list[str]]:
    """The sheets once the block is split, a collapse has one route, and every kick is said."""
    sheets, faults = dict(sheets), []
    offered = [desk.flow.positions[name] for name in duties.open_sheets(desk)]
    going_for = [p for p in sheets if p in offered and _goes_for(desk, p, sheets[p])]
    kicked = [position for position in going_for if duties.is_vetoed(desk, position.name)]
    faults += [f'Our human coach has vetoed "{position.name}". Kick it.' for position in kicked]
    if desk.slot.task == "collapse":
        ours = [p for p in going_for if p.side is desk.side and p not in kicked]
        route = one_route(sorted(ours, key=lambda position: -words_on(sheets[position])), desk.kinds)
        alone = any(desk.kind(position).procedural for position in route)
        extra = [p for p in going_for if p not in [*route, *kicked] and (p in ours or alone)]
        for position in (each for each in extra if each.name not in duties.owed_sheets(desk)):
            faults.append(f'"{position.name}" is a second way to win, beside "{route[0].name}". Choose one.')
            if position in ours and not desk.kind(position).holds_plan:
                kicked.append(position)
            else:
                del sheets[position]
    if duties.partner_follows(desk):
        if len(offered) > 1 and all(position in sheets for position in offered):
            left = next((p for p in reversed(sheets) if p in going_for), offered[-1])
            faults.append(
                f'Nothing is left for our partner, so "{left.name}" will go to them. Leave a share.'
            )
            del sheets[left]
    else:
        sheets = {position: [] for position in _let_go(desk, offered, sheets)} | sheets
    for position, lines in sheets.items():
        if position in kicked or not lines or any(line.move.act == "retract" for line in lines):
            sheets[position] = _kick(desk, position, lines, faults)
    return sheets, faults


def _goes_for(desk: Desk, position: Position, lines: list[Line]) -> bool:
    acts = {line.move.act for line in lines}
    return "retract" not in acts and bool(acts - SURRENDERS) and not desk.flow.is_kicked(position.name)


def _let_go(desk: Desk, offered: list[Position], sheets: Sheets) -> list[Position]:
    """Our positions that the speech leaves out, and that the judge must be told are gone."""
    partner = [speech for speech in desk.round.speeches[-1:] if speech.side is desk.side]
    taken = {name for speech in partner for name in argued_sheets(speech)}
    return [
        position
        for position in offered
        if position.side is desk.side
        and position not in sheets
        and position.name not in taken
        and not desk.kind(position).holds_plan
        and not desk.flow.is_kicked(position.name)
        and (desk.kind(position).off_case or offence_on(desk.flow, position.name, desk.kinds))
    ]


def kick_line(desk: Desk, position: Position, text: str = "We are not going for it.") -> Line:
    """The sentence that lets one of this side's positions go."""
    first = next(move for move in desk.flow.sheet(position.name) if desk.flow.side_of(move) is desk.side)
    return Line(Move(id="", act="retract", position=position.name, target=first.id, text=text), Priority.MUST)


def _kick(desk: Desk, position: Position, lines: list[Line], faults: list[str]) -> list[Line]:
    """A kick, then whatever takes out the turns. Conceding a turn or extending the position would undo it."""
    flow = desk.flow
    turns = {flow.first_form(turn).id for turn in offence_on(flow, position.name, desk.kinds)}
    said = next((line for line in lines if line.move.act == "retract"), kick_line(desk, position))
    kept = [said]
    for line in lines:
        move = line.move
        granted = {flow.first_form(flow.moves[id]).id for id in move.targets if move.act == "concede"}
        if granted & turns:
            faults.append(f"Line {line.number} concedes a turn. Concede only the defence that takes it out.")
        elif move.act == "concede" or ((said in lines or turns) and (move.act == "argue" or move.also)):
            kept.append(line)
    return kept


def uncovered(desk: Desk, sheets: Sheets) -> tuple[list[str], list[tuple[str, str]]]:
    """The owed sheets that the speech leaves alone, and the required positions that it does not open."""
    names = {position.name for position in sheets}
    opened = {
        p: [line.move for line in lines] for p, lines in sheets.items() if p.name not in desk.flow.positions
    }
    # A side that keeps to its files cannot write what they lack. The round reports it.
    lacking = [] if desk.is_kept_to_files else desk.names.lacking(duties.required_positions(desk), opened)
    return [name for name in duties.owed_sheets(desk) if name not in names], lacking
