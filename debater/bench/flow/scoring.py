"""One flow of a round held against another, whose moves may be cut at other places."""

from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher

from debater.core.flow import Flow
from debater.core.frozen import Frozen, Totals
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import plain_words


class FlowScore(Totals):
    """Counts over the moves of a round that answer the opponent."""

    answers: int = 0
    right_sheet: int = 0
    right_target: int = 0
    """On the right sheet, and aimed first at an argument that the round's own move answers."""
    arrows: int = 0
    """From an answer to each argument that it answers, in the round's own flow."""
    arrows_drawn: int = 0
    arrows_right: int = 0


class Placement(Frozen):
    """Where one flow has an answer."""

    words: str
    sheet: str
    answers: tuple[str, ...]
    """The words of the moves that it answers, the main one first."""


class Disagreement(Frozen):
    """An answer that the two flows place differently. Either may be the better."""

    move: str
    about: str
    own: Placement
    flowed: Placement | None


@dataclass(frozen=True)
class _Matching:
    """Moves and sheets matched by the words that they share."""

    flowed_move: dict[str, str]
    own_move: dict[str, str]
    own_sheet: dict[str, str]


def scored(own: Round, flowed: Round) -> tuple[FlowScore, list[Disagreement]]:
    """How far `flowed` agrees with the round's own arrows. A speech that a person gave has none to trust."""
    match, flow = _matched(own, flowed), own.flow
    total, disagreements = FlowScore(), []
    for move in (move for speech in own.speeches if speech.verbatim is None for move in speech.moves):
        wanted = {flow.first_form(each).id for each in _answered(move, flow)}
        if not wanted:
            continue
        other = flowed.flow.moves.get(match.flowed_move.get(move.id, ""))
        aimed = [match.own_move.get(each.id, "") for each in _answered(other, flowed.flow)] if other else []
        drawn = [flow.first_form(flow.moves[id]).id if id else "" for id in aimed]
        is_on_sheet = other is not None and match.own_sheet.get(other.position) == move.position
        is_right = is_on_sheet and bool(drawn) and drawn[0] in wanted
        total += FlowScore(
            answers=1,
            right_sheet=is_on_sheet,
            right_target=is_right,
            arrows=len(wanted),
            arrows_drawn=len(set(drawn)),
            arrows_right=len(wanted.intersection(drawn)),
        )
        if not is_right:
            disagreements.append(
                Disagreement(
                    move=move.id,
                    about="target" if is_on_sheet else "sheet",
                    own=_reading(move, flow),
                    flowed=_reading(other, flowed.flow) if other else None,
                )
            )
    return total, disagreements


def _answered(move: Move, flow: Flow) -> list[Move]:
    pointed = (flow.moves[id] for id in move.targets)
    return [each for each in pointed if flow.side_of(each) is not flow.side_of(move)]


def _reading(move: Move, flow: Flow) -> Placement:
    answers = tuple(f"{each.slot}: {each.spoken}" for each in _answered(move, flow))
    return Placement(words=move.spoken, sheet=move.position, answers=answers)


def _matched(own: Round, flowed: Round) -> _Matching:
    moves: Counter[tuple[str, str]] = Counter()
    sheets: Counter[tuple[str, str]] = Counter()
    for ours, theirs in zip(own.speeches, flowed.speeches, strict=True):
        (words, holders), (other_words, other_holders) = _words(ours), _words(theirs)
        for at, other_at, size in SequenceMatcher(None, words, other_words, False).get_matching_blocks():
            for one, other in zip(holders[at : at + size], other_holders[other_at:], strict=False):
                moves[one.id, other.id] += 1
                sheets[one.position, other.position] += 1
    match = _Matching({}, {}, {})
    for (id, other_id), _ in moves.most_common():
        match.flowed_move.setdefault(id, other_id)
        match.own_move.setdefault(other_id, id)
    # One to one, so that neither running sheets together nor splitting one is right.
    for (name, other_name), _ in sheets.most_common():
        if name not in match.own_sheet.values():
            match.own_sheet.setdefault(other_name, name)
    return match


def _words(speech: Speech) -> tuple[list[str], list[Move]]:
    pairs = [(word, move) for move in speech.moves for word in plain_words(move.spoken)]
    return [word for word, _ in pairs], [move for _, move in pairs]
