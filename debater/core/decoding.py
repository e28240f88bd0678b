"""A file's bytes as text, however it was saved."""

import math
import re
from typing import NamedTuple

from debater.core.errors import InputError
from debater.core.text import COLOUR_CODE

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""Given more to choose from, the detector misreads short English files."""
_GUESS = "it is not UTF-8, so Windows-1252 was assumed; if accents or quotes look wrong, save it as UTF-8"
_GARBLED = re.compile("â€|Ã[¡-¿]")
"""How the quotation marks and accents of UTF-8 look when it is read as Windows-1252."""


class Decoded(NamedTuple):
    """A file's text, and what to tell the user if its encoding was a guess."""

    text: str
    guess: str = ""


def decode(data: bytes, name: str = "The file") -> str:
    """A file's text in any usual encoding, with `\\n` line ends and no byte-order mark or colours."""
    return decoded(data, name).text


def decoded(data: bytes, name: str = "The file") -> Decoded:
    """The same text as `decode` gives, with a warning if Windows-1252 was assumed."""
    from charset_normalizer import from_bytes

    # With any threshold, the detector refuses sound UTF-8 that has much punctuation, as a template does.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = next((each for each in matches if "utf_8" in each.could_be_from_charset), matches.best())
    text = "" if best is None else str(best)
    is_guess = best is not None and best.encoding == "cp1252"
    if "\x00" in text or (best is None and b"\x00" in data):
        raise InputError(f"{name} is not a text file. Save it as plain text in UTF-8.")
    if best is None or (is_guess and _GARBLED.search(text)):
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(
            f"{name} is damaged or mixes encodings: line {line:,} is not UTF-8. Save it as UTF-8."
        )
    text = COLOUR_CODE.sub("", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, _GUESS if is_guess else "")
