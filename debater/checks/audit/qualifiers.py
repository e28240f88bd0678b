"""A negation, a hedge or a figure's bound of the author's that the highlighting or the tag leaves out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from debater.core.cards import Card, Span, covers, words_in
from debater.core.stems import stems
from debater.core.text import one_line, sentence_spans

_NOT = re.compile(
    r"\b(?:is|are|was|were|will|would|can|could|should|do|does|did|has|have|had) (?P<word>not|never)"
    r" (?!only|just|merely|simply|without|un|surpris|until|yet)(?P<next>\w+)"
)
_NEGATIVE = re.compile(
    r"\b(?:not?|never|neither|nor|none|nothing|without|fail\w*|un(?!ite|der|ion|iv)\w+|if|whether|but)\b|n['’]t",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?P<word>may|might|could)(?: (?:potentially|possibly|also|even|well|thus|easily))?(?: be)?"
    r" (?!not\b|never\b|have\b)(?P<next>[a-z]+)"
)
_HEDGED = re.compile(
    r"\b(?:may|might|could|can|perhaps|possib\w+|probabl\w+|potential\w*|likel\w+|risk\w*|chance|threat\w*)\b",
    re.IGNORECASE,
)
_SURE = re.compile(r"\b(?:will|guarantees|ensures|inevitabl[ey]|certainly)\b", re.IGNORECASE)
_FIGURE = r"[$€£]?\d{1,15}(?:[,.]\d{1,6}){0,4}"
_BOUND = re.compile(
    rf"\b(?P<word>up to|as (?:much|many|high) as|at most) (?P<next>{_FIGURE})"
    rf"|(?<![\w,.$€£-])(?P<low>{_FIGURE}(?:%| percent)?(?: to | ?[-–] ?))(?P<high>{_FIGURE})",
    re.IGNORECASE,
)
_BOUNDED = re.compile(
    r"up to|as (?:much|many|high) as|at most|\b(?:max|between|only)|\d\S* ?(?:to|[-–]) ?\W?\d", re.I
)
_CLAUSE_END = re.compile(r"[,;:.!?()—–]")
_CLAUSE = 120
_NAME = re.compile(r"\b[A-Z]\w*")
_ANY_CLAIM = stems("cause lead make result")
"""Verbs that a tag and a clause share by chance."""
_RESTATED = 0.75
"""A sentence with this share of a tag's words is the one that the tag restates."""
_SHOWN = 8
"""How many words on each side of the missing ones a mark quotes."""


class Omission(NamedTuple):
    by: str
    """Which leaves it out: "highlighting" or "tag"."""
    words: str
    passage: str
    """The author's words around it, with it in brackets."""


def omission(tag: str, card: Card) -> Omission | None:
    """The first qualifier that is left out where that changes the claim, if there is one."""
    for start, end in sentence_spans(card.text):
        spans = [(max(a, start), min(b, end)) for a, b in card.read_spans if a < end and start < b]
        if not spans:
            continue
        sentence, heard = (start, end), words_in(card.text, spans)
        for low, high in (
            *_negations(card, sentence),
            *_bounds(tag, card, sentence),
            *_hedges(tag, card, sentence, heard),
        ):
            before, after = card.text[start:low].split(), card.text[high:end].split()
            words = one_line(card.text[low:high])
            passage = one_line(" ".join([*before[-_SHOWN:], f"[{words}]", *after[:_SHOWN]]))
            return Omission("highlighting" if _is_unread(card, (low, high)) else "tag", words, passage)
    return None


def _negations(card: Card, sentence: Span) -> Iterator[Span]:
    """A "not" that is skipped between words that are read, in a sentence with nothing else negative."""
    for found in _NOT.finditer(card.text, *sentence):
        word = found.span("word")
        if _is_unread(card, word) and _is_read(card, found.span("next")):
            rest = f"{card.text[sentence[0] : word[0]]} {card.text[word[1] : sentence[1]]}"
            if any(a < word[0] and sentence[0] < b for a, b in card.read_spans) and not _NEGATIVE.search(
                rest
            ):
                yield word


def _bounds(tag: str, card: Card, sentence: Span) -> Iterator[Span]:
    """The "up to" or lower end of a figure that the tag states flatly, and the card has nowhere else."""
    for found in () if _BOUNDED.search(tag) else _BOUND.finditer(card.text, *sentence):
        bound, figure = ("word", "next") if found["word"] else ("low", "high")
        digits = re.compile(rf"(?<![\d.,]){re.escape(found[figure].lstrip('$€£'))}(?![.,]?\d)")
        is_dated = re.match(r"(?:19|20)\d\d\b", found["low"] or found[figure])
        is_change = found["low"] and card.text.endswith("from ", 0, found.start())
        is_claimed = any(each.start() > 3 or tag[each.end() :][:1] in "% " for each in digits.finditer(tag))
        is_alone = is_claimed and len(digits.findall(card.read)) == 1 and _is_read(card, found.span(figure))
        if is_alone and not (is_dated or is_change):
            yield found.span(bound)


def _hedges(tag: str, card: Card, sentence: Span, heard: str) -> Iterator[Span]:
    """A "could" in the clause that the tag restates, if it is not read, or the tag is sure in spite of it."""
    claim = stems(tag)
    for found in () if _HEDGED.search(tag) else _HEDGE.finditer(card.text, *sentence):
        if not _is_read(card, found.span("next")):
            continue
        following = card.text[found.start("next") : found.start("next") + _CLAUSE]
        clause = _CLAUSE_END.split(following)[0]
        # "It may be slow, but" grants the point. Names show a common subject, and not a common claim.
        if following[len(clause) :].startswith(", but"):
            continue
        shared = stems(_NAME.sub("", clause)) & stems(heard) & claim - _ANY_CLAIM
        if _is_unread(card, found.span("word")):
            is_lost = not _HEDGED.search(heard) and (len(shared) > 1 or bool(stems(found["next"]) & shared))
        else:
            is_restated = shared and len(stems(heard) & claim) >= max(3, _RESTATED * len(claim))
            is_lost = bool(is_restated and _SURE.search(tag)) and not (
                _NEGATIVE.search(tag) or _SURE.search(heard)
            )
        if is_lost:
            yield found.span("word")


def _is_unread(card: Card, span: Span) -> bool:
    return not any(covers(card.read_spans, at) for at in range(*span) if card.text[at].isalnum())


def _is_read(card: Card, span: Span) -> bool:
    """Whether most of it is. Debaters highlight parts of words."""
    return 2 * sum(covers(card.read_spans, at) for at in range(*span)) > span[1] - span[0]
