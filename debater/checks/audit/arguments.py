"""Checks of what a speech argues."""

import re
from collections.abc import Iterator
from functools import lru_cache

from debater.checks.audit.audited import Audited
from debater.core.marks import Mark
from debater.core.moves import SURRENDERS, WEIGHING, Move
from debater.core.positions import kind_of
from debater.core.stems import stems
from debater.core.strategy import double_turns, is_new
from debater.core.text import count_words

_WARRANT_WORDS = 10
_QUESTION_WORDS = 40
_WEIGHS = re.compile(r"outweigh|\bweigh|magnitude|probabilit|time ?frame|comes? first|even if", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|[a-z]+n['’]t)\b", re.IGNORECASE)
_AUXILIARY = re.compile(r"\b(?:will|would|can|do|does|did)\b", re.IGNORECASE)
_CONDO_BAD = re.compile(
    r"\bcondo(?:itionality)? (?:is )?bad|\bconditionality (?:is )?(?:bad|unfair|a voter)", re.I
)


def new_arguments(it: Audited) -> Iterator[Mark]:
    if it.slot.new_arguments or not it.is_flowed:
        return
    for move in it.speech.moves:
        if is_new(it.before, it.speech.side, move):
            why = "extends what its side's last turn let go" if move.act == "extend" else "is first made here"
            yield it.mark("new argument", f"{move.id} {why}.", [move])


def double_turn(it: Audited) -> Iterator[Mark]:
    said = [move for move in it.before.alive(it.speech.side) if not it.after.is_retracted(move)]
    for move in it.speech.moves:
        for other in said:
            if other.position == move.position and double_turns(
                it.after.positions[move.position], move.attack, [it.after.first_form(other).attack], it.kinds
            ):
                kind = kind_of(it.after.positions[move.position], it.kinds)
                attacks = {move.attack, it.after.first_form(other).attack}
                turned = " and ".join(each.part or each.name for each in kind.answers if each.name in attacks)
                message = f"{other.id} and {move.id} turn both {turned}, which helps the opponent."
                yield it.mark("double turn", message, [other, move])
                return
        said.append(move)


def contradictions(it: Audited) -> Iterator[Mark]:
    flow, side = it.after, it.speech.side
    said = [
        move
        for move in it.before.moves_by(side)
        if move.act not in SURRENDERS and not flow.is_retracted(move)
    ]
    conditional = any(
        each.side is side and kind_of(each, it.kinds).advocacy for each in flow.positions.values()
    )
    only_by = {each.name: each.only_by for kind in it.kinds.values() for each in kind.answers if each.only_by}
    for move in it.speech.moves:
        if move.act in SURRENDERS:
            continue
        answer = kind_of(flow.positions[move.position], it.kinds).answer(move.attack)
        if (answer.only_by if answer else only_by.get(move.attack)) is side.opponent:
            yield it.mark(
                "contradiction",
                f"{move.id} is a {move.attack}, which only the {side.opponent} may make.",
                [move],
            )
        elif conditional and move.act == "argue" and not move.target and _CONDO_BAD.search(move.text):
            yield it.mark(
                "contradiction", f"{move.id} attacks conditionality, which its own side uses.", [move]
            )
        elif move.act == "extend" and it.before.is_retracted(flow.first_form(move)):
            yield it.mark("contradiction", f"{move.id} extends what its side has withdrawn.", [move])
        elif other := next((other for other in said if _denies(move, other)), None):
            yield it.mark("contradiction", f"{move.id} denies its own side's {other.id}.", [move, other])
        said.append(move)


def _denies(one: Move, other: Move) -> bool:
    """Whether two moves say nearly the same words, one of them negated."""
    (negated, first), (also_negated, second) = _claim(one.text), _claim(other.text)
    return negated != also_negated and len(first & second) >= max(3, 0.8 * len(first | second))


@lru_cache(maxsize=1024)
def _claim(text: str) -> tuple[bool, frozenset[str]]:
    return bool(_NEGATION.search(text)), stems(_AUXILIARY.sub("", _NEGATION.sub("", text)))


def bare_extensions(it: Audited) -> Iterator[Mark]:
    for move in it.speech.moves:
        if move.act == "extend" and not move.cards and count_words(move.text) < _WARRANT_WORDS:
            yield it.mark("bare extension", f"{move.id} extends an argument without its warrant.", [move])


def weighing(it: Audited) -> Iterator[Mark]:
    weighs = any(move.part == WEIGHING for move in it.speech.moves) or _WEIGHS.search(it.speech.text)
    if not it.slot.new_arguments and not weighs:
        yield it.mark("no weighing", "It never compares its impacts with the opponent's.")


def broken_shells(it: Audited) -> Iterator[Mark]:
    for position in it.speech.positions:
        parts = {move.part for move in it.speech.moves if move.position == position.name} - {""}
        wanted = it.kinds[position.kind].parts if parts and position.kind in it.kinds else ()
        if missing := [part.name for part in wanted if part.essential and part.name not in parts]:
            yield it.mark(
                "broken shell", f"{position.name} has no {' or '.join(missing)}.", position=position.name
            )


def long_questions(it: Audited) -> Iterator[Mark]:
    cx = it.round.cross_examination(it.speech.slot)
    for name, exchange in cx.by_id.items() if cx else ():
        if cx and (words := count_words(exchange.question)) > _QUESTION_WORDS:
            side = it.round.format.speakers.get(exchange.asker or cx.asker, it.speech.side.opponent)
            yield it.mark("long question", f"{name} is a question of {words} words.").but(side=side)
