"""What a person who is building a speech may look up at a side's desk."""

from dataclasses import replace
from functools import cached_property

from debater.core.blocks import Block, Files
from debater.core.cards import Card
from debater.core.drafts import SpeechDraft
from debater.core.duplicates import is_among
from debater.core.errors import InputError
from debater.core.highlighting import match_scores, shortened, skipped_qualifiers
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.speeches import Speech, words_within
from debater.core.text import one_line
from debater.desk.desk import Desk
from debater.library.doubts import doubt

_UNMARKED_SECONDS = 30


class CardLookup:
    """The desk's own searches and rules, for a person. Nothing that they look at is journalled.

    With `any_side`, as outside a round, a card that is named may be one that was cut for the other side.
    """

    def __init__(self, desk: Desk, *, any_side: bool = False) -> None:
        self._any_side = any_side
        self.desk = replace(desk, events=(), record=lambda _: None)

    async def search(self, query: str, top: int) -> list[Card]:
        """The best cards that the side may still read, from its files and the library."""
        found = await self.desk.search(query, top) if query.strip() else []
        return [self.offered(card.id, card.origin.source) for card in found]

    async def beside(self, card: Card, top: int) -> list[Card]:
        """The cards that a team filed with this one, in its order."""
        return [self.offered(each.id, each.origin.source) for each in await self.desk.beside(card, top)]

    @cached_property
    def fitting(self) -> dict[str, str]:
        """For the id of each block that answers or extends something now on the flow, that position."""
        replies = sorted(self.desk.fitting.replies, key=lambda reply: not reply.is_due)
        return {reply.block.id: reply.sheets[0] for reply in replies}

    def blocks(self, query: str = "") -> list[Block]:
        """The side's unread blocks, with those for this speech first; or those that match a query."""
        desk = self.desk
        read = {move.block for move in desk.flow.moves_by(desk.side)}
        blocks = [block for block in desk.files.blocks if block.id not in read] if desk.files else []
        if not query.strip():
            place = {id: at for at, id in enumerate(self.fitting)}
            return sorted(
                blocks, key=lambda block: (place.get(block.id, len(place)), self._is_for_another(block))
            )
        titles = match_scores([block.name for block in blocks], query)
        bodies = match_scores([" ".join(move.spoken for move in block.moves) for block in blocks], query)
        scores = [title + body for title, body in zip(titles, bodies, strict=True)]
        return [blocks[at] for at in sorted(range(len(blocks)), key=lambda at: -scores[at]) if scores[at]]

    def _is_for_another(self, block: Block) -> bool:
        slot = self.desk.slot
        return (
            block.speech != slot.name
            if block.speech
            else block.use == "shell" and block.kind not in slot.opens
        )

    def block(self, id: str) -> Block:
        """One of the side's own blocks."""
        for block in self.desk.files.blocks if self.desk.files else ():
            if block.id == id:
                return block
        raise InputError(f"The {self.desk.side}'s files have no such block. Search again.")

    def offered(self, id: str, source: str = "", move: str = "") -> Card:
        """A card whole: as a move read it, or else as the side's files or the library have it.

        A team's highlighting is left as it is, for a person to shorten. A card with none is cut to length.
        """
        desk = self.desk
        if move:
            cuts = list(desk.flow.moves[move].cards) if move in desk.flow.moves else []
        else:
            cuts = [card for card in desk.files.cards if card.id == id] if desk.files else []
            cuts += desk.library.cuts(id) if desk.library else []
            cuts = [card for card in cuts if self._any_side or card.origin.side is not desk.side.opponent]
        if cuts := [card for card in cuts if card.id == id]:
            card = next((card for card in cuts if card.origin.source == source), cuts[0])
            words = words_within(_UNMARKED_SECONDS, desk.round.settings.wpm)
            return card if card.highlight or move else shortened(card, card.tag, words)
        raise InputError(f'The {desk.side} has no card "{one_line(id)[:40]}" to read. Search again.')


def heard(round: Round) -> list[Move]:
    """The moves of both sides that read cards, from the latest speech back."""
    return [move for speech in reversed(round.speeches) for move in speech.moves if move.cards]


def warnings_on(card: Card, round: Round) -> list[str]:
    """What a speaker should know before reading a card so."""
    read = (move.id for move in heard(round) if is_among(card, move.cards))
    repeats = [f"It was read in {id}." for id in read]
    return [*repeats[-1:], *filter(None, [doubt(card)]), *skipped_qualifiers(card)]


def credited(speech: Speech, draft: SpeechDraft, files: Files | None) -> Speech:
    """The draft's speech, with each move that is still as a block has it marked as that block's."""
    taken = {piece.block for piece in draft.pieces}
    blocks = [block for block in files.blocks if block.id in taken] if files else []

    def block_of(move: Move) -> str:
        return next((block.id for block in blocks if _has(block, move)), "")

    return speech.but(moves=[move.but(block=block_of(move)) for move in speech.moves])


def _has(block: Block, move: Move) -> bool:
    if move.cards:
        return any(card.id == move.cards[0].id for card in block.cards)
    return move.text in one_line(" ".join(f"{each.signpost} {each.text}" for each in block.moves))
