"""Finding which earlier move a text repeats, in a time that does not grow with their number."""

from collections import Counter

from debater.core.duplicates import SHARED, overlap, runs_in
from debater.core.moves import Move


class Repeats:
    """Texts by their runs of words, each with the move that first said it."""

    def __init__(self) -> None:
        self._said: list[tuple[str, Move]] = []
        self._first: dict[int, int] = {}

    def add(self, text: str, move: Move) -> None:
        for run in runs_in(text):
            self._first.setdefault(run, len(self._said))
        self._said.append((text, move))

    def holder_of(self, text: str) -> Move | None:
        """The first move with much the same words."""
        places = Counter(self._first[run] for run in runs_in(text) if run in self._first)
        nearest = (self._said[place] for place in sorted(place for place, _ in places.most_common(5)))
        return next((move for said, move in nearest if overlap(text, said) >= SHARED), None)
