"""Checks of how a speech spends its time and what it leaves unanswered."""

from collections.abc import Iterator
from itertools import combinations

from debater.checks.audit.audited import FULL, Audited, argued_sheets
from debater.checks.audit.repeats import Repeats
from debater.checks.audit.wording import TurnWords
from debater.core.marks import Mark
from debater.core.moves import WEIGHING, Move
from debater.core.positions import PositionKind, kind_of
from debater.core.strategy import is_off_case, offence_on
from debater.core.text import count_words
from debater.render.labels import UNTIMED_SECONDS, clock

_SLOWEST, _FASTEST = 140, 320
"""Words a minute: a little under the pace for a lay judge, and the top pace on the circuit."""
_ECHO = 2.0
"""An `echo` of this much is an answer that lacks its arrow."""
_FAINT_ECHO = 1.2
"""Where the arrows are a guess, even this much may be an answer."""
_GONE_FOR = 0.15
"""A person who spends less of a turn on a sheet may only be kicking it, or be flowed on the wrong one."""


def time_used(it: Audited) -> Iterator[Mark]:
    speech = it.speech
    if speech.seconds_allowed >= UNTIMED_SECONDS:
        return
    if it.is_timed:
        is_over, is_under = (
            speech.seconds > speech.seconds_allowed,
            speech.seconds < FULL * speech.seconds_allowed,
        )
        message = f"It takes {clock(speech.seconds)} of its {clock(speech.seconds_allowed)}."
    else:
        words = count_words(speech.text)
        pace = words * 60 / max(speech.seconds_allowed, 1)
        is_over, is_under = pace > max(_FASTEST, speech.wpm), it.is_whole and pace < FULL * _SLOWEST
        message = f"Its {words:,} words in {speech.seconds_allowed} seconds are {pace:.0f} a minute."
    if is_over or is_under:
        yield it.mark("overtime" if is_over else "undertime", message)


def unanswered_positions(it: Audited) -> Iterator[Mark]:
    """The opponent's off-case positions that a whole turn ignores. The neg may leave an advantage alone."""
    if not (it.slot.answers and it.ends_turn and it.shows_silence):
        return
    touched = {move.position for speech in it.turn for move in speech.moves}
    start = it.round.before(it.turn[0].slot)
    last = Audited(start, start.speeches[-1], it.kinds) if start.speeches else it
    for name, position in it.before.positions.items():
        theirs = position.side is not it.speech.side and is_off_case(position, it.kinds)
        if not theirs or name in touched or it.before.is_kicked(name):
            continue
        alive = it.before.alive(position.side, name)
        if last.is_guessed and (last.words.kicks(name) or not last.words.length_on(name)):
            continue
        if any(map(it.is_an_argument, it.before.sheet(name))) and not _speaks_of(it, name, alive):
            yield it.mark("unanswered position", f"It never answers {name}.", alive)


def drops(it: Audited) -> Iterator[Mark]:
    """Answers from the opponent's last turn that go unanswered, on sheets that the speech fights for."""
    if not (it.slot.answers and it.shows_silence):
        return
    flow, side = it.after, it.speech.side
    earlier = {sheet for speech in it.partners for sheet in argued_sheets(speech)}
    missed: dict[str, list[Move]] = {
        sheet: []
        for sheet in argued_sheets(it.speech)
        if sheet not in earlier and sheet in flow.positions and not flow.is_kicked(sheet)
    }
    answered = {
        first.id
        for speech in it.turn
        for move in speech.moves
        if move.act in {"argue", "why", "extend"}
        for target in move.targets
        if target in flow.moves
        for first in flow.carried_by(flow.moves[target])
    }
    for move in flow.relevant(side):
        first = flow.first_form(move)
        if move.position in missed and first.target and move.part != WEIGHING and first.id not in answered:
            missed[move.position].append(move)
    for sheet, moves in missed.items():
        if moves and not it.is_draft:
            moves = [move for move in moves if it.is_an_argument(move)]
            is_covered = it.words.groups(sheet) or (it.is_guessed and it.words.kicks(sheet))
            moves = [] if is_covered else [move for move in moves if not _is_taken_up(it, move)]
        if moves:
            ids = ", ".join(move.id for move in moves)
            yield it.mark("dropped", f"It does not answer {ids} on {sheet}.", moves)


