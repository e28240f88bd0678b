"""Advantages from any speech, cut down to what a rater may see."""

import re
from collections.abc import Iterable
from pathlib import Path

from debater.core.cards import Card
from debater.core.formats import Format
from debater.core.frozen import Frozen
from debater.core.moves import Move
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.speeches import Speech
from debater.core.text import count_words, one_line
from debater.journal import Playbook
from debater.reading.speeches import flow_by_signposts

LEAST_CARDS = 2

_NUMBERING = re.compile(
    r"^(?:\(?(?:\d{1,2}|[A-Za-z])\s?(?:[)\]]|[.:](?=\s))|\[\w{1,2}\]|\d{1,2}\s?[-–—]+\s)\s*"
)
_DASH = re.compile(r"\s*(?:--+|—)\s*|\s+[-–]\s+")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Claim(Frozen):
    """A tag with its cards, or an analytic."""

    text: str
    cards: tuple[Card, ...]


class Advantage(Frozen):
    """An advantage without its title, signposts or numbering."""

    origin: str
    """The file or round that it is from, and its title. Raters never see this."""
    claims: tuple[Claim, ...]

    @property
    def cards(self) -> list[Card]:
        return [card for claim in self.claims for card in claim.cards]

    @property
    def words(self) -> int:
        """Those read aloud."""
        texts = [*(claim.text for claim in self.claims), *(card.read for card in self.cards)]
        return sum(map(count_words, texts))


def advantages_in(speech: Speech, origin: str, kinds: Kinds) -> list[Advantage]:
    """A first speech's advantages or contentions that read enough cards to be rated."""
    found = (
        Advantage(
            origin=f"{origin}: {position.name}",
            claims=[_claim(move) for move in speech.moves if move.position == position.name],
        )
        for position in speech.positions
        if position.kind in kinds and kinds[position.kind].numbered
    )
    return [advantage for advantage in found if len(advantage.cards) >= LEAST_CARDS]


def advantages_in_file(path: Path, format: Format, book: Playbook) -> list[Advantage]:
    empty = Round(settings=Settings(resolution="", format=format))
    return advantages_in(flow_by_signposts(empty, path, book), path.name, book.position_kinds())


def distinct(advantages: Iterable[Advantage]) -> list[Advantage]:
    """Without those that share most of their cards with an earlier one, as one team's files do."""
    kept: list[tuple[Advantage, set[str]]] = []
    for advantage in advantages:
        ids = {card.id for card in advantage.cards}
        if all(2 * len(ids & earlier) <= min(len(ids), len(earlier)) for _, earlier in kept):
            kept.append((advantage, ids))
    return [advantage for advantage, _ in kept]


def _claim(move: Move) -> Claim:
    """The move in one house style. Only numbering, punctuation and a cite typed after the tag change."""
    text = _NUMBERING.sub("", one_line(move.text).translate(_PLAIN_QUOTES))
    for card in move.cards:
        if card.author:
            text = re.sub(rf"(?i)(?<=\S)\s+{re.escape(card.author)},? '?\d{{2,4}}\W*$", "", text)
    text = _DASH.sub(" — ", text).strip(" ,:;—")
    ending = "." if text[-1:].isalnum() or text.endswith(("%", ")")) else ""
    return Claim(text=text[:1].upper() + text[1:] + ending, cards=move.cards)
