"""Signs that a paragraph is a cite, a tag or a card's body, for files whose styles do not say."""

import re
from itertools import pairwise

from debater.library.word.paragraphs import Paragraph
from debater.library.word.styles import TAG_LEVEL

LONGEST_CITE = 2500
LONGEST_TAG = 700
_WRAPPED = range(55, 131)
"""The length of a full line of text that was pasted with its line ends."""

_NAME = r"(?:[A-ZÀ-ÞĀ-ž](?:[^\W\d]|[.'’&/-]){0,30},?|et\.?|al\.?,?|and|&|of|for|the|de|van|von|der|la|in)"
_WHEN = r"(?:['‘’`]?\s?\d{1,4}(?:[-/.]\d{1,4}){0,2}|2[kK]\d{0,2}|\b[Nn](?:\.?[Dd]\.?|o [Dd]ate))(?![\w%])"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_NOT_A_NAME = (
    r"(?!(?:In|By|On|At|As|Of|Since|From|After|Before|Until|Between|Over|About|Nearly|Only|The|Fig\.|Figure"
    r"|Table|Section|Article|Chapter|Part|Step|Phase|Scenario|Contention|Advantage|Argument)\s+\d"
    # "C1" and "Subpoint 2" label an argument, and "F-35 sales" is a thing.
    r"|(?:[A-Z]|(?i:adv|cont|contention|advantage|sub-?point|observation|scenario|warrant|impact) ?)\d\b"
    r"|[A-Z]{1,5}-\d{1,3} [a-z])"
)
# A card that is recut from an opponent's has their speech before the name.
_SHORT = (
    rf"(?:[12][AN][CR] )?(?=[A-ZÀ-ÞĀ-ž]|(?:de|van|von) ){_NOT_A_NAME}"
    rf"(?:{_NAME}\s+){{0,8}}?{_NAME}[\s,-]*?{_WHEN}"
)
_SAYS = r"(?:write|explain|find|argue|conclude|continue|confirm|further|report|note|state|say|warn|add)s?"
_OPENS_QUOTING = re.compile(rf"{_SHORT} [a-z]+[,:]? [‘“\"]")
_OPENS_SHORT = re.compile(_SHORT)
_OPENS_BRACKETED = re.compile(rf"{_SHORT}[\s,.:;–—-]*(?:[a-z]+:?\s*)?[\[(]")
_OPENS_LATELY = re.compile(
    rf"(?=[A-Z])(?:{_NAME}\s+){{1,4}}(?i:yesterday|today|(?:this|last) \w+|\w+ \w+ ago)[\s,–—-]*[\[(]"
)
_ENDS_SHORT = re.compile(rf"(?<=[.!?:,—–]\s)\s*({_SHORT})(?: {_SAYS})?[\s.:,]*$")
_GOES_ON = re.compile(rf" (?!(?:of|from|in|at|for|et|{_SAYS})\b)[a-z]+ \w")
_DATELINE = re.compile(
    rf"[A-Z]{{3}}[\w .,/'’-]{{0,50}}, {_MONTH} \d\d?(?:, \d{{4}})? \([A-Z][\w /-]{{1,30}}\) ?[-–—]"
)
_OPENS_NAMED = re.compile(r"[A-Z][^\W\d]+(?:[ -][A-Z][\w.]+){0,2}(?:,| et al| and) [A-Z\d“\"]")
_SURNAME = r"[A-Z][^\W\d]{1,30}(?:-[^\W\d]{1,30})?"
_INNER_CITE = re.compile(
    rf"(?<=\s){_NOT_A_NAME}{_SURNAME}(?: (?:and|&) {_SURNAME}| et\.? al\.?)? {_WHEN}(?=\s?[,\[(])"
)
_NAME_AND_BRACKET = re.compile(r"[A-Z][\w.’'-]*(?:,? [A-Z][\w.’'-]*){0,3},? ?[\[(]")
_DIGIT_OR_UNDATED = re.compile(r"\d|N\.?D\b|o [Dd]ate")
_URL = re.compile(r"(?:https?:|www\.|doi[.:])\S+|\b\w+\.(?:com|org|gov|edu|net)/\S*", re.IGNORECASE)
_DATE = re.compile(rf"\b[\dx]{{1,2}}[-/.][\dx]{{1,2}}[-/.][\dx]{{2,4}}\b|{_MONTH} (?:\d\d?\w*,? )?\d{{4}}")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")
_TITLE = re.compile(r"[“\"][A-Z\d‘'][^“”\"]{8,250}[”\"]")
_RECORD = re.compile(r"\b(?:[Aa]ccessed|DOA|doa|[Vv]ol\. ?\d|pp?g?\. ?\d|Lexis|JSTOR)|(?<![:/])//\s?\w{2,}")
_BRACKETED = re.compile(r"\[([A-Z][^\]]{0,500})\]\.?(?: ?[{(/].{0,100})?")
_ENDS_IN_ADDRESS = re.compile(r"https?:\S{1,300}[\])]\W{0,4}\w{0,12}$")
_ADDRESS_LINE = re.compile(r"\s*https?:\S+(?:[\s,.]+(?i:accessed|doa):? [\d/-]+)?[\])]?(?:\s*//\s?\w+)?")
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
    if (switched_off and line.size <= 9) or (
        is_long and is_cut(line) and (not is_bold(line) or _reads_as_body(line))
    ):
        return 0
    if switched_off and len(line.words) > 150 and is_highlighted(line) and is_cut(line):
        return 0
    return TAG_LEVEL if is_long else styled


