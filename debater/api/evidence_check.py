"""Whether a library has the cards that a round's agents have yet to read."""

from collections.abc import Sequence
from itertools import pairwise

from debater.core.defaults import ADD_EVIDENCE
from debater.core.errors import InputError
from debater.core.formats import Slot
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.stems import stems
from debater.core.text import counted, plain_words, without_resolved
from debater.library import Library

_ON_TOPIC = 1 / 3
"""The share of a side's cards that should match the resolution's words. Off-case cards seldom do."""
_ANY_RESOLUTION = (
    "resolved united states federal government ought substantially significantly increase reduce balance"
)


def agents_slots(settings: Settings, given: int = 0) -> list[Slot]:
    """The speeches that agents have yet to write, after `given` speeches."""
    slots = settings.format.slots[given : 1 if settings.case_only else None]
    return [slot for slot in slots if slot.name not in (*settings.humans, *settings.cases)]


def needs_cards(settings: Settings, given: int = 0) -> bool:
    """Whether any of those speeches may read a card."""
    return settings.format.evidence and any(
        slot.cards or slot.opens for slot in agents_slots(settings, given)
    )


def matches(library: Library, resolution: str, most: int, side: Side | None = None) -> int:
    """How many cards, up to `most`, share a word with the resolution."""
    return len(library.search(without_resolved(resolution), most, side=side, embeddings=False))


def on_topic(library: Library, resolution: str, most: int, side: Side | None = None) -> int:
    """How many cards, up to `most`, say three of the resolution's own words, or two of them in a row."""
    topic = " ".join(word for word in plain_words(resolution) if not stems(word) <= stems(_ANY_RESOLUTION))
    if len(wanted := stems(topic)) < 2:
        return matches(library, topic or resolution, most, side)
    phrases = _pairs(topic)
    found = library.search(topic, 3 * most, side=side, embeddings=False)
    said = (" ".join([*card.origin.headings, card.tag, card.read]) for card in found)
    return min(most, sum(len(wanted & stems(each)) >= 3 or bool(phrases & _pairs(each)) for each in said))


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(stem for word in plain_words(text) for stem in stems(word)))


def refuse_if_empty(library: Library, resolution: str) -> None:
    """Raise unless the library is there and has a card on the resolution."""
    if not library.path.exists():
        raise InputError(f"There is no library at {library.path}. Check the path. {ADD_EVIDENCE}")
    if not matches(library, resolution, 1):
        raise InputError(
            f'No cards match "{resolution}" in {library.path} ({len(library):,} cards). {ADD_EVIDENCE}'
        )


def thin_warning(library: Library, resolution: str, slots: Sequence[Slot]) -> str:
    """What to say if the library is too thin for these speeches, or "" if it is not."""
    outcome = f"Expect speeches with few cards, or cards off the topic. {ADD_EVIDENCE}"
    wanted = sum(slot.cards for slot in slots)
    if wanted and len(library) < wanted:
        has = counted(len(library), "card")
        return f"The library is thin: it has {has}, and the agents' speeches read up to {wanted}. {outcome}"
    for side in Side:
        wanted = sum(slot.cards for slot in slots if slot.side is side)
        enough = int(wanted * _ON_TOPIC)
        if enough and (found := on_topic(library, resolution, enough, side)) < enough:
            return (
                f"The library is thin for the {side}: it has {counted(found, 'card')} on this resolution for "
                f"that side, whose speeches read up to {wanted}. {outcome}"
            )
    return ""
