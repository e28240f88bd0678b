"""What a stored card may be, other than one author's words."""

import re

from debater.core.cards import Card

_CITE = re.compile(r"\b[A-Z][a-z]+,? [‘’']?\d{1,2}(?:/\d{1,2})?\s*[\[(][^\n]{0,600}?https?:")


def doubt(card: Card) -> str:
    """Why the body may hold someone else's words, as a sentence for the user, or "" if nothing suggests it."""
    found = "http" in card.text and _CITE.search(card.text)
    return f'The body has what looks like another cite, at "{found[0][:40]}".' if found else ""


def is_note(card: Card) -> bool:
    """Whether it is a debater's own writing, such as a file's instructions or a typed block, and not evidence."""
    is_cited = card.author or card.year or card.origin.fiction
    return bool(card.cite) and not (is_cited or card.underline or card.highlight or "http" in card.cite)
