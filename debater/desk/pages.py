"""A card as a debater reads it: listed in a line, or whole, with its sentences numbered."""

import re

from debater.core.cards import Card, Span
from debater.core.highlighting import skipped_qualifiers
from debater.core.notes import CardNote, Cut
from debater.core.text import count_words, one_line, sentence_spans, speakable
from debater.library.doubts import doubt

WHOLE_CHARACTERS = 7000
"""A longer card is shown in part. Five real cards in six are shorter."""
_PASTED_CITE = re.compile(r"https?://|\b[A-Z][a-z]+,? [‘’']?\d{1,2}(?:/\d{1,2})?\s*[\[(]")
"""Another card's cite, pasted into a body. What follows may be another author's, so it is never hidden."""
_CITE_WORDS = 45
_MOST_CITES = 3
_TAG_WORDS = 26


def listing(card: Card) -> str:
    """A search result: the short cite, the tag that it came with, and where it was filed."""
    filed = f" [{speakable(card.origin.headings[-1], 6)}]" if card.origin.headings else ""
    return f"{card.spoken_cite}: {' '.join(card.tag.split()[:_TAG_WORDS])}{filed}"


def source(card: Card) -> str:
    """The start of a card's cite, without its address."""
    return " ".join([word for word in card.cite.split() if "://" not in word][:_CITE_WORDS])


def whole(card: Card, most: int = WHOLE_CHARACTERS) -> str:
    """The cite and the text, with the read words between « and ». A long card is shown around those words."""
    sentences = sentence_spans(card.text)
    rows, reached = [], 0
    for place in _shown(card, sentences, most):
        rows += ["[…]"] * (place > reached) + [f"({place + 1}) {_marked(card, sentences[place])[:most]}"]
        reached = place + 1
    rows += ["[…]"] * (reached < len(sentences))
    warnings = "".join(f"\n{warning}" for warning in (*skipped_qualifiers(card)[:2], doubt(card)) if warning)
    return f"Cite: {source(card)}\nText, {count_words(card.read)} words marked: {' '.join(rows)}{warnings}"


def _shown(card: Card, sentences: list[Span], most: int) -> list[int]:
    """The sentences that fit: the marked ones, then the rest of their paragraphs, then others."""
    read = card.read_spans
    marked = [at for at, (start, end) in enumerate(sentences) if any(a < end and start < b for a, b in read)]
    paragraph = [card.text.count("\n", 0, start) for start, _ in sentences]
    homes = {paragraph[at] for at in marked}

    def distance(at: int) -> tuple[bool, int]:
        return paragraph[at] not in homes, min((abs(at - other) for other in marked), default=0)

    shown: list[int] = []
    for at in sorted(range(len(sentences)), key=distance):
        most -= sentences[at][1] - sentences[at][0]
        if most < 0 and shown:
            break
        shown.append(at)
    cites = [at for at in range(max(shown, default=0)) if _PASTED_CITE.search(card.text, *sentences[at])]
    return sorted({*shown, *cites[-_MOST_CITES:]})


def _marked(card: Card, sentence: Span) -> str:
    reached, end = sentence
    pieces = []
    for low, high in card.read_spans:
        low, high = max(low, reached), min(high, end)
        if low < high and card.text[low:high].strip():
            pieces += [card.text[reached:low], f"«{card.text[low:high]}»"]
            reached = high
    return one_line("".join([*pieces, card.text[reached:end]]).replace("» «", " ").replace(" »", "» "))


def noted(note: CardNote) -> str:
    """A note on one line."""
    parts = {"Proves": note.proves, "Source": note.standing, "Gives away": note.gives_away}
    return " ".join(f"{label}: {text}" for label, text in parts.items() if text)


def ready(cut: Cut) -> str:
    """A cut card as it would be heard, with its note."""
    words = count_words(f"{cut.tag} {cut.card.spoken_cite} {cut.card.read}")
    rows = [
        f"{cut.card.spoken_cite}, {words} words with its tag.",
        f"Tag: {cut.tag}",
        f"Reads: {cut.card.read}",
    ]
    return "\n  ".join(filter(None, [*rows, noted(cut.note)]))
