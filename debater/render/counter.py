"""A counterargument as text, JSON and a Word block."""

import textwrap
from collections.abc import Sequence
from typing import Any

from debater.core.addresses import without_addresses
from debater.core.counters import Counter
from debater.core.text import one_line
from debater.render import labels
from debater.render.json_shape import card_json


def counter_json(counter: Counter) -> dict[str, Any]:
    """The whole record, with each card's read words."""
    cards = [card_json(card) for card in counter.cards]
    return without_addresses(counter.model_dump(mode="json") | {"cards": cards})


def counter_text(counter: Counter) -> str:
    """The answer, its cards, the parts that it was built from, and what is still wrong with it."""
    final = [draft for draft in counter.drafts if draft.text == counter.argument and draft.feedback]
    review = final[-1].feedback[-1] if final else None
    paragraphs = [
        _title(counter),
        counter.argument,
        *(f"{card.tag} [{card.spoken_cite}] {card.read} ({card.cite})" for card in counter.cards),
        _fiction([counter]),
        f"Claim: {counter.claim}",
        f"Reasoning: {counter.reasoning}",
        f"Concession: {counter.concession}",
        {True: "The judge is satisfied.", False: "The judge is not satisfied.", None: ""}[counter.satisfied],
        f"Still to improve: {' '.join(review.points)}"
        if review and not review.accepted and review.points
        else "",
        *(f"Warning: {warning}" for warning in counter.warnings),
    ]
    return "\n\n".join(
        textwrap.fill(one_line(each), 100, break_long_words=False) for each in paragraphs if each
    )


def block_document(counters: Sequence[Counter]) -> bytes:
    """A Word file with a block for each answer: the analytic, then its cards under their own tags."""
    from debater.render.word.writer import WordWriter

    writer = WordWriter(_fiction(counters))
    for counter in counters:
        writer.heading(3, _title(counter))
        for note in (_fiction([counter]), *counter.warnings):
            writer.note(note)
        writer.analytic(counter.argument)
        for card in counter.cards:
            writer.heading(4, card.tag)
            writer.card(card)
    return writer.finish()


def _title(counter: Counter) -> str:
    return f"AT: {textwrap.shorten(one_line(counter.proposition), 150, placeholder=' …')}"


def _fiction(counters: Sequence[Counter]) -> str:
    return labels.FICTION if any(card.origin.fiction for each in counters for card in each.cards) else ""
