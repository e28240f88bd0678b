"""The cards that one debater, or one chat, has in front of it."""

from collections.abc import Sequence
from itertools import chain, takewhile, zip_longest

from debater.core.cards import Card
from debater.core.duplicates import same_evidence
from debater.core.highlighting import shortened
from debater.core.notes import CardNote, Cut
from debater.core.speeches import words_within
from debater.core.text import speakable
from debater.desk import pages
from debater.desk.desk import Desk
from debater.desk.marking import marked

MOST_SEARCHES = 12
MOST_OPENED = 14
_RESULTS = 8
_FILED = 12
_MOST_FILES = 4
_LONGEST_CARD_SECONDS = 45


class Shelf:
    """Numbers each card as it is first shown. A card can be cut only once it has been opened.

    `room` is the most characters that one look at the library may return.
    """

    def __init__(self, desk: Desk, chat: str, room: int) -> None:
        self._desk, self._chat, self._room = desk, chat, room
        self._cards: list[Card] = []
        self._opened: set[int] = set()
        self.cuts: dict[int, Cut] = {}

    def card(self, number: int) -> Card | None:
        return self._cards[number - 1] if 0 < number <= len(self._cards) else None

    def number(self, card: Card) -> int:
        """The card's number here, which it is given if it has none."""
        ids = [each.id for each in self._cards]
        if card.id not in ids:
            self._cards.append(card)
        return [*ids, card.id].index(card.id) + 1

    async def look(
        self,
        searches: Sequence[str] = (),
        opening: Sequence[int] = (),
        beside: Sequence[int] = (),
        *,
        results: int = _RESULTS,
        best: int = 0,
    ) -> str:
        """Results as a line each, then cards whole: those asked for, and the `best` few that were found."""
        queries = list(filter(None, dict.fromkeys(speakable(each, 40) for each in searches)))[:MOST_SEARCHES]
        found = {f"Search: {query}": await self._desk.search(query, results, self._chat) for query in queries}
        leaders = [card for card in chain.from_iterable(zip_longest(*found.values())) if card]
        for number in beside[:_MOST_FILES]:
            if card := self.card(number):
                found[f"Filed with card {number}"] = await self._desk.beside(card, _FILED, self._chat)
        shown = [self._listed(heading, cards) for heading, cards in found.items()]
        unopened = [n for n in dict.fromkeys(map(self.number, leaders)) if n not in {*self._opened, *opening}]
        wanted = [n for n in dict.fromkeys([*opening, *unopened[:best]]) if self.card(n)]
        room, left = self._room - sum(map(len, shown)), []
        for count, number in enumerate(wanted):
            page = self._page(number)
            if count and (count >= MOST_OPENED or len(page) > room):
                left.append(number)
            else:
                self._opened.add(number)
                shown.append(page)
                room -= len(page)
        if left := [number for number in left if number in opening]:
            shown.append(f"There was no room to open {', '.join(map(str, left))}.")
        return "\n\n".join(shown)

    def _listed(self, heading: str, cards: list[Card]) -> str:
        seen = len(self._cards)
        numbers = [self.number(card) for card in cards]
        rows = [f"{n}. {pages.listing(card)}" for n, card in zip(numbers, cards, strict=True) if n > seen]
        if again := [str(number) for number in numbers if number <= seen]:
            rows.append(f"Shown before: {', '.join(again)}")
        return "\n".join([heading, *(rows or ["Nothing."])])

    def _page(self, number: int) -> str:
        card = self._cards[number - 1]
        return f"OPEN {number}. {pages.listing(card)}\n{pages.whole(card)}"

    def cut(self, number: int, tag: str, read: Sequence[str], note: CardNote) -> Cut | None:
        """Make a card ready, reading the words pointed at. None for a card that was never opened."""
        if number not in self._opened:
            return None
        earlier = self.cuts[number].card if number in self.cuts else self._cards[number - 1]
        most = words_within(_LONGEST_CARD_SECONDS, self._desk.round.settings.wpm)
        card = marked(shortened(marked(earlier, read), tag, most), ())
        self.cuts[number] = Cut(card=card, tag=tag, note=note.but(card=card.id))
        return self.cuts[number]

    def take(self, cut: Cut) -> int:
        """Put on this shelf a card that was cut elsewhere, and give its number here."""
        number = self.number(cut.card)
        if self.cuts.get(number, cut) != cut:
            # Two researchers may cut one card for different ends, and the writer chooses between them.
            self._cards.append(cut.card)
            number = len(self._cards)
        self.cuts[number] = cut
        return number

    def show(self, number: int) -> str:
        """A cut card as it would be heard, and any earlier one that cannot be read beside it."""
        cut = self.cuts[number]
        earlier = takewhile(lambda other: other != number, self.cuts)
        twins = [str(other) for other in earlier if same_evidence(self.cuts[other].card, cut.card)]
        warning = f"\n  It shares its text with {' and '.join(twins)}: read only one." if twins else ""
        return f"READY {number}. {pages.ready(cut)}{warning}"
