"""Highlighting that skips a negation, a hedge or a figure's bound, where that changes what is heard."""

import re
from collections.abc import Iterator

from debater.core.cards import Card, Span, covers, words_in
from debater.core.stems import stems
from debater.core.text import one_line, sentence_spans

_NOT = re.compile(
    r"\b(?:is|are|was|were|will|would|can|could|should|do|does|did|has|have|had) (?P<word>not|never)"
    r" (?!only|just|merely|simply|without|un|surpris|until|yet)(?P<next>\w+)"
)
_NEGATIVE = re.compile(
    r"\b(?:no|not?|n ?['’]?t|never|neither|nor|none|nothing|without|fail\w*|un\w+|if|whether|but|unless)\b|n['’]t",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?P<word>may|might|could)(?: (?:potentially|possibly|also|even|well|thus|easily))?"
    r" (?!not\b|never\b|be\b|have\b)(?P<next>[a-z]+)"
)
_HEDGED = re.compile(
    r"\b(?:may|might|could|can|perhaps|possib\w+|probabl\w+|potential\w*|likel\w+|risk\w*|chance|threat\w*)\b",
    re.IGNORECASE,
)
_FIGURE = r"[$€£]?\d+(?:[,.]\d+)*"
_BOUND = re.compile(
    rf"\b(?P<word>up to|as (?:much|many|high) as|at most) (?P<next>{_FIGURE})"
    rf"|(?<![\w,.$€£-])(?P<low>{_FIGURE}(?:%| percent)?(?: to | ?[-–] ?))(?P<high>{_FIGURE})",
    re.IGNORECASE,
)
_BOUNDED = re.compile(r"up to|as (?:much|many|high) as|at most|between|\bfrom\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;:.!?()—–]")
_CLAUSE = 120
_SHOWN = 6
"""How many words on each side of the skipped ones a mark quotes."""


def skipped(tag: str, card: Card) -> str | None:
    """The gravest thing that the highlighting skips, as a clause; None if it skips nothing that matters."""
    if card.read_spans == ((0, len(card.text)),):
        return None
    for start, end in sentence_spans(card.text):
        spans = [(max(a, start), min(b, end)) for a, b in card.read_spans if a < end and start < b]
        for word in _skipped_in(tag, card, (start, end), words_in(card.text, spans)) if spans else ():
            before, after = card.text[start : word[0]].split(), card.text[word[1] : end].split()
            words = one_line(card.text[slice(*word)])
            passage = " ".join([*before[-_SHOWN:], f"[{words}]", *after[:_SHOWN]])
            return f'skips "{words}": "{one_line(passage)}"'
    return None


def _skipped_in(tag: str, card: Card, sentence: Span, heard: str) -> Iterator[Span]:
    text = card.text
    for found in _NOT.finditer(text, *sentence):
        rest = f"{text[sentence[0] : found.start('word')]} {text[found.end('word') : sentence[1]]}"
        is_led = any(a < found.start("word") and sentence[0] < b for a, b in card.read_spans)
        if is_led and _skips(card, found.span("word"), found.span("next")) and not _NEGATIVE.search(rest):
            yield found.span("word")
    for found in _BOUND.finditer(text, *sentence):
        bound, figure = ("word", "next") if found["word"] else ("low", "high")
        digits = re.escape(found[figure].lstrip("$€£"))
        is_claimed = re.search(rf"(?<![\d.,]){digits}(?![.,]?\d)", tag) and not _BOUNDED.search(tag)
        is_dated = re.fullmatch(r"(?:19|20)\d\d\D+", found["low"] or "")
        is_change = found["low"] and text[: found.start()].endswith("from ")
        if is_claimed and not (is_dated or is_change) and _skips(card, found.span(bound), found.span(figure)):
            yield found.span(bound)
    if _HEDGED.search(tag) or _HEDGED.search(heard):
        return
    for found in _HEDGE.finditer(text, *sentence):
        clause = _CLAUSE_END.split(text[found.start("next") : found.start("next") + _CLAUSE])[0]
        is_restated = stems(found["next"]) & stems(tag) and len(stems(clause) & stems(heard) & stems(tag)) > 1
        if is_restated and _skips(card, found.span("word"), found.span("next")):
            yield found.span("word")


def _skips(card: Card, word: Span, governed: Span) -> bool:
    """Whether none of the word is read, and most of what it governs is."""
    read = card.read_spans
    unread = not any(covers(read, at) for at in range(*word) if card.text[at].isalnum())
    return unread and 2 * sum(covers(read, at) for at in range(*governed)) > governed[1] - governed[0]
