"""What a speech must cover and may not do, whatever its strategist chose."""

from collections.abc import Sequence
from dataclasses import replace

from debater.checks.audit.audited import argued_sheets
from debater.core.positions import Position
from debater.core.strategy import is_off_case, offence_on, one_route
from debater.core.text import one_line
from debater.players.drafts import Assignment
from debater.players.prep import Prep

MOST_NEW = 7
_KICK_WORDS = 8
_LEAST_SHARE = 0.04
_FILLED = 0.98


def open_kinds(prep: Prep) -> list[str]:
    """The kinds of position that this speech may introduce."""
    required = {kind for kind, _ in required_positions(prep)}
    allowed = [
        kind for kind in prep.slot.opens if kind in prep.kinds and (kind == "case" or not prep.bars(kind))
    ]
    if prep.team.level == "lay":
        return [k for k in allowed if k in required or not (prep.kinds[k].procedural or k == "kritik")]
    return allowed


def required_positions(prep: Prep) -> list[tuple[str, str]]:
    """The kind and subject of each position that the user requires of this speech."""
    found = []
    for wanted in prep.team.require:
        name, _, subject = wanted.partition(":")
        if (kind := prep.kind_called(name)) and kind in prep.slot.opens and kind != "case":
            found.append((kind, subject.strip()))
    return found


def open_sheets(prep: Prep) -> list[str]:
    """The positions on the flow that this speech may speak to."""
    flow = prep.flow
    if not prep.slot.answers:
        return []
    live = [name for name in flow.positions if not flow.is_kicked(name) or offence_on(flow, name, prep.kinds)]
    previous = prep.round.speeches[-1:]
    taken = {move.position for speech in previous if speech.side is prep.side for move in speech.moves}
    return [name for name in live if name not in taken] or live


def owed_sheets(prep: Prep) -> list[str]:
    """The sheets that this speech cannot leave alone."""
    flow = prep.flow
    owed = []
    for name in open_sheets(prep):
        position = flow.positions[name]
        if position.side is prep.side:
            first_defence = not any(move.act == "extend" for move in flow.moves_by(prep.side))
            attacked = position.kind == "case" and bool(flow.relevant(prep.side, name))
            on_case = position.kind in {"case", "advantage"}
            needed = on_case and (attacked or (first_defence and prep.slot.task == "cover"))
        else:
            contested = is_off_case(position, prep.kinds) or position.kind == "contention"
            needed = contested and not flow.is_kicked(name)
        if needed:
            owed.append(name)
    return owed


def within_limits(
    prep: Prep, chosen: Sequence[Assignment], standard: Sequence[Assignment]
) -> list[Assignment]:
    """The strategist's choices made legal, filled out from the standard ones, and given their words."""
    new = _new_positions(prep, [each for each in chosen if each.new], [each for each in standard if each.new])
    old = _old_sheets(
        prep, [each for each in chosen if not each.new], [each for each in standard if not each.new]
    )
    return _timed(prep, [*new, *_with_card_limit(prep, old)])


def _new_positions(prep: Prep, chosen: list[Assignment], standard: list[Assignment]) -> list[Assignment]:
    kinds = open_kinds(prep)

    def allowed(each: Assignment) -> bool:
        position = each.position
        return position.kind == "case" or (
            position.kind in kinds and not prep.bars(position.kind, position.name)
        )

    kept = [each for each in chosen if allowed(each)]
    if all(each.position.kind == "case" for each in kept):
        kept += [each for each in standard if allowed(each) and each.position.kind != "case"]
    spare = [each.position.kind for each in kept]
    required = []
    for kind, subject in required_positions(prep):
        if kind in spare:
            spare.remove(kind)
        else:
            position = Position(
                name=f"{subject.title()} {prep.kinds[kind].title}".strip(), kind=kind, side=prep.side
            )
            required.append(
                Assignment(position, new=True, orders=subject, words=kept[-1].words if kept else 100)
            )
    names = set(prep.flow.positions)
    unique = []
    for each in [*kept[: max(1, MOST_NEW - len(required))], *required]:
        name = wanted = one_line(each.position.name) or prep.kind(each.position).title
        count = 1
        while name in names:
            count += 1
            name = f"{wanted} {count}"
        names.add(name)
        unique.append(replace(each, position=each.position.but(name=name)))
    return unique


