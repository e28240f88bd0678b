"""What a turn's own words show that it speaks to, whatever the flow's arrows say."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from debater.core.flow import Flow
from debater.core.moves import Move
from debater.core.speeches import Speech
from debater.core.stems import stems
from debater.core.text import plain_words

_LINES = re.compile(
    r"\b([12]?[AN][CR])(\.| ?#| numbers? | )(\d{1,2}(?:(?:,? and |, ?| through | to |[-–])\d{1,2}\b)*)", re.I
)
_RUN_OF_LINES = re.compile(r"(\d+)(?:(?: through | to |[-–])(\d+))?", re.I)
_GROUPS = re.compile(
    r"\bgroup(?:ing)? (?:the|their|these|those|it|them|all|both|[12]?[AN][CR]|\d)|^\W*group\b"
    r"|\bthe rest of their\b",
    re.I,
)
_CROSS_APPLIES = re.compile(r"\bcross.?appl|\bx.?apply|\b(?:answered|that was|that['’]s) above\b", re.I)
_KICKS = re.compile(
    r"\bkick|\bnot (?:going for|extending)|n['’]t (?:going|go) for|\blet(?:ting)? (?:\w+ ){0,3}go\b"
    r"|\b(?:we|I)(?:['’]ll| will)? (?:concede|drop|withdraw|grant)\b|^\W*concede",
    re.I,
)
_MOST_PASSAGES = 25
"""A word that more of a turn's passages use does not show which argument any of them answers."""


class TurnWords:
    """The words of a turn's speeches, indexed once for every earlier move that they are held against."""

    def __init__(self, flow: Flow, turn: Sequence[Speech]) -> None:
        self._flow, self._turn = flow, turn
        self._moves = [move for speech in turn for move in speech.moves]

    def names(self, move: Move) -> bool:
        """Whether the turn names an argument, by its author or by its number."""
        forms = (move, self._flow.first_form(move))
        authors = (plain_words(card.author)[:1] for form in forms for card in form.cards)
        return any(form.id in self._numbered for form in forms) or any(
            author and author[0] in self._said for author in authors
        )

    def names_sheet(self, name: str) -> bool:
        """Whether the turn says half or more of the words in a position's name."""
        wanted = stems(name) or stems(self._flow.positions[name].kind)
        return 2 * sum(stem in self._passages_with for stem in wanted) >= len(wanted)

    def groups(self, sheet: str) -> bool:
        """Whether it cross-applies on a sheet, or groups there with no sure arrows to say what."""
        return sheet in self._grouped

    def kicks(self, sheet: str) -> bool:
        """Whether it says on a sheet that it is letting something go."""
        return sheet in self._kicked

    def length_on(self, sheet: str) -> int:
        """How many words it spends on a sheet."""
        return self._lengths[sheet]

    def echo(self, move: Move) -> float:
        """How much of an argument's wording the nearest passage takes up, in words unique to the two."""
        shared: dict[int, float] = defaultdict(float)
        for stem in stems(move.spoken):
            if len(passages := self._passages_with.get(stem, ())) <= _MOST_PASSAGES:
                for passage in passages:
                    shared[passage] += self._rarity[stem]
        return max(shared.values(), default=0.0)

    @cached_property
    def _rarity(self) -> dict[str, float]:
        """From 1, for a word that two moves of the round share, to 0 for one that all have."""
        moves = self._flow.moves.values()
        counts = Counter(stem for move in moves for stem in stems(move.spoken))
        most = math.log((len(moves) + 1) / 2) or 1.0
        return {stem: math.log((len(moves) + 1) / count) / most for stem, count in counts.items()}

    @cached_property
    def _passages_with(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for count, move in enumerate(self._moves):
            for stem in stems(move.spoken):
                found[stem].append(count)
        return dict(found)

    @cached_property
    def _said(self) -> set[str]:
        return {word for move in self._moves for word in plain_words(_own(move))}

    @cached_property
    def _numbered(self) -> set[str]:
        """The ids that "2AC 3" may mean: the 2AC's third line, or its third on the speaker's sheet."""
        given = defaultdict(list)
        for move in self._flow.moves.values():
            given[move.slot, move.position].append(move.id)
        ids: set[str] = set()
        for move in self._moves:
            for slot, joint, runs in _LINES.findall(_own(move)):
                for first, last in _RUN_OF_LINES.findall(runs):
                    low, high = int(first), int(last or first)
                    ids.update(f"{slot.upper()}.{number}" for number in range(low, high + 1))
                    ids.update(given[slot.upper(), move.position][low - 1 : high] if joint != "." else ())
        return ids

    @cached_property
    def _grouped(self) -> set[str]:
        return {
            move.position
            for speech in self._turn
            for move in speech.moves
            if _says(_CROSS_APPLIES, move)
            or ((speech.verbatim is not None or not move.also) and _says(_GROUPS, move))
        }

    @cached_property
    def _kicked(self) -> set[str]:
        return {move.position for move in self._moves if _says(_KICKS, move)}

    @cached_property
    def _lengths(self) -> Counter[str]:
        lengths = Counter[str]()
        for move in self._moves:
            lengths[move.position] += move.words
        return lengths


def _own(move: Move) -> str:
    return f"{move.signpost} {move.text}"


def _says(pattern: re.Pattern[str], move: Move) -> bool:
    return bool(pattern.search(move.signpost) or pattern.search(move.text))
