"""Choosing a card's paragraphs and the words to read. A model only ever points at numbered pieces."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from debater.core.cards import Card, Origin, Span, merge_spans, words_in
from debater.core.errors import InputError, ReplyError
from debater.core.events import Seat
from debater.core.highlighting import (
    fitting,
    match_scores,
    read_sentences,
    shortened,
    skipped_qualifiers,
    with_highlight,
)
from debater.core.text import count_words, one_line, sentence_spans
from debater.journal import Playbook
from debater.library.cutting.article import FILE_DATED, Article
from debater.library.cutting.sources import read_article
from debater.models import (
    Calls,
    Model,
    Sentence,
    default_debater,
    load_encoder,
    parse_model,
    render_prompt,
    run_sync,
)

READ_WORDS = 80
MAX_CLAIM_WORDS = 100
MAX_SHOWN_WORDS = 6000
LONGEST_TAG = 35

_SEAT = Seat(side=None, role="cutter")
_CLAUSE_END = re.compile(r"[,;:]\s+|\s[—–]\s|—")
_SHORTEST_CLAUSE = 3
_LONGEST_PIECE = 1500
_REACH_CHARACTERS = 6000
_MOST_ENCODED = 100
_PREAMBLE = re.compile(r"^(?:The|This) (?:passage|text|author|article)(?: \w+|'s main point is) that (?=\w)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class CardCut(BaseModel):
    reason: str
    verdict: Literal["supports", "nothing supports the claim"]
    highlight: list[int]
    underline: list[int]
    tag: Sentence


class CardTag(BaseModel):
    tag: Sentence


class SentencesToRead(BaseModel):
    read: list[int]


class _Piece(NamedTuple):
    """A clause, placed in the paragraphs joined by line ends."""

    span: Span
    sentence: Span
    paragraph: int


def cut(
    source: str | Path | Article,
    claim: str,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """A card for the claim: whole paragraphs of the source, with about `words` of them highlighted.

    Raises InputError if nothing in the source supports the claim. `faults` says what to check in the card.
    """
    return run_sync(acut(source, claim, model, words=words, calls=calls, playbook=playbook))


async def acut(
    source: str | Path | Article,
    claim: str,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """The async twin of `cut`."""
    claim = one_line(claim)
    if not 0 < count_words(claim) <= MAX_CLAIM_WORDS:
        raise InputError(f"Give the claim that the card should prove, in at most {MAX_CLAIM_WORDS} words.")
    _check_budget(words)
    model = _chosen(model)
    article = source if isinstance(source, Article) else await asyncio.to_thread(read_article, source)
    cutter = _cut_by_rank if model.profile.small else _cut_by_choice
    return await cutter(article, claim, words, calls or Calls(), model, playbook or Playbook())


def highlight(
    card: Card,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """The card with whole sentences for its tag highlighted, within `words`, and marked as ours.

    A card that fits comes back as it is. The ranker chooses for a small model, or one that gives no answer.
    """
    return run_sync(ahighlight(card, model, words=words, calls=calls, playbook=playbook))


async def ahighlight(
    card: Card,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """The async twin of `highlight`."""
    _check_budget(words)
    claim, model = card.tag, _chosen(model)
    if model.profile.small or count_words(card.read) <= words:
        return shortened(card, claim, words)
    choices = read_sentences(shortened(card, claim, _room(model)))
    texts = [words_in(card.text, spans)[:_LONGEST_PIECE] for spans in choices]
    prompt = render_prompt(
        playbook or Playbook(), "cutter", task="highlight", claim=claim, words=words, sentences=texts
    )
    try:
        reply = await (calls or Calls()).ask(model, prompt, SentencesToRead, _SEAT)
    except ReplyError:
        return shortened(card, claim, words)
    spans = fitting(card.text, [choices[index] for index in _indexes(reply.read, len(choices))], words)
    if not spans or count_words(words_in(card.text, spans)) > words:
        return shortened(card, claim, words)
    return with_highlight(card, spans)


def faults(card: Card) -> list[str]:
    """What a debater should check in a new card before reading it."""
    found = skipped_qualifiers(card, whole_sentences=True)
    read = {number.replace(",", "") for number in _NUMBER.findall(card.read)}
    found += [
        f"The tag has the number {number}, and the highlighted words do not."
        for number in _NUMBER.findall(card.tag)
        if number.replace(",", "") not in read
    ]
    if count_words(card.tag) > LONGEST_TAG:
        found.append(f"The tag has {count_words(card.tag)} words. Shorten it.")
    if FILE_DATED in card.cite:
        found.append("The date is the day that the PDF was made. If the text is older, give its date.")
    unknown = [name for name, known in (("author", card.author), ("date", card.year)) if not known]
    return found + [f"The source gives no {' or '.join(unknown)}."] * bool(unknown)


async def _cut_by_rank(
    article: Article, claim: str, words: int, calls: Calls, model: Model, playbook: Playbook
) -> Card:
    """A small model cannot choose from a list, so the ranker finds the words and the model tags them."""
    scores = match_scores(article.paragraphs, claim)
    if not any(scores):
        raise InputError(
            f"{_name(article)} has none of the claim's words. Reword the claim, or try another source."
        )
    scores = await asyncio.to_thread(_by_meaning, article.paragraphs, claim, scores)
    # A title matches well and proves nothing.
    best = max(range(len(scores)), key=lambda n: scores[n] * min(1, count_words(article.paragraphs[n]) / 30))
    text = article.paragraphs[best]
    card = _card(article, text, ((0, len(text)),), ((0, len(text)),))
    if count_words(text) > words:
        choices = read_sentences(card)
        texts = [words_in(text, spans) for spans in choices]
        scores = await asyncio.to_thread(_by_meaning, texts, claim, match_scores(texts, claim))
        ranked = sorted(range(len(choices)), key=lambda n: -scores[n])
        card = with_highlight(
            card, fitting(text, [choices[n] for n in ranked if scores[n] > 0] or choices, words)
        )
    prompt = render_prompt(playbook, "cutter", task="tag", read=card.read[:_LONGEST_PIECE])
    reply = await calls.ask(model, prompt, CardTag, _SEAT, _has_tag)
    tag = _PREAMBLE.sub("", one_line(reply.tag))
    return card.but(tag=tag[:1].upper() + tag[1:], underline=card.highlight)


def _by_meaning(passages: Sequence[str], claim: str, scores: list[float]) -> list[float]:
    """Word scores, replaced by likeness of meaning for the best passages if the encoder can be had."""
    if not (encoder := load_encoder()):
        return scores
    best = sorted(range(len(scores)), key=lambda n: -scores[n])[:_MOST_ENCODED]
    vectors = encoder.encode([claim, *(passages[n] for n in best)])
    likeness = dict(zip(best, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    return [likeness.get(n, 0.0) for n in range(len(scores))]


async def _cut_by_choice(
    article: Article, claim: str, words: int, calls: Calls, model: Model, playbook: Playbook
) -> Card:
    text = "\n".join(article.paragraphs)
    pieces = _offered(article, claim, _room(model))
    shown = [
        [(number, text[slice(*piece.span)][:_LONGEST_PIECE]) for number, piece in group]
        for _, group in groupby(enumerate(pieces, 1), lambda pair: pair[1].paragraph)
    ]
    prompt = render_prompt(playbook, "cutter", task="cut", claim=claim, words=words, paragraphs=shown)
    reply = await calls.ask(model, prompt, CardCut, _SEAT, _is_whole)
    if reply.verdict != "supports":
        raise InputError(
            f"{model.name} found nothing in {_name(article)} for that claim: "
            f"{one_line(reply.reason)[:300].rstrip('.')}. Reword the claim, or try another source."
        )
    chosen = _one_passage([pieces[index] for index in _indexes(reply.highlight, len(pieces))], article)
    by_sentence: dict[Span, list[Span]] = {}
    for piece in chosen:
        by_sentence.setdefault(piece.sentence, []).append(piece.span)
    read = fitting(text, [merge_spans(spans) for spans in by_sentence.values()], words)
    start, end = text.rfind("\n", 0, read[0][0]) + 1, (text + "\n").index("\n", read[-1][1] - 1)
    context = (pieces[index].sentence for index in _indexes(reply.underline, len(pieces)))
    underlined = [span for span in (*by_sentence, *context) if start <= span[0] and span[1] <= end]

    def placed(spans: Sequence[Span]) -> tuple[Span, ...]:
        return tuple((a - start, a - start + len(text[a:b].rstrip())) for a, b in merge_spans(spans))

    return _card(article, text[start:end], placed(underlined), placed(read)).but(tag=one_line(reply.tag))


def _card(article: Article, text: str, underline: tuple[Span, ...], read: tuple[Span, ...]) -> Card:
    origin = Origin(source=article.name, own=True, our_highlight=True)
    card = Card(tag="", cite="", author=article.speaker, year=article.year, text=text, origin=origin)
    cite = (
        f"{card.spoken_cite} [{details}]"
        if (details := article.details or article.name)
        else card.spoken_cite
    )
    return card.but(cite=cite, underline=underline, highlight=read)


def _offered(article: Article, claim: str, room: int) -> list[_Piece]:
    """The clauses of the whole article if it fits, else of its best paragraphs and those beside them."""
    scores = [0.0, *match_scores(article.paragraphs, claim), 0.0]
    pieces = list(_pieces(article.paragraphs))
    ranked = sorted(
        pieces, key=lambda p: -scores[p.paragraph + 1] - sum(scores[p.paragraph : p.paragraph + 3]) / 2
    )
    characters = room * 6
    kept = []
    for piece in ranked:
        if characters <= 0:
            break
        kept.append(piece)
        characters -= min(piece.span[1] - piece.span[0], _LONGEST_PIECE) + 6
    return sorted(kept)


def _pieces(paragraphs: Sequence[str]) -> Iterator[_Piece]:
    offset = 0
    for number, paragraph in enumerate(paragraphs):
        for start, end in sentence_spans(paragraph):
            cuts = [start]
            for mark in _CLAUSE_END.finditer(paragraph, start, end):
                sides = (paragraph[cuts[-1] : mark.end()], paragraph[mark.end() : min(end, mark.end() + 200)])
                if min(map(count_words, sides)) >= _SHORTEST_CLAUSE:
                    cuts.append(mark.end())
            for a, b in pairwise([*cuts, end]):
                if paragraph[a:b].strip():
                    yield _Piece((offset + a, offset + b), (offset + start, offset + end), number)
        offset += len(paragraph) + 1


def _one_passage(chosen: list[_Piece], article: Article) -> list[_Piece]:
    """The first piece chosen, and the others that one unbroken passage can hold with it."""
    first = chosen[0]

    def is_near(piece: _Piece) -> bool:
        low, high = sorted((first.paragraph, piece.paragraph))
        is_unbroken = not any(low < gap <= high for gap in article.gaps)
        return is_unbroken and abs(piece.span[0] - first.span[0]) < _REACH_CHARACTERS

    return list(filter(is_near, chosen))


def _indexes(numbers: Sequence[int], count: int) -> list[int]:
    """The numbers, from 1, as indexes: clamped, and each only once."""
    return list(dict.fromkeys(min(max(number, 1), count) - 1 for number in numbers)) if count else []


def _check_budget(words: int) -> None:
    if words < 1:
        raise InputError(f"Cannot highlight {words} words. Ask for 1 or more.")


def _chosen(model: str | Model | None) -> Model:
    return model if isinstance(model, Model) else parse_model(model or default_debater())


def _room(model: Model) -> int:
    return min(MAX_SHOWN_WORDS, model.profile.context_tokens // 4)


def _name(article: Article) -> str:
    return article.name or "the source"


def _has_tag(reply: CardTag | CardCut) -> str | None:
    return None if one_line(reply.tag) else "The tag is empty."


def _is_whole(reply: CardCut) -> str | None:
    if reply.verdict != "supports":
        return None
    return (
        _has_tag(reply)
        if reply.highlight
        else "Nothing is highlighted. Give the numbers of the pieces to read."
    )
