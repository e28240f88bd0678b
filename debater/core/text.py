"""Plain text as people save, count and quote it."""

import codecs
import re
import unicodedata

from debater.core.errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_SENTENCE_END = re.compile(r"""(?<![.!?])[.!?]+["'”’)\]]*\s+(?=["'“‘(\[]?[A-Z0-9])|\n\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?:Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|St|No|vs?|al|Inc|e\.g|i\.e))\.\s+$"
)
_QUOTED = re.compile(r'“([^“”]+)”|"([^"]+)"')


def decode(data: bytes, name: str = "The file") -> str:
    """The text of a file in any usual encoding, with `\\n` line ends and no byte-order mark."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is damaged or is not text ({error.reason}). Save it as UTF-8.") from None
    if "\x00" in text:
        raise InputError(f"{name} is not a text file. Save it as plain text in UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4000]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(head) * 0.3:
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return min(("cp1252", "mac_roman"), key=lambda encoding: _oddness(data, encoding))
    return "utf-8"


def _oddness(data: bytes, encoding: str) -> float:
    """How unlike prose the bytes look in a legacy encoding. General detectors misread short English files."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return float("inf")
    rare = re.findall(r"[^\x00-\x7f‘’“”–—…•£€§°¶\xa0à-öø-ÿßÉ]", text)
    misplaced = re.findall(r"[a-z][À-Þ]|(?<!\w)[ìîñó](?=[A-Z\W])|[a-z]í(?:s|t|re|ll|ve)\b", text)
    return len(rare) + len(misplaced)


def printable(text: str) -> str:
    """The text without control characters, which could steer a terminal or break a file."""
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
    found = (curly or straight for curly, straight in _QUOTED.findall(text))
    return [passage for passage in found if count_words(passage) >= min_words]


def is_quoted_from(quotation: str, source: str) -> bool:
    """Whether the source has these words in a row. Punctuation, case and ligatures may differ."""
    return f" {' '.join(plain_words(quotation))} " in f" {' '.join(plain_words(source))} "
