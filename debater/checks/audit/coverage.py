"""Checks of how a speech spends its time and what it leaves unanswered."""

from collections.abc import Iterator

from debater.checks.audit.audited import Audited, argued_sheets
from debater.core.duplicates import overlap
from debater.core.marks import Mark
from debater.core.moves import WEIGHING
from debater.core.strategy import is_off_case, offence_on, one_route

FULL = 0.85
"""The share of its time that a speech should use."""


def time_used(it: Audited) -> Iterator[Mark]:
    speech = it.speech
    message = f"It takes {speech.seconds:.0f} of its {speech.seconds_allowed} seconds."
    if speech.seconds > speech.seconds_allowed:
        yield it.mark("overtime", message)
    elif speech.seconds < FULL * speech.seconds_allowed:
        yield it.mark("undertime", message)


def unanswered_positions(it: Audited) -> Iterator[Mark]:
    """The opponent's off-case positions that a whole turn ignores. The neg may leave an advantage alone."""
    if not (it.slot.answers and it.ends_turn and it.is_flowed):
        return
    touched = {move.position for speech in it.turn for move in speech.moves}
    for name, position in it.before.positions.items():
        theirs = position.side is not it.speech.side and is_off_case(position, it.kinds)
        if theirs and name not in touched and not it.before.is_kicked(name):
            yield it.mark(
                "unanswered position", f"It never answers {name}.", it.before.alive(position.side, name)
            )


def drops(it: Audited) -> Iterator[Mark]:
    """Answers from the opponent's last turn that go unanswered, on sheets that the speech fights for."""
    if not (it.slot.answers and it.is_flowed):
        return
    flow, side = it.after, it.speech.side
    chance = flow.chance_of(it.speech.slot)
    earlier = {sheet for speech in it.turn[: it.turn.index(it.speech)] for sheet in argued_sheets(speech)}
    for sheet in argued_sheets(it.speech):
        if sheet in earlier or sheet not in flow.positions or flow.is_kicked(sheet):
            continue
        missed = [
            move
            for move in flow.relevant(side, sheet)
            if flow.first_form(move).target
            and move.part != WEIGHING
            and not any(flow.chance_of(answer.slot) == chance for answer in flow.answers_to(move))
        ]
        if missed:
            ids = ", ".join(move.id for move in missed)
            yield it.mark("dropped", f"It does not answer {ids} on {sheet}.", missed)


def block_overlap(it: Audited) -> Iterator[Mark]:
    flow = it.after
    partners = [move for speech in it.turn[: it.turn.index(it.speech)] for move in speech.moves]
    for move in it.speech.moves:
        for other in partners:
            extended_twice = move.act == "extend" and flow.first_form(move) is flow.first_form(other)
            answered_twice = move.act == other.act == "argue" and move.target and move.target == other.target
            if extended_twice or answered_twice or overlap(move.text, other.text) >= 0.5:
                yield it.mark(
                    "block overlap", f"{move.id} goes over the ground of {other.id}.", [move, other]
                )
                break


def collapse(it: Audited) -> Iterator[Mark]:
    if it.slot.task != "collapse":
        return
    flow = it.after
    sheets = [name for name in argued_sheets(it.speech) if name in flow.positions]
    kept = [flow.positions[name] for name in sheets if not flow.is_kicked(name)]
    off_case = [each for each in kept if each.side is it.speech.side and is_off_case(each, it.kinds)]
    if one_route(off_case, it.kinds) != off_case:
        names = ", ".join(position.name for position in off_case)
        yield it.mark("no collapse", f"It goes for more than one way to win: {names}.")


def unkicked_turns(it: Audited) -> Iterator[Mark]:
    """Positions that a turn lets go while the opponent's offence on them still stands."""
    if not (it.ends_turn and it.is_flowed):
        return
    start = it.round.before(it.turn[0].slot).flow
    for name, position in start.positions.items():
        if position.side is not it.speech.side or start.is_kicked(name) or not it.after.is_kicked(name):
            continue
        turns = offence_on(start, name, it.kinds)
        turn_ids = {start.first_form(turn).id for turn in turns}
        dealt_with = any(
            move.act != "retract"
            and any(
                (start.first_form(start.moves[target]).id in turn_ids) != (move.act == "concede")
                for target in move.targets
                if target in start.moves
            )
            for speech in it.turn
            for move in speech.moves
            if move.position == name
        )
        if turns and not dealt_with:
            yield it.mark("unkicked turn", f"It lets {name} go without taking out the turn on it.", turns)
