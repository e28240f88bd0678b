"""Which paragraphs are headings, tags, cites and bodies."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from debater.core import word
from debater.library.word import clues
from debater.library.word.paragraphs import Paragraph
from debater.library.word.styles import TAG_LEVEL, RunLook

_OUR_STYLES = {
    style.lower(): style for style in (word.CITE_STYLE, word.BODY_STYLE, word.TEXT_STYLE, word.NOTE_STYLE)
}
_UNDERTAG = -1
_MOST_CITE_LINES = 5
_MOST_WRAPPED_LINES = 10
_SHORTEST_UNCITED_BODY = 300


@dataclass
class LooseLine:
    """A paragraph outside any card: a heading (level 1 to 3), a tag (4) or plain text (0)."""

    text: str
    level: int = 0
    is_note: bool = False


@dataclass
class Cutting:
    """The cite and body of a card. Its tag is the line before it."""

    cite: list[Paragraph]
    body: list[Paragraph] = field(default_factory=list)
    exact: bool = False
    """Debater wrote it, so even its white space is the card's own."""


def lay_out(paragraphs: Iterable[Paragraph]) -> Iterator[LooseLine | Cutting]:
    """The document as lines and cuttings, in order. Every paragraph with words is in one of them."""
    stretch: list[Paragraph] = []
    ours: Cutting | None = None
    for paragraph in paragraphs:
        style = next((_OUR_STYLES[name] for name in paragraph.style.names if name in _OUR_STYLES), None)
        # A cite with no body yet takes the next paragraph, whatever an editor has done to its style.
        if ours and (style == word.BODY_STYLE or not (style or ours.body or paragraph.style.level)):
            ours.body.append(paragraph)
            continue
        if ours:
            yield _finished(ours)
            ours = None
        if style in (None, word.BODY_STYLE):
            stretch.append(paragraph)
            continue
        is_tagged = style == word.CITE_STYLE and bool(stretch) and stretch[-1].style.level == TAG_LEVEL
        tag = [LooseLine(stretch.pop().text, TAG_LEVEL)] if is_tagged else []
        yield from (*_guessed(stretch), *tag)
        stretch = []
        if style == word.CITE_STYLE:
            ours = Cutting([paragraph], exact=True)
        elif paragraph.words:
            yield LooseLine(paragraph.words, is_note=style == word.NOTE_STYLE)
    yield from [_finished(ours)] if ours else _guessed(stretch)


class Seam(NamedTuple):
    """Where another card begins among a body's lines: the first line of its tag, its cite and its body."""

    tag: int
    cite: int
    body: int


def seams(lines: list[Paragraph], is_cited: bool) -> list[Seam]:
    """The cards that begin inside what was taken for one body. Its lines have marks, but no styles or sizes.

    If the body has a cite of its own, its first line is always left to it.
    """
    found: list[Seam] = []
    starts = _cite_starts(lines, [0] * len(lines), in_body=True)
    if not is_cited and lines and clues.cite_signs(lines[0]) >= 3:
        starts.add(0)
    floor = int(is_cited)
    for start, end in pairwise([*sorted(starts), len(lines)]):
        body = start + _cite_length(lines[start:end])
        if start < floor or body == end:
            continue
        # A list of references has cites too, but nobody has marked words to read under them.
        is_sure = clues.opens_as_cite(lines[start]) and clues.cite_signs(lines[start]) >= 5
        if not any(map(clues.is_marked, lines[body:end])) and not (
            is_sure and clues.cite_signs(lines[body]) < 3
        ):
            continue
        tag = start
        if tag > floor:
            line, above = lines[tag - 1], lines[max(0, floor - 1) : tag - 1]
            tag -= _is_typed_tag(line, lines[start], above, tag > 1) or clues.is_marked_tag(line, above)
        while tag > floor and (clues.looks_like_tag(lines[tag - 1]) or clues.is_label(lines[tag - 1])):
            tag -= 1
        found.append(Seam(tag, start, body))
        floor = body + 1
    return found


def _finished(ours: Cutting) -> LooseLine | Cutting:
    return ours if ours.body else LooseLine(ours.cite[0].words)


def _divided(paragraph: Paragraph) -> list[Paragraph]:
    """The paragraph's lines. Those of a tag stay together until its cite begins."""
    lines = paragraph.lines() if "\n" in paragraph.text else [paragraph]
    if paragraph.style.level and len(lines) > 1:
        cite = next((n for n, line in enumerate(lines) if n and clues.cite_signs(line) >= 3), len(lines))
        tag = paragraph.cut(0, sum(len(line.text) + 1 for line in lines[:cite]))
        lines = [tag, *(line.unstyled() for line in lines[cite:])]
    return [piece for line in lines for piece in clues.pieces(line)]


def _unwrapped(lines: list[Paragraph]) -> Iterator[Paragraph]:
    """The lines, with those of a wrapped cite joined."""
    at = 0
    while at < len(lines):
        line = lines[at]
        count = 0 if line.style.level else clues.wrapped_cite(lines[at : at + _MOST_WRAPPED_LINES])
        for more in lines[at + 1 : at + count]:
            line = replace(line, runs=(*line.runs, (" ", RunLook()), *more.runs))
        yield line
        at += count or 1


