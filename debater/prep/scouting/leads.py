"""What code alone can notice in a case. These are leads: only a reader can tell which of them matter."""

import re

from debater.checks.tags import TAG_WORDS, doubts
from debater.core.cards import Card, Span, covers
from debater.core.duplicates import same_evidence
from debater.core.highlighting import match_scores
from debater.core.scouting import Case, CaseCard, Weakness
from debater.core.text import one_line, plain_words, sentence_spans
from debater.desk.marking import marked

_OLD = 10
"""The years after which a card's age is worth a look."""
_ADDRESS = re.compile(r"https?://(?:www\.)?([^\s/]+/[^\s,;#)\]]{8,})")


def case_cards(case: Case) -> list[CaseCard]:
    """The case's cards, numbered, each with its leads."""
    placed = [(move.position, card) for move in case.speech.moves for card in move.cards]
    cards = [card for _, card in placed]
    return [
        CaseCard(number=at + 1, position=position, card=card, weaknesses=_leads(card, cards[:at], case))
        for at, (position, card) in enumerate(placed)
    ]


def _leads(card: Card, earlier: list[Card], case: Case) -> tuple[Weakness, ...]:
    found = []
    skipped: dict[Span, list[str]] = {}
    fair = marked(card, ()).read_spans
    for word in re.finditer(r"\S*\w", card.text) if fair != card.read_spans else ():
        if covers(fair, word.end() - 1) and not covers(card.read_spans, word.end() - 1):
            sentence = next(span for span in sentence_spans(card.text) if word.start() < span[1])
            skipped.setdefault(sentence, []).append(word[0])
    for sentence, words in skipped.items():
        point = f"The highlighting skips a negation, hedge or bound: {' '.join(words)}."
        found.append(Weakness(kind="highlighting", point=point, spans=(sentence,)))
    tag = " ".join(card.tag.split()[:TAG_WORDS])
    if plain_words(tag) and (reasons := doubts(tag, card, case.resolution, stance=False)):
        point = f"The tag may claim too much: {'; '.join(reasons)}."
        found.append(Weakness(kind="power tag", point=point, spans=nearest_read(card, tag)))
    if card.year and case.year and case.year - card.year >= _OLD:
        found.append(Weakness(kind="age", point=f"It is {case.year - card.year} years old."))
    if same := [at for at, other in enumerate(earlier, 1) if _is_same_source(card, other)]:
        point = f"It shares its text or its address with card {same[0]}, {earlier[same[0] - 1].spoken_cite}."
        found.append(Weakness(kind="one study", point=point, others=tuple(same)))
    return tuple(each.but(by="code", point=one_line(each.point)) for each in found)


def _is_same_source(one: Card, other: Card) -> bool:
    return same_evidence(one, other) or bool({*_ADDRESS.findall(one.cite)} & {*_ADDRESS.findall(other.cite)})


def nearest_read(card: Card, claim: str) -> tuple[Span, ...]:
    """The sentence that is read from and best matches a claim."""
    read = [
        (start, end)
        for start, end in sentence_spans(card.text)
        if any(low < end and start < high for low, high in card.read_spans)
    ]
    scores = match_scores([card.text[start:end] for start, end in read], claim)
    return (read[scores.index(max(scores))],) if read else ()
