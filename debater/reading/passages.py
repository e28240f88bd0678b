"""A speech's lines cut into passages, each about one argument long."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from debater.core.cards import Card
from debater.core.lead_ins import lead_in
from debater.core.positions import Kinds
from debater.core.text import count_words, sentences
from debater.reading.cues import part_names
from debater.reading.lines import TAG, TextLine

LONGEST = 110
"""The words after which a paragraph is cut, at a sentence's end."""

_ENDED = re.compile(r"""[.!?:;]["'”’)\]*_]*$""")
_ITEM = re.compile(r"(?:[-*•]|\(?\d{1,2}[.)]|\(?[A-Za-z][.)])\s")
_TURNS = re.compile(
    r"(?:now,? |and |so )?(?:on(?:to)?|go to|turning to|moving (?:on )?to) (?:the|their|our|case|t\b|topic)"
    r"|now,? (?:to |for )?(?:the|their) (?:\w+ ){0,2}(?:da|disad\w*|cp|counterplan|k|kritik|case)\b"
    r"|(?:contention|advantage|off|observation) (?:\d|one|two|three|four)\b",
    re.I,
)
_NEW_POINT = re.compile(
    rf"(?:{_TURNS.pattern}"
    r"|\(?\d{1,2}[.)]\s"
    r"|(?:first|second|third|fourth|fifth|next|finally|lastly|two|three|four)(?:,|:| off\b)"
    r"|(?:thus,? )?(?:the |our )?(?:plan|counterplan|cp)(?: text)?:|extend\b|perm(?:utation)?\b"
    r"|(?:we|i)(?:['’]ll| will)? concede\b(?! no|.*\bbut\b)"
    r"|(?:interpretation|violation|standards|voters?|uniqueness|(?:internal )?link|impact|solvency|inherency"
    r"|alternative|net benefit)[:.]|vote (?:neg|aff)\w* for\b)",
    re.I,
)
_THEY_SAY = re.compile(r"they say\b", re.I)
_BARE_CLAIM = 12
"""One sentence of so few words only announces a point, which a "They say" after it goes on to make."""
_WHOLE = re.compile(r"(?:thus,? )?(?:the |our |my )?(?:(?:plan|counterplan|cp)(?: text)?:|order is)", re.I)
_CITE = re.compile(
    r"\**(?P<author>[A-Z][\w'’.-]+(?: (?:and|&|et al\.?|[A-Z][\w'’.-]+)){0,4}),? ['’‘]?"
    r"(?P<year>(?:19|20)?\d\d)\**(?:$|\s*[,(\[–—-]|(?P<body>:\s+))"
)
_MANDATE = re.compile(r"\b(?:should|ought(?: to)?)\W*$", re.I)
_PLANK = re.compile(r"[-–—•;a-z]|\(?\d[.)]")
_NOT_AUTHORS = re.compile(
    r"(?:In|On|By|Since|Before|After|Until|From|Section|Article|Title|Contention|Advantage|Round|The)\b"
)


def passages(lines: Sequence[TextLine], kinds: Kinds) -> list[TextLine]:
    """The same words with wrapped lines joined, pasted cards found, and long paragraphs cut."""
    cut: list[TextLine] = []
    labels = tuple(f"{name}:" for name in part_names(kinds))
    for line in _with_cards(_unwrapped(lines)):
        if line.level or line.card or line.heard:
            cut.append(line)
        else:
            cut += [replace(line, text=piece) for piece in _pieces(line.text, labels)]
    return _with_planks(cut)


def _with_planks(lines: list[TextLine]) -> list[TextLine]:
    """A plan or counterplan whose planks are each on a line of their own is one passage."""
    joined: list[TextLine] = []
    is_open = False
    for line in lines:
        is_analytic = not (line.card or line.is_heading or line.heard)
        if is_open and is_analytic and (_MANDATE.search(joined[-1].text) or _PLANK.match(line.text)):
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {line.text}")
        else:
            joined.append(line)
            is_open = is_analytic and bool(_MANDATE.search(line.text))
    return joined


def _unwrapped(lines: Sequence[TextLine]) -> list[TextLine]:
    groups: list[list[TextLine]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        if last and line.runs_on and not (last.level or last.heard or line.level) and _continues(last, line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [replace(group[0], text=" ".join(line.text for line in group)) for group in groups]


def _continues(last: TextLine, line: TextLine) -> bool:
    if _ITEM.match(line.text) or _cite(line.text) or (_cite(last.text) and last.text[-1] in ")]"):
        return False
    return line.text[:1].islower() or (25 <= len(last.text) <= 130 and not _ENDED.search(last.text))


def _cite(text: str) -> re.Match[str] | None:
    return None if _NOT_AUTHORS.match(text) else _CITE.match(text)


def _with_cards(lines: list[TextLine]) -> Iterator[TextLine]:
    """A short paragraph, a cite and a passage are a card. Text has no highlighting, so all of it is read."""
    at = 0
    while at < len(lines):
        tag, *rest = lines[at : at + 3]
        plain = [line.text for line in rest if not line.level and not line.heard]
        is_tag = not (tag.is_heading or tag.card or tag.heard) and count_words(tag.text) <= 80
        cite = _cite(plain[0]) if is_tag and plain and plain[0] == rest[0].text else None
        body = "" if not cite else plain[0][cite.end() :] if cite["body"] else "".join(plain[1:])
        if not cite or count_words(body) < 8 or _cite(body):
            yield tag
            at += 1
            continue
        year = int(cite["year"])
        card = Card(
            tag=tag.text,
            cite=cite[0].strip(" :*") if cite["body"] else plain[0],
            author=cite["author"],
            year=year if year > 99 else year + (2000 if year < 50 else 1900),
            text=body,
        )
        taken = lines[at : at + (2 if cite["body"] else 3)]
        yield replace(tag, level=TAG, card=card, heard="\n".join(line.text for line in taken))
        at += len(taken)


def _pieces(paragraph: str, labels: tuple[str, ...]) -> Iterator[str]:
    piece: list[str] = []
    words = 0
    for sentence in numbered_sentences(paragraph):
        length = count_words(sentence)
        is_done = bool(piece and _WHOLE.match(piece[-1]))
        if piece and (is_done or _begins_a_point(sentence, piece, labels) or words + length > LONGEST):
            yield " ".join(piece)
            piece, words = [], 0
        if length > LONGEST * 1.5:
            # Automatic captions have no full stops.
            every = sentence.split()
            size = -(-length // -(-length // LONGEST))
            yield from (" ".join(every[start : start + size]) for start in range(0, length, size))
        else:
            piece.append(sentence)
            words += length
    if piece:
        yield " ".join(piece)


def _begins_a_point(sentence: str, before: Sequence[str], labels: tuple[str, ...]) -> bool:
    """Whether a sentence leaves the point that these sentences before it were making."""
    they_say = _THEY_SAY.match(sentence)
    if not (they_say or _NEW_POINT.match(sentence) or sentence.casefold().startswith(labels)):
        return False
    last = lead_in(before[-1])
    if last.restated and not last.point:
        # The opponent's claim stays with its answer, unless the speaker turns to another sheet.
        return bool(_TURNS.match(sentence))
    if last.restated:
        return True
    return not (they_say and len(before) == 1 and count_words(before[0]) <= _BARE_CLAIM)


def numbered_sentences(text: str) -> Iterator[str]:
    """The sentences, with a bare "2." kept on the one that it numbers."""
    number = ""
    for part in sentences(text):
        if not number and re.fullmatch(r"\(?\d{1,2}\.", part):
            number = part + " "
        else:
            yield number + part
            number = ""
    if number:
        yield number.strip()
