"""A capable model holds each tag against its card's whole text, which no rule by word can do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, Field

from debater.core.addresses import without_addresses
from debater.core.cards import Card, Span
from debater.core.errors import CapReached, PromptTooLong, ReplyError
from debater.core.events import Seat, Usage
from debater.core.marks import Mark
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import one_line, quotations, sentence_spans, spaced, speakable
from debater.journal import Playbook
from debater.models import Calls, Model, render_prompt, together

TAGS_AT_ONCE = 6
"""A model that is shown more cards in one call reads each less closely."""
_MOST_CHARACTERS = 60_000
_CHARACTERS_PER_TOKEN = 2
"""Of the model's context, which leaves a third or more for the task and the reply."""
_REASON_WORDS = 50
_QUOTED_WORDS = 45


class OverclaimVerdict(BaseModel):
    card: int = Field(description="The card's number.")
    sentences: list[int] = Field(
        description="The numbers of the sentences that decide it, the main one first."
    )
    reason: str
    overclaims: bool


class TagVerdicts(BaseModel):
    verdicts: list[OverclaimVerdict]


@dataclass(frozen=True)
class TagReading:
    """What a model made of a round's tags."""

    model: str
    marks: tuple[Mark, ...]
    notes: tuple[str, ...]
    """Which tags it did not read, and why."""
    usage: Usage


@dataclass(frozen=True)
class _Tagged:
    move: Move
    sentences: list[str]
    """Those of all its cards, as their authors wrote them."""
    shown: str
    """The same, numbered, with the words read between « and »."""


async def read_tags(round: Round, calls: Calls, model: Model, playbook: Playbook) -> TagReading:
    """A mark for each tag that the model finds to claim more than its card says."""
    name = without_addresses(model.name)
    room = min(_MOST_CHARACTERS, model.profile.context_tokens * _CHARACTERS_PER_TOKEN)
    unread: dict[str, list[str]] = {}
    batches: list[tuple[Speech, list[_Tagged]]] = []
    for speech in round.speeches:
        tagged = [_tagged(move) for move in speech.moves if move.cards and move.text]
        for each in tagged:
            if len(each.shown) > room:
                unread.setdefault("the card is too long for it", []).append(each.move.id)
        batches += [(speech, some) for some in _batches([t for t in tagged if len(t.shown) <= room], room)]

    async def read(speech: Speech, some: list[_Tagged]) -> list[Mark]:
        prompt = render_prompt(playbook, "auditor", resolution=round.resolution, slot=speech.slot, cards=some)
        seat = Seat(side=None, role="auditor", slot=speech.slot)
        try:
            reply = await calls.ask(model, prompt, TagVerdicts, seat, partial(_complaint, some))
        except (ReplyError, PromptTooLong, CapReached) as error:
            why = (
                "the cap (--cap) was reached" if isinstance(error, CapReached) else "it gave no usable reply"
            )
            unread.setdefault(why, []).extend(each.move.id for each in some)
            return []
        verdicts = {each.card: each for each in reply.verdicts}
        pairs = ((each, verdicts[number]) for number, each in enumerate(some, 1))
        return [_mark(speech, each, verdict, name) for each, verdict in pairs if verdict.overclaims]

    found = await together(*(read(*batch) for batch in batches))
    notes = [f"{name} did not read the tags of {', '.join(ids)}: {why}." for why, ids in unread.items()]
    if not round.cards:
        notes.append(f"The round has no cards for {name} to read.")
    return TagReading(name, tuple(mark for some in found for mark in some), tuple(notes), calls.usage)


def _tagged(move: Move) -> _Tagged:
    spans = [(card, span) for card in move.cards for span in sentence_spans(card.text)]
    shown = " ".join(f"({count}) {_marked(*each)}" for count, each in enumerate(spans, 1))
    return _Tagged(move, [one_line(card.text[start:end]) for card, (start, end) in spans], shown)


def _marked(card: Card, sentence: Span) -> str:
    reached, end = sentence
    pieces = []
    for low, high in card.read_spans:
        if (low := max(low, reached)) < (high := min(high, end)):
            pieces += [card.text[reached:low], f"«{card.text[low:high]}»"]
            reached = high
    return one_line("".join([*pieces, card.text[reached:end]]))


def _batches(tagged: Sequence[_Tagged], room: int) -> Iterator[list[_Tagged]]:
    batch: list[_Tagged] = []
    for each in tagged:
        if len(batch) == TAGS_AT_ONCE or sum(len(one.shown) for one in (*batch, each)) > room:
            yield batch
            batch = []
        batch.append(each)
    if batch:
        yield batch


def _complaint(some: Sequence[_Tagged], reply: TagVerdicts) -> str | None:
    verdicts = {each.card: each for each in reply.verdicts}
    for number, each in enumerate(some, 1):
        if (verdict := verdicts.get(number)) is None:
            return f"Give a verdict on each of cards 1 to {len(some)}."
        if verdict.overclaims and not _pointed(each, verdict):
            return f"Point at one or more of sentences 1 to {len(each.sentences)} of card {number}."
    return None


def _pointed(tagged: _Tagged, verdict: OverclaimVerdict) -> list[int]:
    return [number for number in dict.fromkeys(verdict.sentences) if 0 < number <= len(tagged.sentences)]


def _mark(speech: Speech, tagged: _Tagged, verdict: OverclaimVerdict, name: str) -> Mark:
    move, numbers = tagged.move, _pointed(tagged, verdict)
    reason, known = (
        speakable(verdict.reason, _REASON_WORDS),
        spaced(" ".join([move.spoken, *tagged.sentences])),
    )
    if any(spaced(passage) not in known for passage in quotations(reason)):
        reason = ""
    words = tagged.sentences[numbers[0] - 1].split()
    quoted = " ".join(words[:_QUOTED_WORDS]) + " […]" * (len(words) > _QUOTED_WORDS)
    return Mark(
        check="doubtful tag",
        side=speech.side,
        slot=speech.slot,
        moves=(move.id,),
        position=move.position,
        message=one_line(
            f"In the opinion of a model, {name}, the tag of {move.id} claims too much. {reason} "
            f'Sentence {numbers[0]} of the card: "{quoted}"'
        ),
        by=name,
        sentences=tuple(numbers),
    )