def looks_like_tag(line: Paragraph) -> bool:
    """Whether it is bold as a typed tag is, and not as a card's most important sentence is."""
    if line.size < 10 or line.in_table or line.words.startswith("<"):
        return False
    if is_highlighted(line):
        return False
    if line.share(lambda look: look.bold and look.size >= 13) > 0.5 and len(line.words) < 200:
        return True
    is_led_as_tag = (
        line.cut(0, 2).share(lambda look: look.bold and look.size >= 13 and not look.underline) == 1
    )
    if is_led_as_tag and line.share(lambda look: look.size >= 13) > 0.95 and not opens_as_cite(line):
        return True
    return is_bold(line) and line.share(lambda look: look.underline or look.boxed) < 0.9


def is_marked_tag(line: Paragraph, body: list[Paragraph]) -> bool:
    """Whether a short line is bold without underlining, below a body whose chosen words are underlined."""
    is_set_apart = line.share(lambda look: look.bold and not look.underline) > 0.3
    return (
        len(line.words) <= 200
        and is_set_apart
        and any(each.share(lambda look: look.underline) for each in body)
    )


def is_label(line: Paragraph) -> bool:
    """Whether it is a few words that are no sentence and that nobody reads, as a typed heading is."""
    return (
        len(line.words) <= 40
        and line.words[-1].isalnum()
        and not (is_highlighted(line) or _URL.search(line.words))
    )


def typed_level(line: Paragraph) -> int:
    """The level of a pocket, hat or block that was typed in large letters with no style, or 0."""
    if len(line.words) > 120 or line.size < 16 or is_highlighted(line):
        return 0
    return 1 if line.size >= 24 else 2 if line.size >= 20 else 3


def cite_signs(line: Paragraph) -> int:
    """How many signs of a cite it has. Prose has up to two, and a full cite four or more."""
    head = line.words[:LONGEST_CITE]
    if _DATELINE.match(head):
        return 0
    if _reads_as_body(line) or (_OPENS_QUOTING.match(head[:120]) and not _URL.search(head)):
        return 0
    if _is_bracketed_source(line):
        return 4 + bool(_URL.search(head))
    if opens_as_cite(line):
        return source_signs(head) + 2 + bool(_OPENS_SHORT.match(head[:120]))
    # Any long passage has a year, a quotation and a professor in it somewhere.
    signs = source_signs(head if _URL.search(head) and head == line.words else head[:400])
    return signs + bool(_OPENS_SHORT.match(head[:120]))


def opens_as_cite(line: Paragraph) -> bool:
    """Whether it starts with an author and a date set apart as debaters do, which a footnote does not."""
    head = line.words[:160]
    if _DATELINE.match(head):
        return False
    if _OPENS_BRACKETED.match(head) or _OPENS_LATELY.match(head):
        return True
    lead = line.cut(0, 160)
    if is_bold(lead) and len(head) > 60:
        return False
    spans = lead.spans(lambda look: look.cite_style or (look.bold and not look.underline))
    spans = spans or lead.spans(lambda look: look.bold)[:1]
    said = " ".join(lead.text[start:end] for start, end in spans).split()
    if not said or spans[0][0] > 60 or len(said) > 9:
        return False
    short = _OPENS_SHORT.match(" ".join(said))
    # All in bold, "Gen 4 reactors are safe" is a tag.
    return short is not None and not (is_bold(lead) and _GOES_ON.match(short.string, short.end()))


