"""A file's bytes as text, however it was saved."""

import codecs
import re

from debater.core.errors import InputError
from debater.core.text import COLOUR_CODE

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, name: str = "The file") -> str:
    """A file's text in any usual encoding, with `\\n` line ends and no byte-order mark or colours."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is damaged or is not text ({error.reason}). Save it as UTF-8.") from None
    if "\x00" in text:
        raise InputError(f"{name} is not a text file. Save it as plain text in UTF-8.")
    return COLOUR_CODE.sub("", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
