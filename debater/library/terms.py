"""A query as the index sees it."""

from debater.core.folding import fold
from debater.core.stems import STOPWORDS, stem_each

# Porter takes the last letter of these for a plural, so a query asks for both forms.
_TWINS = {
    one: other
    for word in ("bias", "bonus", "bus", "campus", "census", "gas", "surplus", "virus")
    for one, other in ((word, f"{word}es"), (f"{word}es", word))
}


def query_terms(query: str) -> list[str]:
    """A query's distinct terms, in order."""
    words = [word for word in fold(query).decode().split() if word not in STOPWORDS]
    return list(dict.fromkeys(stem_each(words + [_TWINS[word] for word in words if word in _TWINS])))
