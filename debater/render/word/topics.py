"""A researched topic as a team's file: the map, then shells, extensions and answers."""

from collections.abc import Iterable
from itertools import groupby

from debater.core.cards import Card
from debater.core.duplicates import distinct
from debater.core.formats import Format
from debater.core.sides import Side
from debater.core.topics import Mapped, TopicMap
from debater.render.word.writer import WordWriter


def topic_document(topic: TopicMap, format: Format, side: Side | None = None) -> bytes:
    """One side's file, or both in one. A round can read it as that side's files."""
    writer = WordWriter()
    writer.heading(1, "Map")
    writer.note(topic.resolution)
    writer.note("A model wrote these tags and texts, and chose the highlighting. Look them over.")
    for each in sorted(topic.positions, key=lambda each: each.position.side is not (side or Side.AFF)):
        writer.remark(f"{each.position.side.title()}: {each.heading}")
        for label, text in each.facts(with_shell=False):
            writer.remark(label, text, 1)
    for owner in [side] if side else Side:
        writer.heading(1, owner.title())
        speech = next((slot.name for slot in format.slots if slot.side is owner), "")
        for each in topic.positions:
            if each.position.side is owner and each.steps:
                _position(writer, each, speech)
        for each in topic.positions:
            if each.position.side is not owner and each.answers:
                writer.heading(2, f"AT: {each.position.name}")
                for step in each.answers:
                    _block(writer, step.name.capitalize(), step.cards)
    placed = {
        card for each in topic.positions for step in (*each.steps, *each.answers) for card in step.cards
    }
    others = [
        card
        for card in topic.cards
        if card not in placed and (not side or card.origin.side is not side.opponent)
    ]
    if others:
        writer.heading(1, "Other cards")
    for headings, cards in groupby(others, lambda card: card.origin.headings):
        _block(writer, " — ".join(headings), cards)
    return writer.finish()


def _position(writer: WordWriter, mapped: Mapped, speech: str) -> None:
    position = mapped.position
    shell = list(distinct(step.cards[0] for step in mapped.steps))
    writer.heading(2, position.name)
    writer.heading(3, f"{speech} — {position.name}")
    if position.text:
        writer.heading(4, f"{'Plan' if position.side is Side.AFF else 'Text'}: {position.text}")
    _block(writer, "", shell)
    for step in mapped.steps:
        if more := [card for card in step.cards if card not in shell]:
            _block(writer, f"Extension — {step.name.capitalize()}", more)


def _block(writer: WordWriter, heading: str, cards: Iterable[Card]) -> None:
    if heading:
        writer.heading(3, heading)
    for card in cards:
        writer.heading(4, card.tag)
        writer.card(card)
