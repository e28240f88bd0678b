"""Which of some texts another is most about, by the rare words that they share."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from debater.core.stems import stems

_COMMON = 40
"""A word that more candidates share tells little apart. Skipping it bounds the work of one look-up."""


class Candidates:
    """Texts by key, indexed once for all the passages that are held against them."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._keys = list(texts)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, text in enumerate(texts.values()):
            for stem in stems(text):
                self._holders[stem].append(place)
        self._weights = [math.fsum(map(self._weight, stems(text))) for text in texts.values()]

    def _weight(self, stem: str) -> float:
        return math.log(1 + len(self._keys) / max(len(self._holders.get(stem, ())), 1)) ** 2

    def closest(self, text: str, at_least: float = 0.0) -> str | None:
        """The key of the one most like the text (the first, on a tie), if its cosine is `at_least`."""
        shared: dict[int, float] = defaultdict(float)
        own = 0.0
        for stem in sorted(stems(text)):
            own += (weight := self._weight(stem))
            if len(holders := self._holders.get(stem, ())) <= _COMMON:
                for place in holders:
                    shared[place] += weight
        scores = {place: shared[place] / math.sqrt(own * self._weights[place]) for place in sorted(shared)}
        best = max(scores, key=scores.__getitem__, default=0)
        return self._keys[best] if self._keys and scores.get(best, 0.0) >= at_least else None


def closest(text: str, candidates: Mapping[str, str], at_least: float = 0.0) -> str | None:
    """`Candidates.closest`, for texts that are looked among only now and then."""
    return _indexed(tuple(candidates.items())).closest(text, at_least)


@lru_cache(maxsize=8)
def _indexed(candidates: tuple[tuple[str, str], ...]) -> Candidates:
    return Candidates(dict(candidates))
