"""What the headings above a block say that it is for: which speech, which position and which argument."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.reading.labels import Label, read_label, slot_for
from debater.reading.matching import Names
from debater.reading.signposts import read_heading

_DASHES = re.compile(r"\s*(?:-{2,}|[–—|]+|\s-\s?|-\s)\s*|\s+(?=(?:AT|A2|A/2)\b)")
_CODE = re.compile(r"\b[12][AN][CR]\b", re.I)
_ANSWERS = re.compile(r"(?:(?-i:AT\b)|at:|at$|a/?2\b|answers? to\b|they say\b|on\b(?![ -]?case))[:\s]*", re.I)
_EXTENDS = re.compile(r"\b(?:xt|ext|extend|extensions?)\b[.:]?", re.I)
_FILING = re.compile(
    r"\b(?:shells?|front ?lines?|blocks?|answers|files?|top[ -]?level|t/l|long|short)\b(?:\W*$)", re.I
)
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")


@dataclass(frozen=True)
class Topic:
    """One thing that a heading names."""

    name: str
    kind: str
    number: int | None
    answers: bool
    has_subject: bool
    """It says more than a kind or a step does."""
    level: int
    at: int
    """Which of the headings it is in."""

    @property
    def is_position(self) -> bool:
        return bool(self.kind and (self.has_subject or self.number))


@dataclass(frozen=True)
class Purpose:
    """A block's headings, understood."""

    side: Side | None
    """The side whose speech they name."""
    slot: Slot | None
    position: Topic | None
    whose: Side | None
    argument: str
    answers: bool
    extends: bool
    off_case: bool
    """It is filed under a heading such as "Off-case"."""