def _guessed(paragraphs: list[Paragraph]) -> Iterator[LooseLine | Cutting]:
    paragraphs = list(_unwrapped([line for paragraph in paragraphs for line in _divided(paragraph)]))
    lines = [line for line in paragraphs if line.words]
    after_gap = {id(line) for above, line in pairwise(paragraphs) if not above.words}
    levels = _levels(lines)
    starts = _cite_starts(lines, levels)
    _lower_tags(lines, levels, starts, after_gap)
    at = 0
    while at < len(lines):
        end = at + 1
        if not levels[at]:
            while end < len(lines) and not levels[end] and end not in starts:
                end += 1
            is_tagged = at > 0 and levels[at - 1] == TAG_LEVEL
            next_cite = lines[end] if end in starts else None
            cutting = _cutting(lines[at:end], at in starts, is_tagged, next_cite, after_gap)
            if cutting:
                yield with_whole_cite(cutting)
                at += len(cutting.cite) + len(cutting.body)
        for index in range(at, end):
            level = levels[index] or _typed(lines[index], index + 1 in starts)
            yield LooseLine(lines[index].words, max(level, 0))
        at = end


def _lower_tags(lines: list[Paragraph], levels: list[int], starts: set[int], after_gap: set[int]) -> None:
    """Where a plain undertag parts a styled tag from its cite, put the tag next to the cite."""
    for at in starts:
        if at >= 2 and levels[at - 2 : at] == [TAG_LEVEL, 0] and at - 1 not in starts:
            tag, under = lines[at - 2 : at]
            is_undertag = under.words[0] in "-–—" or not (
                clues.looks_like_tag(under) or id(under) in after_gap
            )
            if is_undertag and len(tag.words.split()) > 2 and not clues.is_cut(under):
                lines[at - 2 : at], levels[at - 2 : at] = [under, tag], [_UNDERTAG, TAG_LEVEL]


def _typed(line: Paragraph, above_cite: bool) -> int:
    if above_cite and not (clues.typed_level(line) and len(line.words.split()) <= 3):
        return TAG_LEVEL if len(line.words) <= clues.LONGEST_TAG or clues.is_bold(line) else 0
    return clues.typed_level(line) or (TAG_LEVEL if clues.looks_like_tag(line) else 0)


def _levels(lines: list[Paragraph]) -> list[int]:
    """Each line's level, less those of cites and of an article's own subheadings in a heading's style."""
    levels = [clues.level(line) for line in lines]
    for at, line in enumerate(lines[1:-1], 1):
        if not levels[at] or levels[at + 1]:
            continue
        below = lines[at + 1]
        if levels[at - 1] == TAG_LEVEL and clues.is_short_cite(line) and levels[at] == TAG_LEVEL:
            is_cite = not clues.opens_as_cite(below)
        else:
            is_cite = clues.cite_signs(line) >= 4 and clues.cite_signs(below) < 4
        is_inside_card = not levels[at - 1] and clues.is_cut(below) and clues.cite_signs(below) < 2
        if is_cite or (is_inside_card and levels[at] < TAG_LEVEL and clues.is_cut(lines[at - 1])):
            levels[at] = 0
    return levels


def _cite_starts(lines: list[Paragraph], levels: list[int], in_body: bool = False) -> set[int]:
    """Where cites begin. The less that the line above looks like a tag, the more proof a cite needs."""
    starts = set()
    in_card, is_bare, is_plain = in_body, False, False
    at = 0
    while at < len(lines):
        line = lines[at]
        # A corpus has millions of paragraphs, and few of them are worth weighing.
        if in_body and not clues.may_hold_cite(line.words):
            at += 1
            continue
        following = lines[at + 1 : at + 2] if at + 1 < len(lines) and not levels[at + 1] else []
        # Where one untagged card has a bare "Okafor 24" for its cite, or no formatting, the next does too.
        is_alike = is_bare and clues.is_bare_cite(line) and any(map(clues.is_highlighted, following))
        is_alike = is_alike or (is_plain and clues.is_reference(line))
        if levels[at]:
            in_card = is_bare = is_plain = False
        elif (is_alike or _starts_cite(lines, levels, at, in_card)) and not _is_tag_of(line, following):
            starts.add(at)
            end = at + 1
            while end < min(len(lines), at + _MOST_CITE_LINES + 1) and not levels[end]:
                end += 1
            length = _cite_length(lines[at:end])
            is_tagged = at > 0 and levels[at - 1] == TAG_LEVEL
            in_card, is_bare = True, length == 1 and clues.is_bare_cite(line) and not is_tagged
            is_plain = not is_tagged and not any(
                clues.is_marked(each) or each.share(lambda look: look.bold) for each in lines[at:end]
            )
            at += length - 1
        at += 1
    return starts


