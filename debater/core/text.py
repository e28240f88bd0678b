"""Plain text as people count and quote it."""

import re
import unicodedata

COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]{0,40}[mK]")
"""What a terminal's colours leave in text that is saved or pasted from it."""
_CONTROLS = re.compile(
    f"{COLOUR_CODE.pattern}|"
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
NOTE_MARK = r"""(?:(?<=[^\W\d]{3}[.!?])|(?<=[.!?]["”’)])|(?<= \d{4}\.))\d{1,3}"""
"""A footnote's number, as it is left after a sentence when a page is copied: "in 2021.3 Then"."""
_SENTENCE_END = re.compile(
    rf"""(?<![.!?])[.!?]+["'”’)\]]*(?:\s+(?=["'“‘(\[]?[A-Z0-9])|{NOTE_MARK}\s+(?=["“]?[A-Z]))|\n\s*"""
)
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?:Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|St|No|vs?|al|Inc|e\.g|i\.e))\.\s+$"
)
QUOTED = re.compile(r'“([^“”]+)”|"([^"]+)"')


def printable(text: str) -> str:
    """The text without colour codes or control characters, which could steer a terminal or break a file."""
    return _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    """Printable text with each run of white space as one space."""
    return printable(" ".join(text.split())).strip()


def count_words(text: str) -> int:
    """The words that the clock charges for."""
    return len(text.split())


def plain_words(text: str) -> list[str]:
    """The words in lower case, without punctuation, accents or ligatures: for comparing texts."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Together they cover the text."""
    spans: list[tuple[int, int]] = []
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if "\n" in end.group() or not _ABBREVIATION.search(text, max(start, end.start() - 6), end.end()):
            spans.append((start, end.end()))
            start = end.end()
    return [*spans, (start, len(text))] if start < len(text) else spans


def sentences(text: str) -> list[str]:
    """The text's sentences."""
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]


def quotations(text: str, min_words: int = 3) -> list[str]:
    """The passages in double quotes that are long enough to be quotations and not scare quotes."""
    found = (curly or straight for curly, straight in QUOTED.findall(text))
    return [passage for passage in found if count_words(passage) >= min_words]


def spaced(text: str) -> str:
    """The plain words between spaces, so that `in` finds whole words only."""
    return f" {' '.join(plain_words(text))} "


def counted(number: int, noun: str) -> str:
    """A number and its noun, such as "1 card" or "1,200 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def speakable(text: str, words: int) -> str:
    """A model's text on one line, without Markdown, and cut at a sentence's end to at most `words`."""
    text = one_line(re.sub(r"\*\*|`|^#+ ", "", text))
    kept: list[str] = []
    for sentence in sentences(text):
        if count_words(sentence) > words:
            return " ".join(kept or sentence.split()[:words])
        kept.append(sentence)
        words -= count_words(sentence)
    return text


def without_resolved(resolution: str) -> str:
    """A resolution's own words, without an opening such as "Resolved: That"."""
    return re.sub(r"(?i)^\W*resolved\b\W*(?:that\s+)?", "", resolution)
