"""What scouting a case hands over: its weaknesses, and the blocks to read against it or for it."""

from itertools import groupby, pairwise
from typing import Literal

from debater.core.blocks import Use
from debater.core.cards import Card, Span, covers, merge_spans
from debater.core.events import Usage
from debater.core.formats import Format
from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.core.speeches import Speech, seconds_for
from debater.core.text import count_words

Flaw = Literal[
    "power tag", "highlighting", "taken back", "their author", "source", "age", "one study", "contradiction"
]


class Weakness(Frozen):
    """One thing that is wrong with a card."""

    kind: Flaw
    point: str
    spans: tuple[Span, ...] = ()
    """The sentences of the card that show it. With none, its cite does."""
    others: tuple[int, ...] = ()
    """The numbers of the other cards that it concerns."""
    serious: bool = False
    by: Literal["model", "code"] = "model"


class CaseCard(Frozen):
    """A card of the case, numbered from 1, and what was found on reading it."""

    number: int
    position: str
    card: Card
    read_by_model: Literal["whole", "in part", "no"] = "no"
    proves: str = ""
    """What its read words really show."""
    rests_on: str = ""
    """Its author's standing, and the study or report that it passes on."""
    weaknesses: tuple[Weakness, ...] = ()

    @property
    def label(self) -> str:
        return f"Card {self.number}, {self.card.spoken_cite}"

    def quotations(self, weakness: Weakness) -> list[str]:
        """The card's own words that show the weakness."""
        return [self.card.text[start:end].strip() for start, end in weakness.spans] or [self.card.cite]

    def passage(self, span: Span) -> list[tuple[str, bool]]:
        """A stretch of the card's text in pieces, each with whether it is read aloud."""
        text, read = self.card.text, self.card.read_spans
        # The space between two words that are read counts as read, so that a phrase is one piece.
        gaps = [(end, start) for (_, end), (start, _) in pairwise(read) if text[end:start].isspace()]
        read = merge_spans([*read, *gaps])
        runs = groupby(range(span[0], min(span[1], len(text))), lambda at: covers(read, at))
        return [("".join(text[at] for at in run).replace("\n", " "), is_read) for is_read, run in runs]


class MissingStep(Frozen):
    """A step that a chain needs, and that none of its cards supplies."""

    position: str
    point: str
    cards: tuple[int, ...] = ()
    """The numbers of the cards on either side of it."""


class PreparedQuestion(Frozen):
    """A question for cross-examination. `answer` is the best reply, where the case is our own."""

    question: str
    purpose: str
    follow_up: str
    answer: str = ""
    card: int | None = None


class BlockLine(Frozen):
    """An analytic, or a card under its tag."""

    text: str
    card: Card | None = None
    label: str = ""
    """The part of a shell, or the kind of answer."""
    is_proposal: bool = False

    @property
    def signposted(self) -> str:
        """The text after its label, as in "Link: …"."""
        is_plain = self.is_proposal or self.text.casefold().startswith(self.label)
        return self.text if is_plain or not self.label else f"{self.label.capitalize()}: {self.text}"

    @property
    def words(self) -> int:
        read = f"{self.card.spoken_cite} {self.card.read}" if self.card else ""
        return count_words(f"{self.text} {read}")


class WrittenBlock(Frozen):
    """Lines to read together in one speech."""

    use: Use
    slot: str
    position: str
    against: bool
    """The position is the opponent's."""
    they_say: str = ""
    """The one argument that it answers, if it is that narrow."""
    lines: tuple[BlockLine, ...]

    @property
    def heading(self) -> str:
        """As a team's files name it, such as "2NC — Budget DA — AT: No link"."""
        named = [self.slot, f"AT: {self.position}" if self.against else self.position]
        return " — ".join(named + [f"AT: {self.they_say}"] * bool(self.they_say))

    @property
    def as_read(self) -> list[BlockLine]:
        """The lines as they are read. Each is named, and a frontline is numbered, for the judge to flow."""
        is_named = self.use in ("shell", "frontline")
        is_numbered = self.use == "frontline" and len(self.lines) > 1
        return [
            line.but(text=f"{count}. " * is_numbered + (line.signposted if is_named else line.text))
            for count, line in enumerate(self.lines, 1)
        ]

    @property
    def cards(self) -> list[Card]:
        return [line.card for line in self.lines if line.card]

    @property
    def words(self) -> int:
        return sum(line.words for line in self.as_read)


class RankedStrategy(Frozen):
    """A set of positions to read against the case, and the last speech that they aim at."""

    name: str
    why: str
    positions: tuple[str, ...]
    goes_for: tuple[str, ...]
    """What the last speech keeps: some of those positions, and sheets of the case."""
    last_speech: str
    risk: str = ""
    lacking: tuple[str, ...] = ()
    """Positions that it calls for, and that have no shell that can be read."""


class Need(Frozen):
    """A claim for which no card was found."""

    position: str
    claim: str
    search: str = ""


class Case(Frozen):
    """The speech that opens a side's positions, and the setting that it was read in."""

    name: str
    format: Format
    speech: Speech
    resolution: str = ""
    year: int | None = None
    """The year against which a card's age is judged."""
    notes: tuple[str, ...] = ()
    """What was guessed or left out in reading it."""


class ScoutingReport(Frozen):
    """All that scouting found and wrote.

    For our own case, the questions and strategies are those to expect, and the frontlines answer them.
    """

    case: Case
    ours: bool = False
    model: str = ""
    """Empty where code alone checked the case."""
    summary: str = ""
    cards: tuple[CaseCard, ...] = ()
    missing_steps: tuple[MissingStep, ...] = ()
    questions: tuple[PreparedQuestion, ...] = ()
    strategies: tuple[RankedStrategy, ...] = ()
    """Best first."""
    blocks: tuple[WrittenBlock, ...] = ()
    needs_research: tuple[Need, ...] = ()
    dropped: tuple[str, ...] = ()
    """Each finding, question or line that failed a check, by the reason."""
    warnings: tuple[str, ...] = ()
    usage: Usage = Usage()
    """With the calls of any stopped run that this one went on from."""

    @property
    def side(self) -> Side:
        """The side that reads the blocks."""
        return self.case.speech.side if self.ours else self.case.speech.side.opponent

    @property
    def frontlines(self) -> list[WrittenBlock]:
        return [block for block in self.blocks if block.use == "frontline"]

    @property
    def is_fiction(self) -> bool:
        written = (card for block in self.blocks for card in block.cards)
        return any(card.origin.fiction for card in (*self.case.speech.cards, *written))

    def shells(self, strategy: RankedStrategy) -> list[WrittenBlock]:
        written = {block.position: block for block in self.blocks if block.use == "shell"}
        return [written[name] for name in strategy.positions if name in written]

    def seconds(self, *blocks: WrittenBlock) -> float:
        """How long these take to read."""
        return seconds_for(sum(block.words for block in blocks), self.case.speech.wpm)

    def speeches(self, strategy: RankedStrategy) -> dict[str, list[WrittenBlock]]:
        """A strategy's shells with the frontlines that are read beside them, by speech."""
        met = {*strategy.positions, *(each.name for each in self.case.speech.positions)}
        read = [*self.shells(strategy), *(block for block in self.frontlines if block.position in met)]
        return {block.slot: [each for each in read if each.slot == block.slot] for block in read}
