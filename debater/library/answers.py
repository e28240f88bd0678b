"""Finding the cards that answer a claim or a card, or that support it."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.highlighting import shortened
from debater.core.sides import Side
from debater.core.text import one_line
from debater.library import wording
from debater.library.bearing import bearing_on
from debater.library.catalog import Filters
from debater.library.opening import LibraryFile
from debater.library.searching import usable

MOST_ANSWERS = 100

_CANDIDATES = 80
_READ_CLOSELY = 20
"""The cards given to the entailment model, which takes about a tenth of a second over each."""
_CLAIM_WORDS = 40
_PREMISE_WORDS = 45
_TAG_WORDS = 25
_FEWEST_SUBJECTS = 2
_LEAST_CHANCE = 0.1
"""A card that is less likely than this to be both on the claim and on the right side is not offered."""
_KNOWN_SIDE_VOTES = 2.0
_NUMBERING = re.compile(r"^\W*(?:(?:\d{1,2}[a-z]?|[A-Z]{1,2})\s*[.:)\]–—-]+\s+)+")


class FoundAnswer(NamedTuple):
    """A card that is thought to answer a claim, or to support it."""

    card: Card
    why: str
    """On what ground, in a sentence. It begins "A guess" unless a team's own heading is the ground."""


@dataclass
class _Weighed:
    """What is known of one card. Each sign is log odds: above zero for the claim, below zero against it.

    The signs' weights in this module are rounded from a logistic regression on model-labelled results.
    """

    card: Card
    bearing: float
    heading: float
    tag: float
    reading: float | None = None
    side: float = 0.0

    @property
    def own(self) -> float:
        """Its stance by its own words and heading."""
        return self.heading + (1.4 * self.tag if self.reading is None else self.tag + self.reading)

    def chance(self, way: int) -> float:
        """That it goes this way, if it is on the claim at all."""
        return _logistic(way * (0.8 * self.own + self.side))

    def worth(self, way: int) -> float:
        """How good a result it is. A card on the wrong side is worse than one beside the point."""
        return _logistic(self.bearing) * math.pow(self.chance(way), 1.5)


