"""The cards in front of an assistant: found, opened and cut, in a round or outside one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from debater.api.assistant.forms import CardCutting, FileEntry
from debater.api.assistant.paging import PAGE_CHARACTERS, paged
from debater.api.assistant.seat import AssistantSeat, seats
from debater.checks.quotations import misquoted
from debater.checks.tags import doubts
from debater.core.cards import Card
from debater.core.defaults import ADD_EVIDENCE
from debater.core.duplicates import same_evidence
from debater.core.errors import InputError
from debater.core.notes import CardNote, Cut
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.text import count_words, one_line, plain_words, sentence_spans, spaced, speakable
from debater.desk import Desk, pages
from debater.desk.marking import marked
from debater.desk.shelf import Shelf
from debater.journal import Playbook, write_whole
from debater.library import Library
from debater.models import run_sync
from debater.models.prompts import block, quote
from debater.players.studying import NOTE_WORDS
from debater.render.labels import FICTION

RESULTS = 8
MOST_PAGES = 10
MOST_AT_ONCE = 25
_GLIMPSE_WORDS = 30


class CardTable:
    """Remembers which cut of a card was shown, and which cards have been opened.

    Cards that are in no library, and those that are cut outside a round, are kept in `folder`.
    """

    def __init__(self, library: Library, book: Playbook, folder: Path) -> None:
        self._library, self._book, self._folder = library, book, folder
        self._shown: dict[str, Card] = {}
        self._opened: set[str] = set()

    def search(self, query: str, seat: AssistantSeat | None, page: int) -> str:
        if not plain_words(query):
            raise InputError("The query is empty. Write the tag that you hope to find.")
        if not 0 < page <= MOST_PAGES:
            raise InputError(f"A search has pages 1 to {MOST_PAGES}. Try other words.")
        query, top = one_line(query)[:500], page * RESULTS
        library = self._library if len(self._library) else Library.practice()
        if seat and not seat.round.format.evidence:
            raise InputError("Nobody reads cards in this format. Argue from reasons.")
        found = (
            run_sync(seat.desk().search(query, top)) if seat else library.search(query, top, embeddings=False)
        )[top - RESULTS :]
        self._shown |= {card.id: card for card in found}
        rows = [
            f"{card.id} {pages.listing(card)}\n  Reads: {' '.join(card.read.split()[:_GLIMPSE_WORDS])} …"
            for card in found
        ]
        is_stand_in = not seat and library is not self._library
        return _said(
            f"The user's library is empty, so this is the practice packet. {ADD_EVIDENCE}" * is_stand_in,
            _fiction(found),
            block("\n".join(rows)) if rows else "No cards match. Try other words.",
            "A tag is another team's claim. Read a card with open_cards before you rely on it." * bool(rows),
            f"There may be more on page {page + 1}." * (len(found) == RESULTS and page < MOST_PAGES),
        )

    def open(self, names: Sequence[str], seat: AssistantSeat | None, page: int) -> str:
        """As many of the cards as fit. One that is asked for alone is shown whole, in pages."""
        if not 0 < len(names) <= MOST_AT_ONCE:
            raise InputError(f"Name from 1 to {MOST_AT_ONCE} cards.")
        cards = [(name, card) for name in dict.fromkeys(names) for card in self._named(name.strip(), seat)]
        shown: list[str] = []
        left, room = [], PAGE_CHARACTERS
        for name, card in cards:
            most = len(card.text) if len(cards) == 1 else pages.WHOLE_CHARACTERS
            text = f"OPEN {name}. {pages.listing(card)}\n{pages.whole(card, most)}"
            if shown and len(text) > room:
                left.append(name)
                continue
            shown.append(block(text))
            room -= len(text)
            self._shown[card.id] = card
            self._opened.add(card.id)
        notices = (
            "Where […] stands, open that card alone to read all of it." * any("[…]" in s for s in shown),
            f"There was no room for {', '.join(left)}. Open them next." * bool(left),
        )
        return _said(_fiction([card for _, card in cards]), paged("\n".join(shown), page), *notices)

    def cut(self, cuttings: Sequence[CardCutting], seat: AssistantSeat | None) -> str:
        """Each card as it will be heard, or why it was not cut. If none was, that is an error."""
        if not 0 < len(cuttings) <= MOST_AT_ONCE:
            raise InputError(f"Cut from 1 to {MOST_AT_ONCE} cards at a time.")
        desk = seat.desk() if seat else blank_desk(self._book, Side.AFF)
        rows, refused = [], 0
        for each in cuttings:
            try:
                cut, remark = self._cut(each, desk, in_round=bool(seat))
            except InputError as error:
                rows.append(f"NOT CUT {one_line(each.card)[:40]}. {error}")
                refused += 1
                continue
            if seat:
                desk.keep_cut("writer", "", cut)
                ready = seat.ready()
                number = next(n for n, other in ready.items() if other.card.id == cut.card.id)
                remark += "".join(
                    f"\n  It is the same passage as READY {n}, and only one of them can be read."
                    for n, other in ready.items()
                    if n != number and same_evidence(cut.card, other.card)
                )
            else:
                self.keep(cut.card.but(tag=cut.tag))
            rows.append(f"{f'READY {number}' if seat else f'CUT {cut.card.id}'}. {pages.ready(cut)}{remark}")
        if refused == len(cuttings):
            raise InputError(f"No card was cut. Mend these:\n{block(chr(10).join(rows))}")
        then = "In write_speech, name a card by its READY number." if seat else ""
        return _said(block("\n".join(rows)), then)

    def _cut(self, cutting: CardCutting, desk: Desk, *, in_round: bool) -> tuple[Cut, str]:
        if "." in cutting.card:
            raise InputError(
                "That is a line of the round, and a card is read only once. To use its unread words, quote "
                "them exactly in an analytic on that line."
            )
        card = self._card(cutting.card.strip())
        if card.id not in self._opened:
            raise InputError("Read it with open_cards first.")
        if in_round and not desk.may_read(card):
            raise InputError(
                "It has been read in this round, or was cut for the other side, or is ruled out. "
                "search_cards, given the round, offers only cards that you may read."
            )
        check_pointers(card, cutting.read)
        standing, gives_away = (speakable(text, NOTE_WORDS) for text in (cutting.source, cutting.gives_away))
        shelf = Shelf(desk, "", PAGE_CHARACTERS)
        run_sync(shelf.look(opening=[number := shelf.number(card)]))
        note = CardNote(card="", standing=standing, gives_away=gives_away)
        cut = shelf.cut(number, one_line(cutting.tag), cutting.read, note)
        assert cut
        check_tag(cut.tag, cut.card, desk.round.resolution)
        lost = count_words(marked(card, cutting.read).read) - count_words(cut.card.read)
        return cut, f"\n  It was too long to read, and {lost} of the words were left out." * (lost > 0)

    def keep(self, card: Card) -> None:
        """Keep a card that the assistant has read whole, so that its id works from now on."""
        write_whole(self._folder / f"{card.id}.json", card.model_dump_json())
        self._shown[card.id] = card
        self._opened.add(card.id)

    def note(self, cards: Sequence[Card]) -> None:
        """Let these cards' ids be used until the server stops."""
        self._shown |= {card.id: card for card in cards}

    def entries(self, entries: Sequence[FileEntry]) -> list[Card | str]:
        """A Word file's cards, each as it was last cut, and its analytics."""
        if not entries or any(bool(each.card) == bool(each.analytic.strip()) for each in entries):
            raise InputError("Give entries, each with either a card's id or an analytic. Or name a round.")
        filed = [
            (self._kept(each.card.strip()) or self._card(each.card.strip())) if each.card else each.analytic
            for each in entries
        ]
        cards = [*self._shown.values(), *(each for each in filed if isinstance(each, Card))]
        sources = [text for card in cards for text in (card.text, card.read, card.tag, card.cite)]
        if false := [words for each in entries for words in misquoted(each.analytic, sources)]:
            raise InputError(
                f"No card that you have been shown has {quote(false[0])} word for word. "
                "Open the card and quote it exactly, or drop the quotation marks."
            )
        return filed

    def _named(self, name: str, seat: AssistantSeat | None) -> Sequence[Card]:
        if "." not in name:
            return [self._card(name, seat)]
        move = seat.round.flow.moves.get(name.upper()) or seat.round.flow.moves.get(name) if seat else None
        if not (move and move.cards):
            raise InputError(
                f'No card was read in "{one_line(name)[:40]}". Check the id, and give the round.'
            )
        return move.cards

    def _card(self, id: str, seat: AssistantSeat | None = None) -> Card:
        if card := self._shown.get(id) or self._kept(id):
            return card
        desk = seat.desk() if seat and seat.is_debating else None
        for library in (desk and desk.library, self._library):
            if library and (cuts := library.cuts(id)):
                return next((each for each in cuts if desk and desk.may_read(each)), cuts[0])
        if cuts := Library.practice().cuts(id):
            return cuts[0]
        raise InputError(f'There is no card "{one_line(id)[:40]}". Give a whole id from search_cards.')

    def _kept(self, id: str) -> Card | None:
        if re.fullmatch(r"[0-9a-f]{16}", id):
            with suppress(OSError, ValidationError):
                return Card.model_validate_json((self._folder / f"{id}.json").read_bytes())
        return None


