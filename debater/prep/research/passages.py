"""A stretch of an article with numbered sentences, and the cards that pointers into it make."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby

from debater.core.cards import Card, Span, merge_spans
from debater.core.text import count_words, one_line, sentence_spans, sentences
from debater.desk.marking import marked
from debater.library.cutting import Article
from debater.library.cutting.cards import card_from
from debater.models.counting import CHARACTERS_PER_WORD

_MOST_PARAGRAPHS = 6
"""Words further than this from the first that are read belong to another card."""


@dataclass(frozen=True)
class Excerpt:
    """As many paragraphs of an article as one call shows. `first` is the place of the first in it."""

    article: Article
    first: int
    paragraphs: tuple[str, ...]

    @cached_property
    def _text(self) -> str:
        return "\n".join(self.paragraphs)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(paragraph) + 1 for paragraph in self.paragraphs)]

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self._text)

    def numbered(self) -> list[str]:
        """Each paragraph, with a number before each sentence."""
        return [
            " ".join(f"({number}) {one_line(self._text[start:end])}" for number, (start, end) in group)
            for _, group in groupby(enumerate(self._sentences, 1), lambda pair: self._holding(pair[1][0]))
        ]

    def sentences_of(self, card: Card) -> tuple[int, int] | None:
        """The numbers of the first and last sentences of a card that was cut from here."""
        body = self.article.unmarked(card.text)
        if (start := self._text.find(body)) < 0:
            return None
        starts = [span[0] for span in self._sentences]
        return bisect_right(starts, start), bisect_right(starts, start + len(body) - 1)

    def card(self, pointers: Sequence[str], context: Sequence[int], cite: Article) -> Card | None:
        """The whole paragraphs that hold the words pointed at. None if the pointers point at nothing."""
        count = len(self._sentences)
        usable = [
            each for each in pointers if (at := re.match(r"\W*(\d{1,5})", each)) and 0 < int(at[1]) <= count
        ]
        read = marked(Card(id="passage", tag="", cite="", text=self._text), usable).highlight
        if not read:
            return None
        low = high = self._holding(read[0][0])
        reach = min(low + _MOST_PARAGRAPHS - 1, self._holding(read[-1][1] - 1))
        while high < reach and self.first + high + 1 not in self.article.gaps:
            high += 1
        start, end = self._starts[low], self._starts[high + 1] - 1
        if read[-1][1] > end + 1:
            # Its tag was written for all of the words, so a part of them would not bear it out.
            return None
        touched = [span for span in self._sentences if any(a < span[1] and span[0] < b for a, b in read)]
        underline = [*touched, *(self._sentences[number - 1] for number in context if 0 < number <= count)]

        def placed(spans: Sequence[Span]) -> tuple[Span, ...]:
            inside = [(a, a + len(self._text[a:b].rstrip())) for a, b in merge_spans(spans)]
            return merge_spans((max(a, start) - start, min(b, end) - start) for a, b in inside)

        return card_from(cite, self._text[start:end], placed(underline), placed(read))

    def around(self, card: Card) -> tuple[str, str]:
        """The two sentences before a card and the three after, where an author may take it back."""
        before, _, after = "\n".join(self.article.paragraphs).partition(card.text)
        return " ".join(sentences(before[-1500:])[-2:]), " ".join(sentences(after[:1500])[:3])

    def _holding(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def passages(article: Article, words: int) -> list[Excerpt]:
    """The article in stretches of about equal length, each of at most `words`."""
    pieces = _short_paragraphs(article, words)
    sizes = list(map(_size, pieces.paragraphs))
    even = sum(sizes) / -(-sum(sizes) // words)
    starts, size = [0], 0
    for at, more in enumerate(sizes):
        if size and (size + more > words or size >= even):
            starts.append(at)
            size = 0
        size += more
    ends = [*starts[1:], len(sizes)]
    return [Excerpt(pieces, a, pieces.paragraphs[a:b]) for a, b in zip(starts, ends, strict=True)]


def _short_paragraphs(article: Article, words: int) -> Article:
    """The article, with any paragraph too long for one call in pieces that no card may join."""
    paragraphs: list[str] = []
    gaps = set()
    for at, paragraph in enumerate(article.paragraphs):
        for number, piece in enumerate(
            _pieces(paragraph, words) if _size(paragraph) > words else [paragraph]
        ):
            if number or at in article.gaps:
                gaps.add(len(paragraphs))
            paragraphs.append(piece)
    return article.but(paragraphs=tuple(paragraphs), gaps=frozenset(gaps))


def _pieces(paragraph: str, words: int) -> Iterator[str]:
    """Runs of whole sentences, each about as long as a card."""
    start, most = 0, min(words, 250) * 2
    for _, end in sentence_spans(paragraph):
        if end - start >= most or end == len(paragraph):
            yield from filter(
                None, (paragraph[at : min(end, at + words)].strip() for at in range(start, end, words))
            )
            start = end


def _size(paragraph: str) -> int:
    """In words, also where a language has no spaces."""
    return max(1, count_words(paragraph), len(paragraph) // CHARACTERS_PER_WORD)