def find_answers(
    file: LibraryFile, target: str | Card, top: int, filters: Filters, *, supports: bool = False
) -> list[FoundAnswer]:
    """The cards most likely to be against a claim or a card, best first. There may be fewer than `top`.

    With `supports`, those most likely to say what it says.
    """
    way = 1 if supports else -1
    check_top(top)
    own = target if isinstance(target, Card) else None
    claim = claim_in(target)
    # A card under "1NC---Prolif" is answered by "AT: Prolif", though its tag may never say so.
    in_position = f"{claim}. {wording.position(own.origin.headings)}" if own else claim
    found = bearing_on(file, in_position, own, max(_CANDIDATES, 3 * top), filters) if top else []
    cards = [
        _Weighed(card, odds, _by_heading(card, in_position), _by_tag(card, claim)) for card, odds in found
    ]
    side = own.origin.side if own else None
    for each in cards if own else ():
        # A block is written against a whole position, so it seldom shares the words of any one card.
        each.bearing += abs(each.heading)
    _weigh_sides(cards, side)
    # The words and sides are often wrong, so they only tilt the choice of what is read closely.
    cards.sort(key=lambda each: -_logistic(each.bearing) * (0.5 + each.chance(way)))
    if _read_closely(cards[: max(_READ_CLOSELY, top + top // 2)], claim):
        _weigh_sides(cards, side)
        cards = [each for each in cards if each.reading is not None]
    likely = [each for each in cards if each.chance(way) > 0.5 and each.worth(way) >= _LEAST_CHANCE]
    likely.sort(key=lambda each: -each.worth(way))
    return [FoundAnswer(each.card, _why(each, way)) for each in likely[:top]]


def check_top(top: int) -> None:
    if not 0 <= top <= MOST_ANSWERS:
        raise InputError(f"Cannot weigh {top:,} cards by stance. Ask for up to {MOST_ANSWERS}.")


def claim_in(target: str | Card) -> str:
    """The words to answer, of a typed claim or of a card."""
    if isinstance(target, str) and not target.strip():
        raise InputError("There is nothing to answer. Give a claim, or a card's id.")
    return _first(usable(_claim_of(target) if isinstance(target, Card) else target), _CLAIM_WORDS)


def _claim_of(card: Card) -> str:
    """What a card claims: its tag, after some read words if it says too little, as "Extinction." does."""
    tag = _NUMBERING.sub("", one_line(card.tag))
    if card.author:
        tag = re.sub(rf"\s{re.escape(card.author)}\W+\d+\W*$", "", tag)
    read = _first(shortened(card, tag, _TAG_WORDS).read, _TAG_WORDS)
    return tag if len(wording.subjects(tag)) >= _FEWEST_SUBJECTS else f"{read} {tag}"


def _by_heading(card: Card, claim: str) -> float:
    """A card under "AT: Prolif" is against "Reactors cause prolif", and for "Reactors do not"."""
    if not (filed := wording.answered(card.origin.headings)):
        return 0.0
    named = wording.subjects(filed.argument)
    is_same = wording.direction(claim, named) == wording.direction(filed.argument, named)
    return (-2.0 if is_same else 2.0) * len(named & wording.subjects(claim)) / len(named)


def _by_tag(card: Card, claim: str) -> float:
    """Whether the tag moves the claim's subjects the same way, is negated alike, and is as good news."""
    about, tag = wording.subjects(claim), _first(card.tag, _CLAIM_WORDS)
    shared = len(about & wording.subjects(tag)) / max(1, len(about))
    negated = (-1.0 if wording.denies(tag, about) else 0.3) * (-1 if wording.denies(claim, about) else 1)
    return (
        1.2 * shared * wording.direction(tag, about) * wording.direction(claim, about)
        + 1.2 * negated * min(1.0, 0.5 + 2 * shared)
        + 0.45 * wording.outlook(tag) * wording.outlook(claim)
    )


def _read_closely(cards: list[_Weighed], claim: str) -> bool:
    """Have the entailment model hold each card against the claim and its denial. False if there is no model.

    It calls most unrelated sentences contradictions, so only the difference between the two tells the stance.
    """
    from debater.models import load_entailment

    if not cards or not (model := load_entailment()):
        return False
    premises = [_premise(each.card, claim) for each in cards]
    stated, denied = (
        model.score((text, said) for text in premises) for said in (claim, wording.denial(claim))
    )
    for each, yes, no in zip(cards, stated, denied, strict=True):
        each.reading = 0.24 * (
            _log(yes.entailment) - _log(yes.contradiction) - _log(no.entailment) + _log(no.contradiction)
        )
        # A card that entails neither is less likely to be about the claim at all.
        each.bearing += 0.33 * _log(max(yes.entailment, no.entailment)) + 1.0
    return True


def _premise(card: Card, claim: str) -> str:
    tag = _first(card.tag, _TAG_WORDS).rstrip(".")
    return _first(f"{tag}. {shortened(card, claim, 30).read}".lstrip(". "), _PREMISE_WORDS)


def _weigh_sides(cards: list[_Weighed], known: Side | None) -> None:
    """Find which side's cards tend to say what the claim says, and count that for or against each card."""
    signs = {Side.AFF: 1, Side.NEG: -1, None: 0}
    votes = [
        (_logistic(each.bearing), signs[each.card.origin.side], math.tanh(each.own / 2)) for each in cards
    ]
    votes.append((_KNOWN_SIDE_VOTES, signs[known], 1.0))
    lean = sum(map(math.prod, votes)) / (1 + sum(weight * abs(sign) for weight, sign, _ in votes))
    for each in cards:
        each.side = 5.7 * lean * signs[each.card.origin.side]


def _why(weighed: _Weighed, way: int) -> str:
    card, grounds = weighed.card, []
    filed = wording.answered(card.origin.headings)
    if filed and way * weighed.heading > 0:
        if abs(weighed.heading) > 1:
            return f'A team filed it under "{one_line(filed.heading)}".'
        grounds.append(f'a team filed it under "{one_line(filed.heading)}"')
    saying = "the same" if way > 0 else "the opposite"
    if way * (weighed.reading or 0) > 0.7:
        grounds.append(f"a small model reads it as saying {saying}")
    if way * weighed.tag > 0.7:
        grounds.append("its tag points the same way" if way > 0 else "its tag points the other way")
    if (side := card.origin.side) and way * weighed.side > 0.7:
        holder = side if way > 0 else side.opponent
        grounds.append(f"the {side} cut it, and this seems to be the {holder}'s claim")
    return (
        f"A guess: {'; '.join(grounds[:2]) or 'it is on the subject, but the signs of its stance are weak'}."
    )


def _first(text: str, words: int) -> str:
    return " ".join(text.split(maxsplit=words)[:words])


def _log(chance: float) -> float:
    return math.log(chance + 1e-6)


def _logistic(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
