"""Checks of what a speech argues."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from debater.checks.audit.audited import Audited
from debater.core.marks import Mark
from debater.core.moves import SURRENDERS, WEIGHING, Move
from debater.core.positions import Part, kind_of
from debater.core.stems import stems
from debater.core.strategy import double_turns, is_new
from debater.core.text import count_words

_WARRANT_WORDS = 10
_QUESTION_WORDS = 40
_FEWEST_NEW_WORDS, _NEW_SHARE = 5, 0.6
"""A person's line is new only if so many of its words, and so much of it, were never said in the round."""
_SAME_CLAIM = 0.8
_WEIGHS = re.compile(r"outweigh|\bweigh|magnitude|probabilit|time ?frame|comes? first|even if", re.IGNORECASE)
_COMPARES = re.compile(
    r"\b(?:more|less|\w+er) (?:\w+ ){0,3}than\b|\b(?:more|most) (?:important|likely)|\bturns? (?:the )?case"
    r"|\bo/w\b|\bprefer\b|\bprioriti|\birreversib|\bon balance\b|\bcompar(?:e|ed|ing|ison)\b",
    re.IGNORECASE,
)
_EXTENDS = re.compile(r"\bextend\b|\bpull (?:\w+ )?(?:through|across)\b", re.IGNORECASE)
_REPORTS = re.compile(r"\b(?:they|opponents?) (?:say|said|claim|argue)|\btheir\b|^\W*(?:AT|A2)\b", re.I)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|[a-z]+n['’]t)\b", re.IGNORECASE)
_AUXILIARY = re.compile(r"\b(?:will|would|can|do|does|did)\b", re.IGNORECASE)
_CONDO_BAD = re.compile(
    r"\bcondo(?:itionality)? (?:is )?bad|\bconditionality (?:is )?(?:bad|unfair|a voter)", re.I
)


def new_arguments(it: Audited) -> Iterator[Mark]:
    if it.slot.new_arguments or not it.is_flowed:
        return
    if it.is_guessed:
        yield from _new_in_words(it)
        return
    for move in it.speech.moves:
        if is_new(it.before, it.speech.side, move):
            why = "extends what its side's last turn let go" if move.act == "extend" else "is first made here"
            yield it.mark("new argument", f"{move.id} {why}.", [move])


def _new_in_words(it: Audited) -> Iterator[Mark]:
    if not all(Audited(it.round, speech, it.kinds).is_whole for speech in it.before.speeches):
        return
    exchanges = (each for cx in it.round.cross_examinations for each in cx.exchanges)
    earlier = [*(s.text for s in it.before.speeches), *(f"{e.question} {e.answer}" for e in exchanges)]
    said = frozenset[str]().union(*map(stems, earlier))
    for move in it.speech.moves:
        words = stems(move.text)
        is_fresh = len(words - said) >= max(_FEWEST_NEW_WORDS, _NEW_SHARE * len(words))
        is_allowed = move.part == WEIGHING or any(p.search(move.text) for p in (_WEIGHS, _COMPARES, _REPORTS))
        if is_fresh and not is_allowed and move.act not in SURRENDERS:
            yield it.mark("new argument", f"{move.id} is first made here.", [move])


def double_turn(it: Audited) -> Iterator[Mark]:
    flow = it.after
    said: dict[str, dict[str, Move]] = defaultdict(dict)
    earlier = [move for move in it.before.alive(it.speech.side) if not flow.is_retracted(move)]
    for move in (*earlier, *it.speech.moves):
        position, first = flow.positions[move.position], flow.first_form(move)
        kind = kind_of(position, it.kinds)
        if not first.attack or not it.is_plainly(first, kind):
            continue
        for attack, other in said[move.position].items() if move.slot == it.speech.slot else ():
            if double_turns(position, move.attack, [attack], it.kinds):
                attacks = {move.attack, attack}
                turned = " and ".join(each.part or each.name for each in kind.answers if each.name in attacks)
                message = f"{other.id} and {move.id} turn both {turned}, which helps the opponent."
                yield it.mark("double turn", message, [other, move])
                return
        said[move.position].setdefault(first.attack, move)


def contradictions(it: Audited) -> Iterator[Mark]:
    flow, side = it.after, it.speech.side
    said = _Claims()
    for move in it.before.moves_by(side):
        if move.act not in SURRENDERS and not flow.is_retracted(move) and not _is_reported(it, move):
            said.add(move)
    conditional = any(
        each.side is side and kind_of(each, it.kinds).advocacy for each in flow.positions.values()
    )
    only_by = {each.name: each.only_by for kind in it.kinds.values() for each in kind.answers if each.only_by}
    theirs = it.before.moves_by(side.opponent)
    # A person who answers "Perm" or "Condo bad" begins by saying those words.
    may_repeat = it.is_guessed and (not it.is_flowed or any(move.targets for move in theirs))
    for move in it.speech.moves:
        if move.act in SURRENDERS or _is_reported(it, move):
            continue
        kind = kind_of(flow.positions[move.position], it.kinds)
        answer = kind.answer(move.attack)
        is_theirs = (answer.only_by if answer else only_by.get(move.attack)) is side.opponent
        attacks_condo = (
            conditional and move.act == "argue" and not move.target and _CONDO_BAD.search(move.text)
        )
        if is_theirs and not may_repeat:
            yield it.mark(
                "contradiction",
                f"{move.id} is a {move.attack}, which only the {side.opponent} may make.",
                [move],
            )
        elif attacks_condo and not may_repeat:
            yield it.mark(
                "contradiction", f"{move.id} attacks conditionality, which its own side uses.", [move]
            )
        elif move.act == "extend" and not it.is_guessed and it.before.is_retracted(flow.first_form(move)):
            yield it.mark("contradiction", f"{move.id} extends what its side has withdrawn.", [move])
        elif other := said.denied_by(move):
            yield it.mark("contradiction", f"{move.id} denies its own side's {other.id}.", [move, other])
        said.add(move)


def _is_reported(it: Audited, move: Move) -> bool:
    return not it.is_draft and bool(_REPORTS.search(move.text))


class _Claims:
    """A side's claims by their words, so that each new one is compared with only a few."""

    def __init__(self) -> None:
        self._with: dict[tuple[bool, str], list[tuple[int, Move]]] = defaultdict(list)
        self._count = 0

    def add(self, move: Move) -> None:
        negated, words = _claim(move.text)
        self._count += 1
        for word in words:
            self._with[negated, word].append((self._count, move))

    def denied_by(self, move: Move) -> Move | None:
        """The first with nearly the same words, where one of the two is negated."""
        negated, words = _claim(move.text)
        holders = sorted((self._with.get((not negated, word), []) for word in words), key=len)
        # A claim that has most of the words must have one of the rarest few.
        rarest = holders[: len(words) - int(_SAME_CLAIM * len(words)) + 1]
        for _, other in sorted({count: other for some in rarest for count, other in some}.items()):
            theirs = _claim(other.text)[1]
            if len(words & theirs) >= max(3, _SAME_CLAIM * len(words | theirs)):
                return other
        return None


@lru_cache(maxsize=4096)
def _claim(text: str) -> tuple[bool, frozenset[str]]:
    return bool(_NEGATION.search(text)), stems(_AUXILIARY.sub("", _NEGATION.sub("", text)))


def bare_extensions(it: Audited) -> Iterator[Mark]:
    moves = it.speech.moves
    for move, following in zip(moves, (*moves[1:], None), strict=False):
        if move.act != "extend" or move.cards or count_words(move.text) >= _WARRANT_WORDS:
            continue
        # A person's warrant may be in the next passage, or only in the speech as it was given.
        goes_on = following and following.position == move.position and not _EXTENDS.search(following.text)
        if not it.is_guessed or (it.is_whole and _EXTENDS.search(move.text) and not goes_on):
            yield it.mark("bare extension", f"{move.id} extends an argument without its warrant.", [move])


def weighing(it: Audited) -> Iterator[Mark]:
    if it.slot.new_arguments or not it.is_whole or any(move.part == WEIGHING for move in it.speech.moves):
        return
    if not _WEIGHS.search(it.speech.text) and (it.is_draft or not _COMPARES.search(it.speech.text)):
        yield it.mark("no weighing", "It never compares its impacts with the opponent's.")


def broken_shells(it: Audited) -> Iterator[Mark]:
    for position in it.speech.positions:
        moves = [move for move in it.after.sheet(position.name) if move.slot == it.speech.slot]
        parts = {move.part for move in moves} - {""}
        wanted = it.kinds[position.kind].parts if parts and position.kind in it.kinds else ()
        missing = [part for part in wanted if part.essential and part.name not in parts]
        if it.is_guessed or any(move.block for move in moves):
            missing = [part for part in missing if it.is_whole and _is_never_named(part, it.speech.text)]
        if missing:
            names = " or ".join(part.name for part in missing)
            yield it.mark("broken shell", f"{position.name} has no {names}.", position=position.name)


def _is_never_named(part: Part, said: str) -> bool:
    """People label few steps of a shell, so only one that is always named can be seen to be absent."""
    return part.named_only and not part.is_cued_by(said)


def long_questions(it: Audited) -> Iterator[Mark]:
    cx = it.round.cross_examination(it.speech.slot)
    for name, exchange in cx.by_id.items() if cx else ():
        if cx and (words := count_words(exchange.question)) > _QUESTION_WORDS:
            side = it.round.format.speakers.get(exchange.asker or cx.asker, it.speech.side.opponent)
            yield it.mark("long question", f"{name} is a question of {words} words.").but(side=side)
