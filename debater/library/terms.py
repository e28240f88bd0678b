"""Text as the index sees it. These work on bytes, because a build reads billions of words."""

import codecs
import hashlib
import re
import string
import threading
import unicodedata
from functools import lru_cache

import Stemmer

# Porter's algorithm is frozen, so a library's terms mean the same to every PyStemmer and to ducksearch.
STEMMER = "porter"
STOPWORDS = frozenset(
    """a about also am an and any are as at be been being but by can could d did do does for from had has
    have he her here him his how i if in into is it its just ll m may me might my of on or our re s shall
    she should so some such t than that the their them then there these they this those to too ve very
    was we were what when where which while who whom why will with would you your""".split()  # noqa: SIM905
)

# Porter takes the last letter of these for a plural, so a query asks for both forms.
_TWINS = {
    one: other
    for word in ("bias", "bonus", "bus", "campus", "census", "gas", "surplus", "virus")
    for one, other in ((word, f"{word}es"), (f"{word}es", word))
}

_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_LOWER_AND_SPACE = bytes.maketrans(
    string.ascii_uppercase.encode() + _PUNCTUATION, string.ascii_lowercase.encode() + b" " * len(_PUNCTUATION)
)
_per_thread = threading.local()


def fold(text: str) -> bytes:
    """The words of `core.text.plain_words` in UTF-8, with spaces between them."""
    return text.encode("ascii", "debater.fold").translate(_LOWER_AND_SPACE)


def body_id(text: str) -> str:
    """The same as `core.cards.card_id`, many times faster."""
    return hashlib.sha256(
        text.encode("ascii", "debater.fold").translate(_LOWER_AND_SPACE, _PUNCTUATION)
    ).hexdigest()[:16]


def stems(words: list[str]) -> list[str]:
    """The term for each word."""
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer(STEMMER, 0)
    return list(_per_thread.stemmer.stemWords(words))


def query_terms(query: str) -> list[str]:
    """A query's distinct terms, in order."""
    words = [word for word in fold(query).decode().split() if word not in STOPWORDS]
    return list(dict.fromkeys(stems(words + [_TWINS[word] for word in words if word in _TWINS])))


@lru_cache(maxsize=4096)
def _fold_run(run: str) -> bytes:
    bare = re.sub("[\u0300-\u036f\u00ad]", "", unicodedata.normalize("NFKD", run)).casefold()
    return re.sub(r"[\W_]", " ", bare).encode()


def _fold_beyond_ascii(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _fold_run(error.object[error.start : error.end]), error.end


# As a codec's error handler, the slow Unicode path runs only on the few characters that need it.
codecs.register_error("debater.fold", _fold_beyond_ascii)