def could_be_cite(line: Paragraph) -> bool:
    """Whether it can be the cite of a tag just above it, where little proof is needed."""
    signs = cite_signs(line)
    if looks_like_tag(line) and signs < 3 and not is_short_cite(line):
        return False
    if 0 < line.cut(0, 200).share(lambda look: look.cite_style) < 0.5 and not _reads_as_body(line):
        return True
    if len(line.words) > 400 or is_highlighted(line):
        return signs >= 2 + is_highlighted(line) or (signs > 0 and is_short_cite(line))
    return signs >= 2 or (signs > 0 and (bool(_URL.search(line.words)) or not is_marked(line)))


def starts_cite(line: Paragraph, above: Paragraph | None, in_card: bool) -> bool:
    """Whether it starts a cite where no styled tag is above it. Inside a card this takes most proof."""
    signs = cite_signs(line)
    tag = above if above and looks_like_tag(above) else None
    is_named = _has_bold_name(line) and not is_highlighted(line.cut(60))
    if tag and tag.size >= 12 and could_be_cite(line) and (signs >= 3 or is_named):
        return True
    if signs < 2:
        return False
    if above and signs >= 3 and announces(above, line):
        return True
    if _is_bracketed_source(line) or (tag and is_named and _DATE.search(line.words[:60])):
        return True
    if opens_as_cite(line):
        return signs >= 5 or (signs >= 3 and (tag is not None or not in_card))
    if is_highlighted(line.cut(60)) and signs < 4:
        return False
    if tag and cite_at_end(tag.words):
        return True
    is_flagged = is_highlighted(line) or _has_bold_name(line)
    return (signs >= 3 and (not in_card or (tag is not None and tag.size >= 11))) or (
        signs >= 4 and is_flagged
    )


def may_hold_cite(text: str) -> bool:
    """Whether a line is worth weighing as a cite. It is quick, and false of nearly all prose."""
    opening = text[:130].lstrip(" \t\xa0\u200b\ufeff")
    head = text[:LONGEST_CITE]
    if "//" in head or "www." in head or "ccessed" in head or "DOA" in head or opening.startswith("["):
        return True
    is_dated = _DIGIT_OR_UNDATED.search(opening) and _OPENS_SHORT.match(opening)
    return bool(is_dated or _NAME_AND_BRACKET.match(opening))


def reads_as_cite(text: str) -> bool:
    """Whether what stands in a cite's place names a source, and is not more of the tag or a note."""
    head = text[:400]
    return bool(_OPENS_SHORT.search(head[:120]) or _URL.search(text) or source_signs(head))


def is_short_cite(line: Paragraph) -> bool:
    """Whether it is little more than an author and a date."""
    found = _OPENS_SHORT.match(line.words[:120])
    return found is not None and len(line.words) - found.end() < 15


def is_bare_cite(line: Paragraph) -> bool:
    """Whether it is a few bold words that nobody reads as the body, as a cite with no details is."""
    return len(line.words) <= 60 and is_bold(line) and not is_marked(line)


def is_reference(line: Paragraph) -> bool:
    """Whether it is a source's details with its address. Only formatting tells a footnote from a cite."""
    words = line.words
    return len(words) < 700 and words[0].isalpha() and bool(_URL.search(words)) and cite_signs(line) >= 3


def is_address(line: Paragraph) -> bool:
    return _ADDRESS_LINE.fullmatch(line.words) is not None


def continues_cite(cite: str, line: Paragraph) -> bool:
    """Whether it is more of the cite above it, and not yet the body."""
    words = line.words
    if len(words) > LONGEST_CITE or _reads_as_body(line) or _DATELINE.match(words):
        return False
    if cite.startswith("[") and _is_bracketed_source(line):
        return False
    signs = source_signs(words)
    if is_highlighted(line):
        return len(cite) < 60 and signs >= 3
    if _URL.search(words) and len(_URL.sub("", words)) < 80:
        return True
    if not _URL.search(cite) and len(words) < 400 and _URL.search(words[-200:]) and not is_marked(line):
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
    return found[1].strip() if found else ""


def announces(tag: Paragraph, cite: Paragraph) -> bool:
    """Whether a line ends with the author who begins the next, as in "Prices fall, Okafor 24 writes"."""
    said = cite_at_end(tag.words) if len(tag.words) <= 300 else ""
    return bool(said) and said.split()[0].strip(",") in re.findall(r"[\w'’-]+", cite.words[:40])


