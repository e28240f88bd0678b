"""Highlighting that is true to its card: what it skips, and how to shorten it."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from debater.core.cards import Card, Span, merge_spans, words_in
from debater.core.stems import stems
from debater.core.text import count_words, one_line, sentence_spans

QUALIFIER = re.compile(
    r"""\b(?:
        (?P<negation>not(?!\s+(?:only|just|merely|simply|least|to\ mention)\b)|cannot|[a-z]+n['’]t
            |no(?!\.|\s+(?:doubt|matter|wonder|less|fewer)\b)|never|neither|nor|none|nothing|nobody|without
            |hardly|scarcely|barely|rarely|seldom|unlikely|unable|impossible|fail(?:s|ed)?(?=\ to\b))
        |(?P<hedge>(?-i:may)|might|could|perhaps|possibly|probably|potentially|arguably|allegedly
            |reportedly|supposedly|sometimes|unless)
    )\b(?!-)""",
    re.IGNORECASE | re.VERBOSE,
)
_DENIAL = re.compile(
    r"""(?<=[.!?"”]\s)(?P<denial>(?:(?:But|Yet|However,)\s)?(?:
        (?:[Tt]h(?:at|is|ey)|[Ii]t)(?:\s(?:view|claim|argument|belief))?(?:\s(?:is|are|was|were)|['’](?:s|re))
        (?:\s(?:simply|just|plainly|all))?
        (?:(?:\snot|n['’]t)\s(?:true|so|the\ case|right)|\s(?:false|untrue|wrong|mistaken|a\ myth|nonsense))
        |[Nn]ot\ so|Wrong
    )[.!])""",
    re.VERBOSE,
)
"""A sentence that takes back the one before it, as "That is not true." does."""
_CLAUSE_END = re.compile(r"[,;:.!?()\[\]—–\n]|\b(?:but|and|because|while|although)\b")
_REACH = 4
"""How many of the words after a qualifier it is taken to govern."""


def skipped_qualifiers(card: Card, *, whole_sentences: bool = False) -> list[str]:
    """A warning for each negation or hedge left out just before words that are read, or denial just after.

    With `whole_sentences`, for a negation or hedge that is left out anywhere in a sentence that is read from.
    """
    text, read = card.text, card.read_spans
    skipped = list(_skipped(text, read))
    if whole_sentences:
        begun = (sentence for sentence in sentence_spans(text) if _within(text, read, sentence))
        every = (found for sentence in begun for found in QUALIFIER.finditer(text, *sentence))
        skipped = [found for found in every if _within(text, read, found.span()) != (found.span(),)]
        skipped += _skipped_denials(text, read)
    warnings = []
    for found in skipped:
        before = card.text[max(0, found.start() - 80) : found.start()].split()[-3:]
        after = card.text[found.end() : found.end() + 100].split()[:_REACH]
        passage = one_line(" ".join([*before, found.group(), *after]))
        warnings.append(f'The highlighting skips the {found.lastgroup} "{found.group()}" in "{passage}".')
    return warnings


def with_qualifiers(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    """The spans, with the negations and hedges that they skip put back."""
    marked = merge_spans(spans)
    while skipped := [found.span() for found in _skipped(text, marked)]:
        marked = merge_spans([*marked, *skipped])
    return marked


def shortened(card: Card, claim: str, words: int) -> Card:
    """The card, with its read words cut to the sentences that best match the claim and fit in `words`.

    A card that fits comes back as it is. If no sentence fits, the best one is kept all the same.
    """
    if count_words(card.read) <= words:
        return card
    choices = read_sentences(card)
    scores = match_scores([words_in(card.text, spans) for spans in choices], claim)
    ranked = sorted(range(len(choices)), key=lambda index: -scores[index])
    # A sentence that shares no word with the claim must not stand in for a longer one that does.
    matching = [index for index in ranked if scores[index] > 0] or ranked
    return with_highlight(card, fitting(card.text, [choices[index] for index in matching], words))


def read_sentences(card: Card) -> list[tuple[Span, ...]]:
    """For each sentence that is read from, the spans that are read, with any skipped qualifiers."""
    read = with_qualifiers(card.text, card.read_spans)
    pieces = (_within(card.text, read, sentence) for sentence in sentence_spans(card.text))
    choices: list[tuple[Span, ...]] = []
    for spans in filter(None, pieces):
        # A denial is kept or dropped with what it denies.
        is_denial = choices and _DENIAL.match(card.text, spans[0][0])
        choices.append(choices.pop() + spans if is_denial else spans)
    return choices


def fitting(text: str, choices: Sequence[Sequence[Span]], words: int) -> tuple[Span, ...]:
    """The choices that fit in `words`, taken whole and best first; the first alone if none fits."""
    kept: list[Span] = []
    for spans in choices:
        if (length := count_words(words_in(text, spans))) <= words:
            kept += spans
            words -= length
    return merge_spans(kept or (choices[0] if choices else ()))


def with_highlight(card: Card, spans: Sequence[Span]) -> Card:
    """The card with this highlighting, marked as ours."""
    return card.but(highlight=merge_spans(spans), origin=card.origin.but(our_highlight=True))


def match_scores(passages: Sequence[str], claim: str) -> list[float]:
    """How well each passage matches the claim. Words that few of the passages have count for most."""
    wanted = stems(claim)
    each_stems = [stems(passage) for passage in passages]
    passages_with = Counter(stem for each in each_stems for stem in each & wanted)
    return [
        math.fsum(math.log(1 + len(passages) / passages_with[stem]) for stem in each & wanted)
        / (20 + len(each)) ** 0.25
        for each in each_stems
    ]


def _within(text: str, spans: Sequence[Span], bounds: Span) -> tuple[Span, ...]:
    """The parts of the spans inside the bounds, without the white space at their ends."""
    inside = []
    for index in range(bisect_right(spans, bounds[0], key=lambda span: span[1]), len(spans)):
        start, end = max(spans[index][0], bounds[0]), min(spans[index][1], bounds[1])
        if start >= end:
            break
        piece = text[start:end]
        if piece.strip():
            inside.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return tuple(inside)


def _skipped_denials(text: str, spans: Sequence[Span]) -> Iterator[re.Match[str]]:
    for found in _DENIAL.finditer(text):
        start = max(0, found.start() - 600)
        denied = (start + sentence_spans(text[start : found.start()])[-1][0], found.start())
        if _within(text, spans, denied) and not _within(text, spans, found.span()):
            yield found


def _skipped(text: str, spans: Sequence[Span]) -> Iterator[re.Match[str]]:
    yield from _skipped_denials(text, spans)
    for found in QUALIFIER.finditer(text):
        read = _within(text, spans, found.span())
        if read == (found.span(),):
            continue
        following = _CLAUSE_END.split(text[found.end() : found.end() + 120], maxsplit=1)[0]
        reach = max((word.end() for word in list(re.finditer(r"\S+", following))[:_REACH]), default=0)
        # Part of a qualifier, as "can" is of "can't", says the opposite whatever follows.
        if read or _within(text, spans, (found.end(), found.end() + reach)):
            yield found