class HeadingReader:
    """Reads the headings of one side's files, in one format."""

    def __init__(self, side: Side, format: Format, kinds: Kinds) -> None:
        self._side, self._format, self._kinds, self._names = side, format, kinds, Names(kinds)

    def purpose(self, headings: Sequence[tuple[int, str]]) -> Purpose:
        """`headings` are levels and texts, outermost first. Level 0 is the file's name."""
        label: Label | None = None
        topics: list[Topic] = []
        for at, (level, text) in enumerate(headings):
            named, pieces = self._without_speech(text)
            label = named or label
            topics += self._topics(pieces, level, at)
        position = self._position(topics)
        inside = topics[topics.index(position) + 1 :] if position in topics else topics
        # What follows the position in one heading is an argument, even if it uses the position's words.
        named_in = {each.at for each in topics if each.kind and not each.answers}
        asked = [
            each
            for each in inside
            if each.answers and each.level and each.name
            if (each.at in named_in and not each.kind) or not self._repeats(each, position)
        ]
        return Purpose(
            side=label.side if label else None,
            slot=slot_for(label, self._format) if label else None,
            position=position,
            whose=self._whose(position, topics),
            argument=asked[-1].name if asked else "",
            answers=any(each.answers for each in topics if each.level or each is position),
            extends=any(_EXTENDS.search(text) for level, text in headings if level),
            off_case=any(re.search(r"\boff(?:case)?\b", text, re.I) for level, text in headings if level),
        )

    def runner_of(self, kind: str) -> Side | None:
        """The one side that may open this kind of position, if only one may."""
        sides = {slot.side for slot in self._format.slots if kind in slot.opens}
        return sides.pop() if len(sides) == 1 else None

    def _without_speech(self, heading: str) -> tuple[Label | None, list[str]]:
        """The speech that a heading is for, and its other pieces. "AT 2AC 3" is not for the 2AC."""
        label, pieces, refers = None, list[str](), False
        for piece in filter(None, _DASHES.split(_ASIDE.sub(" ", heading).strip())):
            before, colon, after = piece.partition(":")
            whole = read_label(before, self._format)
            code = _CODE.search(piece)
            points = bool(_ANSWERS.match(piece) or _EXTENDS.match(piece))
            if whole and whole.side and (whole.stage or whole.name) and not whole.extra:
                label, piece = label or whole, after if colon else ""
            elif code and not (points or refers or re.match(r" ?#?\d", piece[code.end() :])):
                label = label or read_label(code[0], self._format)
            refers = points and not _EXTENDS.sub("", _ANSWERS.sub("", piece)).strip()
            pieces.append(
                re.sub(rf"{_CODE.pattern}(?: ?#?\d+(?:-\d+)?\b)?", "", piece, flags=re.I).strip(" :")
            )
        return label, [piece for piece in pieces if piece]

    def _topics(self, pieces: list[str], level: int, at: int) -> list[Topic]:
        """A heading's topics. Each "AT:" begins another."""
        groups: list[tuple[bool, list[str]]] = []
        for piece in pieces:
            marker = _ANSWERS.match(piece)
            if marker or not groups:
                groups.append((bool(marker), []))
            rest = _FILING.sub("", _EXTENDS.sub("", piece[marker.end() :] if marker else piece))
            groups[-1][1].extend(filter(None, [rest.strip(" :")]))
        topics: list[Topic] = []
        for answers, words in groups:
            post = read_heading(" – ".join(words), self._kinds)
            holds_others = post.container and not (post.kind and self._names.subject(post.name))
            name = "" if holds_others and not post.kind else post.name
            has_subject = not holds_others and bool(self._names.subject(name, post.kind))
            # The aff's "AT: Solvency deficit" names an argument, though solvency is a word for its own case.
            # So does whatever follows a position in the same heading.
            is_argument = self.runner_of(post.kind) is self._side or any(
                t.has_subject or t.kind for t in topics
            )
            kind = "" if answers and is_argument else post.kind
            topics.append(Topic(name, kind, post.number, answers, has_subject, level, at))
        return topics

    def _position(self, topics: list[Topic]) -> Topic | None:
        """The outermost topic that names a position. A pocket or the file's name is the last resort."""
        if any(each.level and each.kind for each in topics):
            topics = [each for each in topics if each.level or (each.is_position and _is_only_steps(topics))]
        inner, outer = ([t for t in topics if (t.level > 1) is low] for low in (True, False))
        hat = next((each for each in inner if each.has_subject), None)
        if named := next((each for each in inner if each.is_position), None):
            is_step = hat and hat.at < named.at and self._kinds[named.kind].holds_plan
            return hat if is_step else named
        named = next((each for each in reversed(outer) if each.is_position), None)
        if named and (named.level or not hat or self.runner_of(named.kind) is self._side):
            return named
        general = next((each for each in reversed(topics) if each.kind and each.level), None)
        if general is None or (hat and hat.at < general.at):
            pocket = next((each for each in outer if each.has_subject and each.level), None)
            return hat or (pocket if pocket and (pocket.answers or inner) else None)
        is_apart = hat and all(each.at != hat.at for each in topics[: topics.index(hat)])
        if hat and hat.answers and is_apart and self.runner_of(general.kind) is not self._side:
            return replace(hat, kind="" if self._kinds[general.kind].holds_plan else general.kind)
        return general

    def _repeats(self, topic: Topic, position: Topic | None) -> bool:
        """Whether a topic is the position again, as "AT: Budget DA" is under "Budget DA"."""
        if position is None or (topic.at, topic.name) == (position.at, position.name):
            return position is not None
        subjects = (self._names.subject(each.name) for each in (topic, position))
        is_same = next(subjects) == next(subjects) and (topic.has_subject or topic.kind == position.kind)
        return is_same or (topic.at < position.at)

    def _whose(self, position: Topic | None, topics: list[Topic]) -> Side | None:
        if position is None:
            return None
        if runner := self.runner_of(position.kind):
            return runner
        against = (t for t in topics if t.answers and t.level and self._repeats(t, position))
        return self._side.opponent if position.answers or any(against) else None


def _is_only_steps(topics: list[Topic]) -> bool:
    """Whether the headings inside a file name no subject, and no kind but that of the file's name."""
    named = next(each for each in topics if not each.level)
    return not any(t.has_subject or t.kind not in {"", named.kind} or t.answers for t in topics if t.level)
