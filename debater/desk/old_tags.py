"""The tag that a card came with, made fit for another speech."""

import re

from debater.checks.tags import TAG_WORDS
from debater.core.cards import Card
from debater.core.text import one_line, speakable

_LEAD_IN = re.compile(
    r"^\W*(?:(?:and|but|also|next|then|first|second|third|fourth|last|finally|overall|otherwise|thus|moreover"
    r"|furthermore|additionally|independently|specifically|luckily|thankfully|unfortunately|fortunately)"
    r"(?:ly)?\b[,:—–\s-]+(?!is\b)|\[?(?:\d{1,2}|(?-i:[A-Za-z]))\s*[.)\]]\s+|\d{1,2}\s*[—–-]+\s*"
    r"|(?-i:[A-Z]{1,3})\s*[:!]\s+)",
    re.IGNORECASE,
)


def own_tag(card: Card) -> str:
    """The tag that a card came with, without the numbering and cite that tied it to someone else's speech."""
    tag = one_line(card.tag).replace("---", " — ")
    if surname := (card.author.split() or [""])[0]:
        tag = re.sub(rf"\W*\b{re.escape(surname)}\b[^.!?]{{0,25}}?\d[\d/]*\W*$", "", tag, flags=re.IGNORECASE)
    tag = re.sub(r"(?<=[.!?]) (?:[A-Z][\w&'’-]* ){1,3}[‘’']?\d{1,4}\W*$", "", tag)
    while (rest := _LEAD_IN.sub("", tag, count=1)) != tag:
        tag = rest
    tag = speakable(tag, TAG_WORDS).rstrip(" ,:;—–-")
    return tag[:1].upper() + tag[1:] + ("" if tag.rstrip('"”’').endswith((".", "!", "?")) or not tag else ".")
