"""Choosing a card's paragraphs and the words to read. A model only ever points at numbered pieces."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from pydantic import BaseModel

from debater.core.cards import Card, Span, merge_spans, words_in
from debater.core.errors import InputError, ReplyError
from debater.core.highlighting import (
    fitting,
    match_scores,
    read_sentences,
    shortened,
    with_highlight,
)
from debater.core.text import count_words, one_line, sentence_spans
from debater.journal import Playbook
from debater.library.cutting.article import Article
from debater.library.cutting.cards import LONGEST_PIECE, SEAT, card_from, has_tag, name_of
from debater.library.cutting.citing import CiteWords, cited, front_matter, lacks_cite
from debater.models import (
    Calls,
    Model,
    Sentence,
    render_prompt,
)

MAX_SHOWN_WORDS = 6000

_CLAUSE_END = re.compile(r"[,;:]\s+|\s[—–]\s|—")
_SHORTEST_CLAUSE = 3
_REACH_CHARACTERS = 6000


class CardCut(BaseModel):
    reason: str
    verdict: Literal["supports", "nothing supports the claim"]
    highlight: list[int]
    underline: list[int]
    tag: Sentence


class CitedCardCut(CardCut):
    cite: CiteWords | None = None


class SentencesToRead(BaseModel):
    read: list[int]


class _Piece(NamedTuple):
    """A clause, placed in the paragraphs joined by line ends."""

    span: Span
    sentence: Span
    paragraph: int


class ByChoice:
    """The model chooses the words. If it gives no usable highlighting, the ranker does."""

    cautions: tuple[str, ...] = ()

    async def highlight(self, card: Card, words: int, calls: Calls, model: Model, playbook: Playbook) -> Card:
        claim = card.tag
        choices = read_sentences(shortened(card, claim, _room(model)))
        texts = [words_in(card.text, spans)[:LONGEST_PIECE] for spans in choices]
        prompt = render_prompt(
            playbook, "cutter", task="highlight", claim=claim, words=words, sentences=texts
        )
        try:
            reply = await calls.ask(model, prompt, SentencesToRead, SEAT)
        except ReplyError:
            return shortened(card, claim, words)
        spans = fitting(card.text, [choices[index] for index in _indexes(reply.read, len(choices))], words)
        if not spans or count_words(words_in(card.text, spans)) > words:
            return shortened(card, claim, words)
        return with_highlight(card, spans)

    async def cut(
        self, article: Article, claim: str, words: int, calls: Calls, model: Model, playbook: Playbook
    ) -> Card:
        text = "\n".join(article.paragraphs)
        pieces = _offered(article, claim, _room(model))
        shown = [
            [(number, text[slice(*piece.span)][:LONGEST_PIECE]) for number, piece in group]
            for _, group in groupby(enumerate(pieces, 1), lambda pair: pair[1].paragraph)
        ]
        lines = front_matter(article) if lacks_cite(article) else []
        prompt = render_prompt(
            playbook, "cutter", task="cut", claim=claim, words=words, paragraphs=shown, front_matter=lines
        )
        reply = await calls.ask(model, prompt, CitedCardCut if lines else CardCut, SEAT, _is_whole)
        if isinstance(reply, CitedCardCut) and reply.cite:
            article = cited(article, reply.cite)
        if reply.verdict != "supports":
            raise InputError(
                f"{model.name} found nothing in {name_of(article)} for that claim: "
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

        return card_from(article, text[start:end], placed(underlined), placed(read)).but(
            tag=one_line(reply.tag)
        )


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
        characters -= min(piece.span[1] - piece.span[0], LONGEST_PIECE) + 6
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


def _room(model: Model) -> int:
    return min(MAX_SHOWN_WORDS, model.profile.context_tokens // 4)


def _is_whole(reply: CardCut) -> str | None:
    if reply.verdict != "supports":
        return None
    return (
        has_tag(reply.tag)
        if reply.highlight
        else "Nothing is highlighted. Give the numbers of the pieces to read."
    )
