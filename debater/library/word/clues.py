"""Signs that a paragraph is a cite, a tag or a card's body, for files whose styles do not say."""

import re

from debater.library.word.paragraphs import Paragraph
from debater.library.word.styles import TAG_LEVEL

LONGEST_CITE = 2500
LONGEST_TAG = 700

_NAME = r"(?:[A-ZÀ-ÞĀ-ž][\w.'’&/-]*,?|et\.?|al\.?,?|and|&|of|for|the|de|van|von|der|la|in)"
_WHEN = r"(?:['‘’`]?\s?\d{1,4}(?:[-/.]\d{1,4}){0,2}|2[kK]\d{0,2}|[Nn]\.?[Dd]\.?|[Nn]o [Dd]ate)(?![\w%])"
_SHORT = rf"(?=[A-ZÀ-ÞĀ-ž]|(?:de|van|von) )(?:{_NAME}\s+){{0,8}}?{_NAME}[\s,-]*?{_WHEN}"
_OPENS_SHORT = re.compile(_SHORT)
_OPENS_BRACKETED = re.compile(rf"{_SHORT}[\s,.:;–—-]*(?:[a-z]+:?\s*)?[\[(]")
_ENDS_SHORT = re.compile(rf"(?<=[.!?:,—–]\s)\s*{_SHORT}[\s.:]*$")
_INNER_BRACKETED = re.compile(rf"(?<=[.!?:—–]\s)\s*{_SHORT}[\s,]*[\[(]")
_URL = re.compile(r"(?:https?:|www\.|doi[.:])\S+|\b\w+\.(?:com|org|gov|edu|net)/\S*", re.IGNORECASE)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = re.compile(rf"\b[\dx]{{1,2}}[-/.][\dx]{{1,2}}[-/.][\dx]{{2,4}}\b|{_MONTH} (?:\d\d?\w*,? )?\d{{4}}")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")
_TITLE = re.compile(r"[“\"][A-Z\d‘'][^“”\"]{8,250}[”\"]")
_RECORD = re.compile(r"\b(?:[Aa]ccessed|DOA|doa|[Vv]ol\. ?\d|pp?g?\. ?\d|Lexis|JSTOR)|(?<![:/])//\s?\w{2,}")
_QUALIFIED = re.compile(
    r"\b(?:professor|prof\.|ph\.?d|j\.d|fellow|director|reporter|journalist|writer|editor|analyst|lecturer"
    r"|correspondent|researcher|university|institute)",
    re.IGNORECASE,
)


def is_marked(line: Paragraph) -> bool:
    """Whether somebody chose words in it to read. A link's underline is no such choice."""
    marks = (*line.spans(lambda look: look.highlight), *line.spans(lambda look: look.underline))
    return any(_URL.sub("", line.text[start:end]).strip() for start, end in marks)


def is_highlighted(line: Paragraph) -> bool:
    return line.share(lambda look: look.highlight) > 0


def is_cut(line: Paragraph) -> bool:
    """Whether some of its words are marked to be read and others are not, as only a card's are."""
    if is_bold(line) and not is_highlighted(line) and line.size >= 12:
        return False
    return is_marked(line) and min(line.share(lambda look: look.highlight), 0.9) < 0.9


def is_bold(line: Paragraph) -> bool:
    return line.share(lambda look: look.bold) > 0.85


def level(line: Paragraph) -> int:
    """Its level by its style, unless it is a card's body that was left in a heading's style."""
    styled = 1 if "title" in line.style.names else line.style.level
    if not styled:
        return 0
    switched_off = line.style.look.get("bold") and line.share(lambda look: look.bold) < 0.5
    is_long = len(line.words) > (LONGEST_TAG if styled == TAG_LEVEL else 300)
    if (switched_off and line.size <= 9) or (is_long and not is_bold(line) and is_cut(line)):
        return 0
    if switched_off and len(line.words) > 150 and is_highlighted(line) and is_cut(line):
        return 0
    return TAG_LEVEL if is_long else styled


def looks_like_tag(line: Paragraph) -> bool:
    """Whether it is bold as a typed tag is, and not as a card's most important sentence is."""
    if not is_bold(line) or line.size < 10:
        return False
    plain = not is_highlighted(line) and line.share(lambda look: look.underline or look.boxed) < 0.9
    return plain or (line.size >= 13 and not is_highlighted(line) and len(line.words) < 200)


def typed_level(line: Paragraph) -> int:
    """The level of a pocket, hat or block that was typed in large letters with no style, or 0."""
    if len(line.words) > 120 or line.size < 16 or is_highlighted(line):
        return 0
    return 1 if line.size >= 24 else 2 if line.size >= 20 else 3


def cite_signs(line: Paragraph) -> int:
    """How many signs of a cite it has. Prose has up to two, and a full cite four or more."""
    head = line.words[:LONGEST_CITE]
    if _reads_as_body(line):
        return 0
    return _source_signs(head) + bool(_OPENS_SHORT.match(head[:120])) + 2 * opens_as_cite(line)


