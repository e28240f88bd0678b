"""Plain words as bytes, which is fast enough for the billions of words that a library reads."""

import codecs
import re
import string
import unicodedata
from functools import lru_cache

_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_LOWER_AND_SPACE = bytes.maketrans(
    string.ascii_uppercase.encode() + _PUNCTUATION, string.ascii_lowercase.encode() + b" " * len(_PUNCTUATION)
)


def fold(text: str) -> bytes:
    """The words of `core.text.plain_words` in UTF-8, with spaces between them."""
    return text.encode("ascii", "debater.fold").translate(_LOWER_AND_SPACE)


def fold_unspaced(text: str) -> bytes:
    """The words of `core.text.plain_words` in UTF-8, with nothing between them."""
    return text.encode("ascii", "debater.fold").translate(_LOWER_AND_SPACE, _PUNCTUATION)


@lru_cache(maxsize=4096)
def _fold_run(run: str) -> bytes:
    bare = re.sub("[\u0300-\u036f\u00ad]", "", unicodedata.normalize("NFKD", run)).casefold()
    return re.sub(r"[\W_]", " ", bare).encode()


def _fold_beyond_ascii(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _fold_run(error.object[error.start : error.end]), error.end


# As a codec's error handler, the slow Unicode path runs only on the few characters that need it.
codecs.register_error("debater.fold", _fold_beyond_ascii)
