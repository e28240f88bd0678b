"""Which earlier move a person's words mean: by its number, its own words, its author, or its subject."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.lead_ins import lead_in
from debater.core.moves import SURRENDERS, Move
from debater.core.stems import STOPWORDS, stem_each, stems
from debater.core.text import plain_words
from debater.reading.cues import any_of
from debater.reading.likeness import Candidates

_REFERENCE = re.compile(r"\b([12]?[AN][CR])(\.| ?#| number | )(\d{1,2})\b", re.I)
_CITE = re.compile(
    r"(?:^|[.!?\"”]\s)(?P<author>[A-Z][\w'’.-]+(?: (?:and|&|of|et al\.?|[A-Z][\w'’.-]+)){0,4}),? ['’‘]?"
    r"(?:19|20)?\d\d:",
    re.M,
)
"""A card that is read in running prose."""
_EXTEND = re.compile(
    r"\b(?:extend|xt|ext\.?|pull (?:through|across))(?: (?:the|our|my|[12][AN][CR]))* ", re.I
)
_AND = re.compile(r"(?:,? ['’]?\d+)?(?:, and |, | and )")
_THEIR_OWN = re.compile(r"\btheir own (?:\d+ )?$", re.I)
_CLAUSES = re.compile(r",? (?:and|so|because) (?:that )?|[,:;] ")
_NAMING = 200
"""The characters of a passage in which an author's name says what it is about."""
_FEWEST_QUOTED = 2
"""A restatement with fewer words of substance could be of anything."""
_MOST_QUOTED = 40
"""A word that more moves use is not looked for in them. This bounds the work of one look-up."""
_PLAINLY = 0.2
"""How like a move a point must be to decide by itself."""
_CONCEDED = 0.01
"""A concession that is less like every move than this is aimed at none."""
_RESTATED = 0.15
"""How like a move a loose restatement must be to decide."""


@dataclass(frozen=True)
class Clues:
    """What a passage says of the move that it means."""

    words: str
    point: str
    """Its words from where the speaker's own point begins."""
    restated: tuple[str, ...]
    numbered: Move | None


class Targets:
    """Some moves of a flow, indexed once for every passage that may point at one of them."""

    def __init__(self, moves: Iterable[Move]) -> None:
        self.moves = {move.id: move for move in moves}
        self._narrowed: dict[str | tuple[str, ...], Targets] = {}

    @cached_property
    def _words(self) -> Candidates:
        return Candidates({id: move.spoken for id, move in self.moves.items()})

    @cached_property
    def _claims(self) -> Candidates:
        return Candidates({id: _claim(move) for id, move in self.moves.items()})

    @cached_property
    def _by_author(self) -> dict[str, list[Move]]:
        found: dict[str, list[Move]] = defaultdict(list)
        for move in self.moves.values():
            for name in _authors(move):
                found[name].append(move)
        return found

    @cached_property
    def names(self) -> re.Pattern[str]:
        """A pattern for any of the authors of these moves."""
        return re.compile(rf"(?<!\w){any_of(self._by_author)}(?!\w)")

    @cached_property
    def _phrases(self) -> dict[str, list[tuple[Move, str]]]:
        """For each stem, the moves that claim something with it, each with all its stems in order."""
        found: dict[str, list[tuple[Move, str]]] = defaultdict(list)
        for move in self.moves.values():
            phrase = _in_order(_claim(move))
            for stem in set(phrase.split()):
                found[stem].append((move, phrase))
        return found

    def of_part(self, part: str) -> "Targets":
        if part not in self._narrowed:
            self._narrowed[part] = Targets(move for move in self.moves.values() if move.part == part)
        return self._narrowed[part]

    def cited(self, clues: Clues) -> Move | None:
        """The move that is named by its number."""
        return self.moves.get(clues.numbered.id) if clues.numbered else None

    def quoted(self, clues: Clues) -> list[Move]:
        """The moves whose own words are restated, in the order of their restatement."""
        found: dict[str, Move] = {}
        for claim in clues.restated:
            whole = self._saying(claim, clues)
            for move in [whole] if whole else (self._saying(each, clues) for each in _CLAUSES.split(claim)):
                found |= {move.id: move} if move else {}
        return list(found.values())

    def _saying(self, claim: str, clues: Clues) -> Move | None:
        phrase = _in_order(claim)
        if len(phrase.split()) < _FEWEST_QUOTED:
            return None
        holders = min((self._phrases.get(stem, []) for stem in phrase.split()), key=len)
        return self._likest([move for move, said in holders[:_MOST_QUOTED] if phrase in said], clues.words)

    def by_author(self, name: str, words: str) -> Move | None:
        """The move that reads this author. Of several, it is the one most like the words."""
        return self._likest(self._by_author.get(name, [])[-_MOST_QUOTED:], words)

    def _likest(self, moves: Sequence[Move], words: str) -> Move | None:
        if len(moves) < 2:
            return next(iter(moves), None)
        if (ids := tuple(move.id for move in moves)) not in self._narrowed:
            self._narrowed[ids] = Targets(moves)
        return self.moves.get(self._narrowed[ids]._words.closest(words) or "")

    def pick(self, clues: Clues, at_least: float = 0.0) -> Move | None:
        """The move that is cited by number, else restated, else first named by author, else most alike."""
        if move := self.cited(clues) or next(iter(self.quoted(clues)), None):
            return move
        restated = " ".join(clues.restated)
        if len(stems(restated)) >= _FEWEST_QUOTED and (like := self._claims.closest(restated, _RESTATED)):
            return self.moves[like]
        # "Their own Okafor says" turns a card against some other argument.
        for named in self.names.finditer(clues.words, 0, _NAMING):
            if not _THEIR_OWN.search(clues.words, 0, named.start()):
                return self.by_author(named[0], clues.words)
        # Both sides name the sheet as they turn to it, which counts only when the point itself fits nothing.
        like = self._words.closest(clues.point, _PLAINLY) or self._words.closest(clues.words, at_least)
        return self.moves.get(like or "")