def _starts_cite(lines: list[Paragraph], levels: list[int], at: int, in_card: bool) -> bool:
    below = lines[at + 1 : at + 2]
    if at and levels[at - 1]:
        has_details = any(line.words[0] in "([" and clues.cite_signs(line) >= 3 for line in below)
        is_named = len(lines[at].words) < 120 and lines[at].words[-1].isdigit()
        return clues.could_be_cite(lines[at]) or (is_named and has_details)
    if clues.is_short_cite(lines[at]) and any(clues.cite_signs(line) >= 3 for line in below):
        return clues.opens_as_cite(lines[at])
    return clues.starts_cite(lines[at], lines[at - 1] if at else None, in_card)


def _is_tag_of(line: Paragraph, following: list[Paragraph]) -> bool:
    """Whether a line with a few signs of a cite is rather the tag of a surer cite just below."""
    is_repeated = (said := clues.cite_at_end(line.words)) and any(b.words.startswith(said) for b in following)
    if not is_repeated and (clues.is_short_cite(line) or clues.cite_signs(line) >= 3):
        return False
    return any(clues.opens_as_cite(below) and clues.cite_signs(below) >= 5 for below in following)


def _cite_length(lines: list[Paragraph]) -> int:
    length = 1
    while length < min(len(lines), _MOST_CITE_LINES):
        if not clues.continues_cite(" ".join(line.words for line in lines[:length]), lines[length]):
            break
        length += 1
    return length


def _cutting(
    lines: list[Paragraph], is_cited: bool, is_tagged: bool, next_cite: Paragraph | None, after_gap: set[int]
) -> Cutting | None:
    """The card that these lines begin with, if any."""
    first = lines[0]
    if is_cited:
        length = _cite_length(lines)
        if not is_tagged and clues.cite_signs(first) < 4 and not any(map(clues.is_marked, lines[length:])):
            return None
    elif is_tagged and _is_uncited_card(lines):
        length = int(len(first.words) < (60 if clues.is_marked(first) else 400))
    else:
        return None
    if len(lines) == length == 1 and clues.is_highlighted(first.cut(60)) and clues.cite_ends_in("", first):
        length = 0
    body = lines[length:]
    body = body[: _body_length(body, next_cite, is_tagged, after_gap)]
    if length == 1 and len(body) > 1 and clues.is_bare_cite(first) and clues.is_address(body[-1]):
        return Cutting([first, body[-1]], body[:-1])
    return Cutting(lines[:length], body) if body else None


def with_whole_cite(cutting: Cutting) -> Cutting:
    """The cutting, with any of its cite that ran on into the body's first line given back."""
    first, *others = cutting.body
    end = clues.cite_ends_in(" ".join(line.words for line in cutting.cite), first)
    if not end or not (rest := first.cut(end)).words:
        return cutting
    return Cutting([*cutting.cite, first.cut(0, end)], [rest, *others])


def _is_uncited_card(lines: list[Paragraph]) -> bool:
    cut = (line for line in lines if clues.is_cut(line) and (clues.is_highlighted(line) or line.size <= 9))
    return sum(len(line.words) for line in cut) >= _SHORTEST_UNCITED_BODY


def _body_length(
    lines: list[Paragraph], next_cite: Paragraph | None, is_tagged: bool, after_gap: set[int]
) -> int:
    """How many of the lines are the card's. What a debater typed below its last marked line is not."""
    end = len(lines)
    if next_cite and end > 1 and _is_typed_tag(lines[-1], next_cite, lines[:-1], is_tagged):
        end -= 1
    marked = [at for at in range(end) if clues.is_marked(lines[at]) and not clues.looks_like_tag(lines[at])]
    last = marked[-1] if marked else 0
    has_gaps = any(id(line) in after_gap for line in lines[1 : last + 1])
    # Where the unread words are in small type, unmarked words at full size are the debater's own.
    is_shrunk = bool(marked) and lines[last].share(lambda look: look.size <= 9) > 0.2
    own = end
    while is_shrunk and own > last + 1 and lines[own - 1].size >= 11 and len(lines[own - 1].words) < 400:
        own -= 1
    for at in range(last + 1, end):
        line = lines[at]
        if at == last + 1 and clues.is_address(line):
            continue
        if at >= own:
            return at
        is_set_apart = bool(marked) and id(line) in after_gap and not has_gaps and line.size >= 10
        is_typed = clues.looks_like_tag(line) and line.size >= 11
        if is_set_apart or (is_typed and (marked or line.size >= 13)) or clues.typed_level(line):
            return at
    return end


def _is_typed_tag(line: Paragraph, cite: Paragraph, body: list[Paragraph], is_tagged: bool) -> bool:
    if clues.is_address(line):
        return False
    if clues.looks_like_tag(line) or clues.announces(line, cite):
        return True
    if clues.is_bold(line) and line.size >= 13 and line.share(lambda look: look.underline) < 0.9:
        return True
    if body and line.size >= 13 > body[-1].size and len(line.words) <= 300 and not clues.is_highlighted(line):
        return True
    if len(line.words) < 80 and clues.is_bold(line) and not clues.is_highlighted(line):
        return True
    is_plain = not clues.is_marked(line) and line.size >= 10 and len(line.words) <= 300
    # In a file with no formatting at all, only its place shows a tag.
    return is_plain and (not is_tagged or any(map(clues.is_marked, body)))
