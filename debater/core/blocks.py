"""A team's files: blocks that were written before the round, to be read as they stand."""

from functools import cached_property
from typing import Any, Literal

from debater.core.cards import Card
from debater.core.defaults import DEFAULT_WPM
from debater.core.digests import digest_of
from debater.core.frozen import Frozen
from debater.core.moves import Move
from debater.core.sides import Side
from debater.core.speeches import seconds_for
from debater.core.text import counted

Use = Literal["shell", "frontline", "extension", "answer"]
"""It opens a position; first answers one; carries one on in a later speech; or answers one argument."""


class BlockHeading(Frozen):
    """What a block is for. It has none of the block's words."""

    id: str = ""
    title: str
    source: str = ""
    use: Use
    speech: str = ""
    """The slot that it was written for; empty if its headings do not say."""
    position: str = ""
    """The position, as the file names it."""
    kind: str = ""
    number: int | None = None
    """As in "AT: Advantage 2"."""
    whose: Side | None = None
    """The side that runs the position, if the headings say."""
    argument: str = ""
    """The one argument that it answers."""
    lines: int = 0

    @property
    def name(self) -> str:
        """Its title, with its position if the title leaves that out."""
        return (
            self.title
            if self.position.casefold() in self.title.casefold()
            else f"{self.title} [{self.position}]"
        )


class Block(BlockHeading):
    """Cards and analytics, in the order to be read."""

    moves: tuple[Move, ...]
    """Each points at nothing yet. In a shell, each has its part."""
    notes: str = ""
    """What its writer tells the team, and nobody says."""

    @property
    def cards(self) -> list[Card]:
        return [card for move in self.moves for card in move.cards]

    @cached_property
    def words(self) -> int:
        return sum(move.words for move in self.moves)

    @property
    def heading(self) -> BlockHeading:
        return BlockHeading(**{name: getattr(self, name) for name in BlockHeading.model_fields})


class FileNote(Frozen):
    """What a file says outside any block, such as a strategy or questions to ask."""

    source: str
    heading: str
    text: str


class FileIndex(Frozen):
    """What a round's settings keep of a side's files."""

    path: str
    """Where the round's folder keeps the files as they were read."""
    sources: tuple[str, ...]
    only: bool = False
    """The side reads no card, and opens no position, that is not in them."""
    blocks: tuple[BlockHeading, ...] = ()


class Files(Frozen):
    """What was found in one side's files."""

    side: Side
    sources: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()
    loose: tuple[Card, ...] = ()
    """Cards in no block. They can be searched for."""
    notes: tuple[FileNote, ...] = ()
    remarks: tuple[str, ...] = ()
    """What was skipped or guessed."""
    wpm: int = DEFAULT_WPM

    @property
    def cards(self) -> list[Card]:
        return [*(card for block in self.blocks for card in block.cards), *self.loose]

    @property
    def latest_year(self) -> int | None:
        """The year that its newest evidence is from. A lone later date is more often a misread cite."""
        years = sorted(card.year for card in self.cards if card.year)
        return years[len(years) * 19 // 20] if years else None

    @property
    def path(self) -> str:
        """Its place in a round's folder. Other files have another, so that none is ever overwritten."""
        return f"files/{self.side}-{digest_of(self.model_dump_json())}.json"

    def index(self, *, only: bool = False) -> FileIndex:
        headings = tuple(block.heading for block in self.blocks)
        return FileIndex(path=self.path, sources=self.sources, only=only, blocks=headings)

    @property
    def summary(self) -> str:
        """One line, such as "The neg's files: 2 shells, 3 frontlines; 21 cards in 1 file."."""
        uses = [block.use for block in self.blocks]
        found = ", ".join(counted(uses.count(use), use) for use in dict.fromkeys(uses)) or "no blocks"
        cards, files = counted(len(self.cards), "card"), counted(len(self.sources), "file")
        return f"The {self.side}'s files: {found}; {cards} in {files}."

    def describe(self, most: int | None = None) -> str:
        """The summary, the first `most` blocks, and whatever was skipped or guessed."""
        rows, source = [self.summary], ""
        for block in self.blocks[:most]:
            rows += [f"  {block.source}"] * (block.source != source)
            source = block.source
            minutes, seconds = divmod(round(seconds_for(block.words, self.wpm)), 60)
            analytics = sum(move.is_analytic for move in block.moves)
            size = f"{counted(len(block.cards), 'card')}, {counted(analytics, 'analytic')}"
            rows.append(f"    {minutes:2}:{seconds:02}  {block.use:9}  {block.name} ({size})")
        if most is not None and len(self.blocks) > most:
            rows.append(f"  and {counted(len(self.blocks) - most, 'more block')}")
        rows += [f"  {counted(len(self.loose), 'card')} in no block, to search"] * bool(self.loose)
        return "\n".join([*rows, *(f"  {remark}" for remark in self.remarks[:most])])

    def to_json(self) -> dict[str, Any]:
        """What was found, as plain data, without the cards."""
        blocks = [
            block.heading.model_dump(mode="json")
            | {"cards": len(block.cards), "seconds": round(seconds_for(block.words, self.wpm), 1)}
            for block in self.blocks
        ]
        told = self.model_dump(mode="json", include={"side", "sources", "remarks"})
        return told | {"blocks": blocks, "loose_cards": len(self.loose)}

    def __str__(self) -> str:
        return self.describe()

    __repr__ = __str__
