"""Cutting with a small model, which cannot choose from a list."""

import asyncio
import re
from collections.abc import Sequence

from pydantic import BaseModel

from debater.core.cards import Card, words_in
from debater.core.errors import InputError
from debater.core.highlighting import (
    fitting,
    match_scores,
    read_sentences,
    shortened,
    with_highlight,
)
from debater.core.text import count_words, one_line
from debater.journal import Playbook
from debater.library.cutting.article import Article
from debater.library.cutting.cards import LONGEST_PIECE, SEAT, card_from, has_tag, name_of
from debater.models import (
    Calls,
    Model,
    Sentence,
    load_encoder,
    render_prompt,
)

_MOST_ENCODED = 100
_PREAMBLE = re.compile(r"^(?:The|This) (?:passage|text|author|article)(?: \w+|'s main point is) that (?=\w)")


class CardTag(BaseModel):
    tag: Sentence


class ByRank:
    """The ranker finds the words, and the model only tags them."""

    cautions = (
        "With a small model the passage is chosen by its subject alone. Check that it agrees with you.",
    )

    async def highlight(self, card: Card, words: int, calls: Calls, model: Model, playbook: Playbook) -> Card:
        return shortened(card, card.tag, words)

    async def cut(
        self, article: Article, claim: str, words: int, calls: Calls, model: Model, playbook: Playbook
    ) -> Card:
        scores = match_scores(article.paragraphs, claim)
        if not any(scores):
            raise InputError(
                f"{name_of(article)} has none of the claim's words. Reword the claim, or try another source."
            )
        scores = await asyncio.to_thread(_by_meaning, article.paragraphs, claim, scores)
        # A title matches well and proves nothing.
        best = max(
            range(len(scores)), key=lambda n: scores[n] * min(1, count_words(article.paragraphs[n]) / 30)
        )
        text = article.paragraphs[best]
        card = card_from(article, text, ((0, len(text)),), ((0, len(text)),))
        if count_words(text) > words:
            choices = read_sentences(card)
            texts = [words_in(text, spans) for spans in choices]
            scores = await asyncio.to_thread(_by_meaning, texts, claim, match_scores(texts, claim))
            ranked = sorted(range(len(choices)), key=lambda n: -scores[n])
            card = with_highlight(
                card, fitting(text, [choices[n] for n in ranked if scores[n] > 0] or choices, words)
            )
        prompt = render_prompt(playbook, "cutter", task="tag", read=card.read[:LONGEST_PIECE])
        reply = await calls.ask(model, prompt, CardTag, SEAT, lambda reply: has_tag(reply.tag))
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
