"""What the headings above a card say about the position that it was cut for."""

import re

from debater.core.cards import Card
from debater.core.positions import PositionKind, kind_called
from debater.core.text import one_line, plain_words, speakable
from debater.desk import Desk

_ANSWERS = re.compile(
    r"\b(?:AT|A2|A/2)\b|(?i:\banswers? to\b|\bfrontlines?\b|\brebuttal|\b(?:2[AN]C|[12][AN]R)\b)"
)
_LABELS = re.compile(
    r"\(.*?\)|\[.*?\]|\d*:\d\d\b|"
    r"\b(?:[12][AN][CR]|(?:contention|argument|subpoint|advantage|adv|ct|c)\s*(?:\d|one|two|three|four)\b(?:\s+is\b)?"
    r"|(?:first|second|third)\s+is|adv|off|shell|aff|neg|case|v\d)\b",
    re.IGNORECASE,
)


def step_of(desk: Desk, card: Card) -> str:
    """The part or kind of answer that a card's innermost heading names, if it names one."""
    innermost = " ".join(plain_words(card.origin.headings[-1])) if card.origin.headings else ""
    innermost = innermost.replace("defense", "defence").replace("definition", "interpretation")
    steps = [part.name for kind in desk.kinds.values() for part in kind.parts]
    steps += [answer.name for kind in desk.kinds.values() for answer in kind.answers]
    return next((name for name in steps if " ".join(plain_words(name)) == innermost), "")


def file_of(desk: Desk, card: Card) -> tuple[str, ...]:
    """The source and headings that a card shares with the rest of its position."""
    headings = card.origin.headings
    return (card.origin.source, *(headings[:-1] if step_of(desk, card) else headings))


def is_answer(card: Card) -> bool:
    """Whether it was filed as a reply to something, not as part of a position of its own."""
    return any(_ANSWERS.search(heading) for heading in card.origin.headings)


def kind_named(desk: Desk, card: Card) -> str | None:
    """The kind of position that a card's headings name, if they do."""
    for heading in reversed(file_of(desk, card)[1:]):
        named = (kind_called(word, desk.kinds) for word in re.findall(r"[A-Za-z]+", heading))
        kinds = (desk.kinds[name] for name in named if name)
        if kind := next((kind for kind in kinds if not (kind.holds_plan or kind.plain)), None):
            return kind.name
    step = step_of(desk, card)
    return next((kind.name for kind in desk.kinds.values() if kind.holds_plan and kind.part(step)), None)


def name_of(desk: Desk, card: Card, kind: PositionKind) -> str:
    """A name for the position, such as "Grid advantage", from its heading; empty if that gives none."""
    heading = _LABELS.sub(" ", file_of(desk, card)[-1]) if len(file_of(desk, card)) > 1 else ""
    words = [word for word in re.findall(r"[^\W_][\w'’]*", heading) if not kind_called(word, desk.kinds)]
    if not 0 < len(words) <= 4:
        return ""
    return titled(" ".join(words), kind)


def titled(subject: str, kind: PositionKind) -> str:
    """A subject with its kind, as debaters say it: "Budget DA"."""
    subject = one_line(speakable(subject, 4)).strip(" .\"'")
    short = next((alias for alias in kind.aliases if alias.isupper()), kind.title.lower())
    return f"{subject[:1].upper()}{subject[1:]} {short}"