def opens_as_cite(line: Paragraph) -> bool:
    """Whether it starts with an author and a date set apart as debaters do, which a footnote does not."""
    head = line.words[:160]
    if _OPENS_BRACKETED.match(head):
        return True
    lead = line.cut(0, 160)
    if is_bold(lead) and len(head) > 60:
        return False
    spans = lead.spans(lambda look: look.cite_style or (look.bold and not look.underline))
    spans = spans or lead.spans(lambda look: look.bold)[:1]
    said = " ".join(lead.text[start:end] for start, end in spans).split()
    if not said or spans[0][0] > 60 or len(said) > 9:
        return False
    is_styled = lead.share(lambda look: look.cite_style) > 0 and len(said) <= 5
    return bool(_OPENS_SHORT.match(" ".join(said))) or (is_styled and not is_highlighted(line))


def could_be_cite(line: Paragraph) -> bool:
    """Whether it can be the cite of a tag just above it, where little proof is needed."""
    signs = cite_signs(line)
    if len(line.words) > 400 or is_highlighted(line):
        return signs >= 2 + is_highlighted(line) or (signs > 0 and is_short_cite(line))
    return signs >= 2 or (signs > 0 and (bool(_URL.search(line.words)) or not is_marked(line)))


def is_short_cite(line: Paragraph) -> bool:
    """Whether it is little more than an author and a date."""
    found = _OPENS_SHORT.match(line.words[:120])
    return found is not None and len(line.words) - found.end() < 15


def continues_cite(cite: str, line: Paragraph) -> bool:
    """Whether it is more of the cite above it, and not yet the body."""
    words = line.words
    if len(words) > LONGEST_CITE or _reads_as_body(line):
        return False
    signs = _source_signs(words)
    if is_highlighted(line):
        return len(cite) < 60 and signs >= 3
    if _URL.search(words) and len(_URL.sub("", words)) < 80:
        return True
    if _unclosed(cite) > 0 and _unclosed(words) < 0:
        return True
    if len(cite) < 60 and signs >= 2:
        return True
    if is_marked(line):
        return not _URL.search(cite) and bool(_URL.search(words)) and signs >= 3
    is_aside = re.fullmatch(r"[\[(].*[\])][^\[(]{0,20}|(?:\*|//).{0,150}", words) is not None
    surname = next(iter(re.findall(r"[^\W\d]{3,}", cite[:60])), "\0")
    is_about_author = surname in words[:60] and bool(_QUALIFIED.search(words)) and len(words) < 700
    if len(cite) < 60 and len(words) < 700 and (_QUALIFIED.search(words) or is_aside):
        return True
    has_source = not _URL.search(cite) and signs >= 2 and bool(_URL.search(words) or _RECORD.search(words))
    return is_aside or is_about_author or (has_source and len(words) < 1200)


def cite_at_end(tag: str) -> str:
    """The author and date that end a tag, as in "Prices fall. Okafor 24", or ""."""
    found = _ENDS_SHORT.search(tag, max(0, len(tag) - 80))
    return found.group().strip() if found else ""


def pieces(line: Paragraph) -> list[Paragraph]:
    """The paragraph, divided where a tag runs on into its cite or a cite into its body."""
    cuts = [0]
    if line.style.level == TAG_LEVEL or is_bold(line.cut(0, 20)):
        inner = None if _OPENS_SHORT.match(line.words[:120]) else _INNER_BRACKETED.search(line.text, 0, 500)
        if (
            inner
            and looks_like_tag(line.cut(0, inner.start()))
            and _source_signs(line.text[inner.end() :]) > 1
        ):
            cuts.append(inner.start())
    rest = line.cut(cuts[-1]) if cuts[-1] else line
    if _reads_as_body(rest) and opens_as_cite(rest) and (end := _end_of_cite(rest)):
        cuts.append(cuts[-1] + end)
    if len(cuts) == 1:
        return [line]
    parts = [line.cut(start, end) for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return [parts[0], *(part.unstyled() for part in parts[1:])]


def _end_of_cite(line: Paragraph) -> int:
    later = (start for start, _ in line.spans(lambda look: look.highlight) if start > 60)
    head = line.text[: min(next(later, LONGEST_CITE), LONGEST_CITE)]
    ends = [found.end() for found in re.finditer(r"[\])](?:\s*//\s?\w+)?", head)]
    ends = [end for end in ends if _unclosed(head[:end]) == 0]
    if address := _URL.search(head):
        ends = [end for end in ends if 0 <= end - address.end() < 80] or [address.end()]
    return next((end for end in ends if _source_signs(head[:end]) >= 2), 0)


def _reads_as_body(line: Paragraph) -> bool:
    """Whether it has highlighting all through. A cite has at most a few highlighted credentials."""
    later = [span for span in line.spans(lambda look: look.highlight) if span[0] > 60]
    return len(later) >= 4 or (len(line.words) > LONGEST_CITE and is_cut(line.cut(LONGEST_CITE // 2)))


def _source_signs(text: str) -> int:
    head = text[:LONGEST_CITE]
    dated = _DATE.search(head) or _YEAR.search(head)
    return bool(dated) + sum(bool(sign.search(head)) for sign in (_URL, _TITLE, _RECORD, _QUALIFIED))


def _unclosed(text: str) -> int:
    return sum(map(text.count, "[(")) - sum(map(text.count, "])"))