def _old_sheets(prep: Prep, chosen: list[Assignment], standard: list[Assignment]) -> list[Assignment]:
    flow, offered = prep.flow, open_sheets(prep)
    sheets: dict[str, Assignment] = {}
    for each in chosen:
        if each.position.name in offered:
            ours = each.position.side is prep.side and each.position.kind != "case"
            vetoed = ours and prep.bars(each.position.kind, each.position.name)
            sheets.setdefault(each.position.name, replace(each, kick=ours and (each.kick or vetoed)))
    defaults = {each.position.name: each for each in standard if not each.new}
    if all(each.kick for each in sheets.values()):
        sheets |= {name: each for name, each in defaults.items() if name not in sheets} or defaults
    usual = sum(each.words for each in sheets.values()) // max(len(sheets), 1) or 100
    for name in owed_sheets(prep):
        sheets.setdefault(name, replace(defaults.get(name) or Assignment(flow.positions[name]), words=usual))
    offence = [
        name
        for name in offered
        if flow.positions[name].side is prep.side and flow.positions[name].kind != "case"
    ]
    if prep.slot.task == "cover" and not any(name in sheets and not sheets[name].kick for name in offence):
        sheets |= {
            name: replace(defaults[name], words=usual) for name in [n for n in offence if n in defaults][:1]
        }
    if prep.slot.task == "collapse":
        sheets = _collapsed(prep, sheets)
    if _partner_follows(prep):
        if len(offered) > 1 and len(sheets) == len(offered):
            del sheets[next((name for name in reversed(sheets) if not sheets[name].kick), offered[-1])]
        return list(sheets.values())
    return [*_kicks(prep, offered, sheets, usual), *sheets.values()]


def _collapsed(prep: Prep, sheets: dict[str, Assignment]) -> dict[str, Assignment]:
    going_for = sorted((each for each in sheets.values() if not each.kick), key=lambda each: -each.words)
    ours = [each.position for each in going_for if each.position.side is prep.side]
    route = one_route(ours, prep.kinds)
    procedural = any(prep.kind(position).procedural for position in route)
    owed = owed_sheets(prep)
    kept = {}
    for name, each in sheets.items():
        if each.kick or each.position in route or name in owed:
            kept[name] = each
        elif each.position in ours and each.position.kind != "case":
            # Its orders and its time are still needed for any turn on it.
            kept[name] = replace(each, kick=True)
        elif each.position not in ours and not procedural:
            kept[name] = each
    return kept


def _kicks(prep: Prep, offered: list[str], sheets: dict[str, Assignment], words: int) -> list[Assignment]:
    """Positions left out are kicked aloud if they are off-case, or have a turn to take out."""
    partner = [speech for speech in prep.round.speeches[-1:] if speech.side is prep.side]
    taken = {name for speech in partner for name in argued_sheets(speech)}
    left = (prep.flow.positions[name] for name in offered if name not in sheets and name not in taken)
    return [
        Assignment(position, kick=True, words=words // 4)
        for position in left
        if position.side is prep.side
        and position.kind != "case"
        and not prep.flow.is_kicked(position.name)
        and (is_off_case(position, prep.kinds) or offence_on(prep.flow, position.name, prep.kinds))
    ]


def _partner_follows(prep: Prep) -> bool:
    turn = prep.round.format.chances[prep.flow.chance_of(prep.slot.name)]
    return turn[-1] != prep.slot


def _with_card_limit(prep: Prep, sheets: list[Assignment]) -> list[Assignment]:
    """Each sheet's first search is granted before any sheet's second."""
    wanted = sorted(
        (rank, place)
        for place, each in enumerate(sheets)
        if not each.kick
        for rank in range(len(each.searches))
    )
    granted = [place for _, place in wanted[: prep.slot.cards]]
    return [
        replace(each, searches=each.searches[: granted.count(place)]) for place, each in enumerate(sheets)
    ]


def needs_writing(prep: Prep, assignment: Assignment) -> bool:
    """False for a kick with no turn to take out, which is one fixed sentence."""
    return not assignment.kick or bool(offence_on(prep.flow, assignment.position.name, prep.kinds))


def _timed(prep: Prep, sheets: list[Assignment]) -> list[Assignment]:
    asked = {
        each.position.name: min(max(each.words, 1), prep.words)
        for each in sheets
        if needs_writing(prep, each)
    }
    floor = _LEAST_SHARE * sum(asked.values())
    shares = {name: max(words, floor) for name, words in asked.items()}
    spare = prep.words * _FILLED - _KICK_WORDS * len(sheets)
    return [
        replace(
            each,
            words=max(
                _KICK_WORDS, int(spare * shares.get(each.position.name, 0) / (sum(shares.values()) or 1))
            ),
        )
        for each in sheets
    ]
