"""Which of some texts another is most about, by the rare words that they share."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from debater.core.stems import stems


def closest(text: str, candidates: Mapping[str, str], at_least: float = 0.0) -> str | None:
    """The key of the candidate most like the text (the first, on a tie), if its cosine is `at_least`."""
    known = _known(tuple(candidates.items()))
    wanted = stems(text)
    own = known.weight(wanted)
    scores = {
        key: known.weight(wanted & each) / (math.sqrt(own * known.weights[key]) or 1)
        for key, each in known.stems.items()
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= at_least else None


class _Known:
    """Candidates, weighed once for all the passages that are held against them."""

    def __init__(self, candidates: tuple[tuple[str, str], ...]) -> None:
        self.stems = {key: stems(each) for key, each in candidates}
        self._counts = Counter(stem for each in self.stems.values() for stem in each)
        self.weights = {key: self.weight(each) for key, each in self.stems.items()}

    def weight(self, words: frozenset[str]) -> float:
        return math.fsum(math.log(1 + len(self.stems) / max(self._counts[word], 1)) ** 2 for word in words)


_known = lru_cache(maxsize=8)(_Known)