class Sheet:
    """A sheet as a speaker finds it: their side's moves, and those of the opponent's last turn on it."""

    def __init__(self, name: str, slot: Slot, flow: Flow) -> None:
        self._flow, self._side = flow, slot.side
        moves = [each for each in flow.sheet(name) if each.act not in SURRENDERS]
        theirs = [each for each in moves if flow.side_of(each) is not slot.side]
        last = flow.chance_of(theirs[-1].slot) if theirs else None
        self.is_ours = flow.positions[name].side is slot.side
        self.ours = Targets(each for each in moves if flow.side_of(each) is slot.side)
        self._to_concede = Targets(each for each in theirs if flow.chance_of(each.slot) == last)
        self._given_up: set[str] = set()
        self._by_slot = {given: list(each) for given, each in groupby(moves, lambda move: move.slot)}

    @cached_property
    def theirs(self) -> Targets:
        """The moves to answer. Those that the speech concedes must be given up before this is read."""
        moves = self._to_concede.moves
        return Targets(moves[id] for id in moves if id not in self._given_up)

    @cached_property
    def _ours_anywhere(self) -> Targets:
        moves = self._flow.moves_by(self._side)
        return Targets(each for each in moves if each.act not in SURRENDERS)

    def clues(self, move: Move, block: str) -> Clues:
        leads = [lead_in(words, move.position) for words in (move.text, move.signpost, block)]
        restated = next((lead.restated for lead in leads if lead.restated), ())
        numbered = self._numbered(f"{move.text} {block}")
        return Clues(f"{block} {move.spoken}", leads[0].point, restated, numbered)

    def _numbered(self, text: str) -> Move | None:
        """The move that "2AC.7" names, or that "2AC 3" does: the 2AC's third on this sheet."""
        if not (found := _REFERENCE.search(text)):
            return None
        slot, number = found[1].upper(), int(found[3])
        if found[2] == ".":
            return self._flow.moves.get(f"{slot}.{number}")
        given = self._by_slot.get(slot, [])
        return given[number - 1] if 0 < number <= len(given) else None

    def extended_by_name(self, text: str) -> list[Move]:
        """The side's moves whose authors follow the word "extend": on this sheet, or else on any."""
        found: dict[str, Move] = {}
        for lead in _EXTEND.finditer(text):
            gap: re.Match[str] | None = lead
            while gap and (name := self._ours_anywhere.names.match(text, gap.end())):
                move = self.ours.by_author(name[0], text) or self._ours_anywhere.by_author(name[0], text)
                found |= {move.id: move} if move else {}
                gap = _AND.match(text, name.end())
        return list(found.values())

    def conceded_by(self, words: str, clues: Clues) -> Move | None:
        """The opponent's move that these words give up. None if they fit none of several."""
        moves = list(self._to_concede.moves.values())
        clues = replace(clues, words=words, point=words)
        said = stems(re.split(r"[,.]", words)[0])
        by_kind = (move for move in moves if move.attack and stems(move.attack) <= said)
        only = moves[0] if len(moves) == 1 else None
        return (
            self._to_concede.cited(clues)
            or next(by_kind, None)
            or self._to_concede.pick(clues, _CONCEDED)
            or only
        )

    def give_up(self, move: Move | None) -> None:
        """Take a conceded move out of those to answer, unless there would be none left."""
        if move and len(self._given_up) + 1 < len(self._to_concede.moves):
            self._given_up.add(move.id)


def _claim(move: Move) -> str:
    """What a move itself says, without its cards or the opponent's claim that it opens with."""
    return " ".join(lead_in(words).point for words in (move.signpost, move.text))


def _in_order(text: str) -> str:
    """The stems of the words of substance, between spaces."""
    return f" {' '.join(stem_each([word for word in plain_words(text) if word not in STOPWORDS]))} "


def _authors(move: Move) -> set[str]:
    """The names by which a speaker may call a move's cards: a whole cite's, or one co-author's."""
    authors = [card.author for card in move.cards] or [each["author"] for each in _CITE.finditer(move.text)]
    return {name for author in authors for name in re.split(r",? (?:and|&) |, | et al\.?", author) if name}
