"""Handing a judge the whole text of the cards that the debaters disputed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from debater.core.ballots import CalledCard
from debater.core.cards import Card
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.text import one_line, plain_words, spaced
from debater.judging.pages import words_by_id

MOST_CARDS = 4
"""A judge who reads more is judging the files, and no longer the debate."""
MOST_CHARACTERS = 30_000
"""The longest card that is handed over: about ten times the median one."""
_MOST_LISTED = 12

NO_TEXT = "the round holds no more of it than was read aloud"
UNDISPUTED = "the judge pointed to no opponent's words that dispute it"
TOO_MANY = f"a judge reads at most {MOST_CARDS} cards"
TOO_LONG = "it is too long to hand to this judge"
NO_REPLY = "the judge gave no usable ballot with it"


class Call(BaseModel):
    move: str
    author: str
    disputed_in: list[str]
    dispute: str


@dataclass(frozen=True)
class Exhibit:
    """A card that was called for. If it is handed over, `card` is it."""

    called: CalledCard
    card: Card | None = None

    @property
    def marked(self) -> str:
        """The whole text, with the words that were read aloud between [[ and ]]."""
        if self.card is None:
            return ""
        # Spacing out the card's own brackets keeps its text from passing unread words off as read.
        text, pieces, reached = self.card.text, [], 0
        for start, end in self.card.read_spans:
            pieces += [_unmarked(text[reached:start]), f"[[{_unmarked(text[start:end])}]]"]
            reached = end
        return "".join([*pieces, _unmarked(text[reached:])])

    @property
    def characters(self) -> int:
        """About what it adds to a prompt."""
        about = self.called.model_dump_json()
        return len(self.marked) + len(self.card.cite if self.card else "") + 2 * len(about)

    def withheld(self, why: str) -> "Exhibit":
        """It as not handed over. An earlier reason stands."""
        return Exhibit(self.called.but(unread=self.called.unread or why))


def exhibits_for(round: Round, calls: Sequence[Call], room: int) -> list[Exhibit]:
    """Each card that these calls name, once. Those that are handed over fit in `room` characters."""
    spoken = words_by_id(round)
    exhibits: dict[tuple[str, str], Exhibit] = {}
    for call in calls[:_MOST_LISTED]:
        if (move := round.flow.moves.get(call.move.strip(" []"))) is None:
            continue
        named = (id.strip(" []") for id in call.disputed_in)
        raised = tuple(id for id in dict.fromkeys(named) if id in spoken)
        for card in _meant(move, call.author) or [None]:
            if (key := (move.id, card.id if card else "")) in exhibits:
                continue
            cite = card.spoken_cite if card else _as_said(call.author, move)
            called = CalledCard(move=move.id, cite=cite, dispute=call.dispute, disputed_in=raised)
            exhibit = Exhibit(called, card)
            if card is None or plain_words(card.text) == plain_words(card.read):
                exhibit = exhibit.withheld(NO_TEXT)
            elif not any(_can_dispute(round, id, move) for id in raised):
                exhibit = exhibit.withheld(UNDISPUTED)
            elif sum(each.card is not None for each in exhibits.values()) == MOST_CARDS:
                exhibit = exhibit.withheld(TOO_MANY)
            elif len(card.text) > MOST_CHARACTERS or exhibit.characters > room:
                exhibit = exhibit.withheld(TOO_LONG)
            exhibits[key] = exhibit
            room -= exhibit.characters
    return list(exhibits.values())


def _meant(move: Move, author: str) -> Sequence[Card | None]:
    """The move's cards by this author, or all of them if the name picks out none."""
    named = [card for card in move.cards if card.author and spaced(card.author) in spaced(author)]
    return named or move.cards


def _as_said(author: str, move: Move) -> str:
    """The judge's name for a card that we lack, if the speaker used it."""
    return one_line(author) if spaced(author) in spaced(move.spoken) else ""


def _can_dispute(round: Round, id: str, reading: Move) -> bool:
    """Whether these are an opponent's words, or a cross-examination, from after the card was read."""
    order = [slot.name for slot in round.format.slots]
    if order.index(id.rpartition(".")[0]) < order.index(reading.slot):
        return False
    move = round.flow.moves.get(id)
    return move is None or round.flow.side_of(move) is not round.flow.side_of(reading)


def _unmarked(text: str) -> str:
    return re.sub(r"[\[\]]", r" \g<0> ", text)