def _is_taken_up(it: Audited, move: Move) -> bool:
    return it.words.names(move) or it.words.echo(move) >= (_FAINT_ECHO if it.is_guessed else _ECHO)


def _speaks_of(it: Audited, sheet: str, moves: list[Move]) -> bool:
    """Whether a person's words may deal with a sheet on which the flow shows nothing of theirs."""
    if not it.is_guessed:
        return False
    taken_up = sum(it.words.names(move) or it.words.echo(move) >= _ECHO for move in moves)
    return it.words.names_sheet(sheet) or 2 * taken_up > len(moves)


def block_overlap(it: Audited) -> Iterator[Mark]:
    partners = [move for speech in it.partners for move in speech.moves]
    if not partners:
        return
    flow, said = it.after, Repeats()
    places = {move.id: place for place, move in enumerate(partners)}
    extended = {flow.first_form(move).id: move for move in reversed(partners)}
    answered = {move.target: move for move in reversed(partners) if move.act == "argue" and move.target}
    for move in partners:
        said.add(move.text, move)
    for move in it.speech.moves:
        others = [said.holder_of(move.text)]
        if not it.is_guessed:
            others.append(extended.get(flow.first_form(move).id) if move.act == "extend" else None)
            others.append(answered.get(move.target or "") if move.act == "argue" else None)
        if other := min(filter(None, others), key=lambda each: places[each.id], default=None):
            yield it.mark("block overlap", f"{move.id} goes over the ground of {other.id}.", [move, other])


def collapse(it: Audited) -> Iterator[Mark]:
    if it.slot.task != "collapse":
        return
    flow = it.after
    sheets = [name for name in argued_sheets(it.speech) if name in flow.positions]
    if it.is_guessed:
        total = sum(move.words for move in it.speech.moves)
        sheets = [name for name in sheets if _is_gone_for(it.words, name, total)]
    own = [flow.positions[name] for name in sheets if flow.positions[name].side is it.speech.side]
    kept = [each for each in own if is_off_case(each, it.kinds) and not flow.is_kicked(each.name)]
    if not all(
        _go_together(it.kinds[one.kind], it.kinds[other.kind]) for one, other in combinations(kept, 2)
    ):
        names = ", ".join(position.name for position in kept)
        yield it.mark("no collapse", f"It goes for more than one way to win: {names}.")


def _is_gone_for(words: TurnWords, sheet: str, total: int) -> bool:
    return words.length_on(sheet) >= _GONE_FOR * total and not words.kicks(sheet)


def _go_together(one: PositionKind, other: PositionKind) -> bool:
    """Two reasons to prefer the same world are one way to win, as a counterplan's net benefits are."""
    if one.name == other.name:
        return not (one.advocacy or one.procedural)
    return other.name in one.goes_with or one.name in other.goes_with


def unkicked_turns(it: Audited) -> Iterator[Mark]:
    """Positions that a turn lets go while the opponent's offence on them still stands."""
    if not (it.ends_turn and it.shows_silence):
        return
    start = it.round.before(it.turn[0].slot).flow
    for name, position in start.positions.items():
        if position.side is not it.speech.side or not it.after.is_kicked(name) or start.is_kicked(name):
            continue
        kind = kind_of(position, it.kinds)
        turns = [t for t in offence_on(start, name, it.kinds) if it.is_plainly(start.first_form(t), kind)]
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
        if turns and not dealt_with and not _speaks_of(it, name, turns):
            yield it.mark("unkicked turn", f"It lets {name} go without taking out the turn on it.", turns)