def wrapped_cite(lines: list[Paragraph]) -> int:
    """How many of the lines are one cite that was pasted with a break at the end of each line, or 0."""
    text = lines[0].words
    if len(text) not in _WRAPPED or not (_OPENS_NAMED.match(text) or _OPENS_SHORT.match(text)):
        return 0
    if (
        is_marked(lines[0])
        or is_bold(lines[0])
        or not (
            _unclosed(text) or text.count("“") > text.count("”") or text.count('"') % 2 or text[-1] == ","
        )
    ):
        return 0
    count = 1
    for above, line in pairwise(lines):
        is_ended = _URL.search(text) and not _unclosed(text) and not text.endswith((",", "ccessed"))
        if is_ended or len(above.words) < _WRAPPED.start or len(line.words) >= _WRAPPED.stop:
            break
        if not line.words or line.style.level or is_marked(line) or _OPENS_BRACKETED.match(line.words):
            break
        text, count = f"{text} {line.words}", count + 1
    return count if count > 1 and _URL.search(text) and source_signs(text) >= 3 else 0


def pieces(line: Paragraph) -> list[Paragraph]:
    """The paragraph, divided where a tag runs on into its cite or a cite into its body."""
    cuts = [0]
    if start := _start_of_inner_cite(line):
        cuts.append(start)
    rest = line.cut(start) if start else line
    has_body = _reads_as_body(rest) or len(rest.words) > 2 * LONGEST_CITE
    if has_body and (start or opens_as_cite(rest)) and (end := _end_of_cite(rest)):
        cuts.append(start + end)
    if len(cuts) == 1:
        return [line]
    parts = [line.cut(start, end) for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return [parts[0] if start else parts[0].unstyled(), *(part.unstyled() for part in parts[1:])]


def cite_ends_in(cite: str, line: Paragraph) -> int:
    """How many characters at the start of a body's first line are still the cite's."""
    if not cite and opens_as_cite(line) and (short := _OPENS_SHORT.match(line.text[:120])):
        return _end_of_cite(line) or short.end()
    address = None if _URL.search(cite) else _ADDRESS_LINE.match(line.text)
    return address.end() if address else 0


def _is_bracketed_source(line: Paragraph) -> bool:
    """Whether it is all of the form "[Publisher, date, title]", at the size of the debater's own words."""
    found = _BRACKETED.fullmatch(line.words)
    return bool(found and found[1].count(",") >= 3 and _YEAR.search(found[1]) and line.size >= 11)


def _has_bold_name(line: Paragraph) -> bool:
    """Whether a few of its first words are bold and the rest are not, as in a cite."""
    return 0 < line.cut(0, 120).share(lambda look: look.bold) < 0.4


def _start_of_inner_cite(line: Paragraph) -> int:
    inner = _INNER_CITE.search(line.text, 0, 500)
    if not inner or opens_as_cite(line) or _OPENS_SHORT.match(line.words[:120]):
        return 0
    tag, rest = line.cut(0, inner.start()), line.text[inner.end() : inner.end() + 1000]
    if is_highlighted(tag) or _unclosed(tag.text) or _URL.search(tag.text):
        return 0
    if looks_like_tag(tag) and source_signs(rest) >= 2:
        return inner.start()
    is_after_sentence = tag.words.endswith(".") and rest.lstrip().startswith("[")
    is_set_apart = (is_bold(line.cut(*inner.span())) or is_after_sentence) and not is_marked(tag)
    return inner.start() if is_set_apart and _URL.search(rest) and source_signs(rest) >= 3 else 0


def _end_of_cite(line: Paragraph) -> int:
    later = (start for start, _ in line.spans(lambda look: look.highlight) if start > 60)
    head = line.text[: min(next(later, LONGEST_CITE), LONGEST_CITE)]
    ends = [found.end() for found in re.finditer(r"[\])](?:\s*//\s?\w+)?", head)]
    ends = [end for end in ends if _unclosed(head[:end]) == 0]
    if address := _URL.search(head):
        ends = [end for end in ends if 0 <= end - address.end() < 80] or [address.end()]
    return next((end for end in ends if source_signs(head[:end]) >= 2), 0)


def _reads_as_body(line: Paragraph) -> bool:
    """Whether it has highlighting all through. A cite has at most a few highlighted credentials."""
    if len(line.words) < 700 and _ENDS_IN_ADDRESS.search(line.words) and opens_as_cite(line):
        return False
    later = [span for span in line.spans(lambda look: look.highlight) if span[0] > 60]
    return len(later) >= 4 or (len(line.words) > LONGEST_CITE and is_cut(line.cut(LONGEST_CITE // 2)))


def source_signs(text: str) -> int:
    """How many it has of a date, an address, a title, a record of access and an author's standing."""
    head = text[:LONGEST_CITE]
    dated = _DATE.search(head) or _YEAR.search(head)
    return bool(dated) + sum(bool(sign.search(head)) for sign in (_URL, _TITLE, _RECORD, _QUALIFIED))


def _unclosed(text: str) -> int:
    return sum(map(text.count, "[(")) - sum(map(text.count, "])"))
