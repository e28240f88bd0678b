"""The one stemmer, so that forms of a word match in searches, checks and flows alike."""

import threading
from functools import lru_cache

import Stemmer

from debater.core.text import plain_words

# Porter's algorithm is frozen, so a library's terms mean the same to every PyStemmer and to ducksearch.
STEMMER = "porter"
STOPWORDS = frozenset(
    """a about also am an and any are as at be been being but by can could d did do does for from had has
    have he her here him his how i if in into is it its just ll m may me might my of on or our re s shall
    she should so some such t than that the their them then there these they this those to too ve very
    was we were what when where which while who whom why will with would you your""".split()  # noqa: SIM905
)
"""The words that a library does not index. Stored libraries depend on this list."""
_NO_SUBJECT = STOPWORDS | {"all", "because", "more", "no", "not", "say", "says", "us"}
"""These matter in a search, but two texts that share only them are not about the same thing."""

_per_thread = threading.local()


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """The stems of the words that say what a text is about."""
    return frozenset(stem_each([word for word in plain_words(text) if word not in _NO_SUBJECT]))


def stem_each(words: list[str]) -> list[str]:
    """The stem of each lower-case word, in order."""
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer(STEMMER, 0)
    return list(_per_thread.stemmer.stemWords(words))