def check_pointers(card: Card, pointers: Sequence[str]) -> None:
    """Raise unless each pointer names words that the card has. The desk itself would only guess."""
    sentences = [card.text[start:end] for start, end in sentence_spans(card.text)]

    def lands(pointer: str) -> bool:
        place, _, words = pointer.partition(":")
        if not re.fullmatch(r"\W*\d{1,5}(?:\s*[-–]\s*\d{1,5})?\)?\s*", place):
            return False
        ends = [int(each) for each in re.findall(r"\d+", place)]
        text = spaced(" ".join(sentences[ends[0] - 1 : ends[-1]]))
        phrases = [spaced(each) for each in re.split(r"…|\.\.\.", words) if plain_words(each)]
        return 0 < ends[0] <= ends[-1] <= len(sentences) and all(each in text for each in phrases)

    if missed := [each for each in pointers if not lands(each)]:
        raise InputError(
            f'"{one_line(missed[0])[:80]}" points at no words of it. Give a sentence\'s number, '
            'or a number and its own first and last words, as in "4: first words … last words".'
        )


def check_tag(tag: str, card: Card, resolution: str) -> None:
    """Raise if our own agents could not read the card under this tag."""
    if reasons := doubts(tag, card, resolution, stance=False):
        raise InputError(
            f"It cannot be read under this tag: {'; '.join(reasons)}. Change the tag, or the words to read."
        )


def blank_desk(book: Playbook, side: Side, format: str = "hs-policy", resolution: str = "") -> Desk:
    """A desk in no round, which has no library and writes nothing down."""
    settings = seats(book, side, format, "varsity", None).but(resolution=resolution)
    slot = next(each for each in settings.format.slots if each.side is side)
    return Desk(Round(settings=settings), slot, slot.speaker, book, None, (), lambda _: None)


def _fiction(cards: Sequence[Card]) -> str:
    return FICTION if any(card.origin.fiction for card in cards) else ""


def _said(*rows: str) -> str:
    return "\n".join(filter(None, rows))
