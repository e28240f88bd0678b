"""What each passage of a person's speech does on the flow, as far as its own words tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.moves import PLAN, SURRENDERS, WEIGHING, Move
from debater.core.positions import Part, Position, PositionKind
from debater.reading.cues import first_cued
from debater.reading.likeness import Candidates
from debater.reading.placing import Passage

_LEAD = (
    r"^\W*(?:\d\W+)?(?:(?:on|go to|now|next|first|second|and|so)\b[^.:,]{0,40}[.:,]\s*)?"
    r"(?:(?:we|i)(?:['’]ll| will)? )?"
)
_EXTENDS = re.compile(_LEAD + r"(?:extend|xt|ext|pull (?:through|across))\b", re.I)
_CONCEDES = re.compile(_LEAD + r"(?:concede|grant)\b(?![^.]*\bbut\b)", re.I)
_WEIGHS = re.compile(r"outweigh|magnitude|time ?frame|turns (?:the )?case|\bweigh(?:ing)?\b", re.I)
_REFERENCE = re.compile(r"\b([12]?[AN][CR])(\.| ?#| number | )(\d{1,2})\b", re.I)
_MANDATE = re.compile(r"\b(?:should|ought)\b", re.I)


def read_moves(
    placed: Sequence[Passage],
    opened: Sequence[Position],
    slot: Slot,
    flow: Flow,
    kinds: Mapping[str, PositionKind],
) -> list[Move]:
    """A move for each passage, with its part, or with what it answers or extends."""
    new = {position.name: position for position in opened}
    moves: list[Move] = []
    left = Counter(passage.position for passage in placed)
    found = {name: _Sheet(name, slot, flow) for name in left if name not in new}
    parts: dict[str, list[str]] = {name: [] for name in new}
    for count, passage in enumerate(placed, 1):
        left[passage.position] -= 1
        move = passage.move(f"{slot.name}.{count}")
        sheet = new.get(move.position) or flow.positions[move.position]
        kind = kinds.get(sheet.kind)
        if sheet.name not in new:
            move = _reply(move, passage.block, found[sheet.name], kind)
        elif kind and not passage.is_plan and sheet.side is slot.side:
            move = move.but(part=_part(move, passage.block, kind, parts[sheet.name], left[sheet.name]))
        parts.get(sheet.name, []).append(move.part)
        moves.append(move)
    return moves


def _part(move: Move, block: str, kind: PositionKind, earlier: list[str], left: int) -> str:
    """The part of its shell that a move names, else the one that its place suggests."""
    proposal = next((part for part in kind.parts if part.proposal and part.name != PLAN), None)
    if (
        proposal
        and proposal.name not in earlier
        and not move.cards
        and (not earlier or _MANDATE.search(move.text) or proposal.is_cued_by(move.text))
    ):
        return proposal.name
    steps = [part for part in kind.parts if not part.proposal]
    label = move.text[:40].partition(":")[0] if ":" in move.text[:40] else ""
    leading = None if earlier else next((part for part in steps if part.leads), None)
    cued = first_cued(steps, [label] if leading else [label, move.text[:40], move.text, block]) or leading
    last = next((part for part in steps if [part.name] == earlier[-1:]), None)
    return cued.name if cued else _part_by_place(move, steps, last, left)


def _part_by_place(move: Move, steps: list[Part], last: Part | None, left: int) -> str:
    """The step that usually follows the last one, with `left` more passages to come on the sheet."""
    if last and last.repeats and move.cards:
        return last.name
    usual = [part for part in steps if part.essential and not part.named_only]
    if not usual or not last:
        return usual[0].name if usual else ""
    if catch_all := next((part for part in usual if part.catch_all), None):
        return catch_all.name
    following = next((part for part in steps[steps.index(last) + 1 :] if part in usual), None)
    if following is None:
        return last.name
    before = steps[steps.index(following) - 1]
    return before.name if before.bridge and left else following.name


class _Targets:
    """Some moves of a sheet, indexed once for every passage that may point at one of them."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self.moves = {move.id: move for move in moves}
        self._by_author: dict[str, list[Move]] = defaultdict(list)
        for move in moves:
            for author in {card.author for card in move.cards if card.author}:
                self._by_author[author].append(move)
        self._narrowed: dict[str | tuple[str, ...], _Targets] = {}

    @cached_property
    def _words(self) -> Candidates:
        return Candidates({id: move.spoken for id, move in self.moves.items()})

    def of_part(self, part: str) -> "_Targets":
        if part not in self._narrowed:
            self._narrowed[part] = _Targets([move for move in self.moves.values() if move.part == part])
        return self._narrowed[part]

    def pick(self, words: str, cited: Move | None, at_least: float = 0.0) -> Move | None:
        """The move that is cited by number, else by its author, else the one most like the words."""
        if cited and cited.id in self.moves:
            return cited
        opening = words[:200]
        if named := tuple(author for author in self._by_author if author in opening):
            if named not in self._narrowed:
                self._narrowed[named] = _Targets([move for each in named for move in self._by_author[each]])
            return self.moves.get(self._narrowed[named]._words.closest(words) or "")
        return self.moves.get(self._words.closest(words, at_least) or "")


class _Sheet:
    """A sheet as a speaker finds it: their side's moves, and those of the opponent's last turn on it."""

    def __init__(self, name: str, slot: Slot, flow: Flow) -> None:
        self._flow = flow
        moves = [each for each in flow.sheet(name) if each.act not in SURRENDERS]
        theirs = [each for each in moves if flow.side_of(each) is not slot.side]
        last = flow.chance_of(theirs[-1].slot) if theirs else None
        self.is_ours = flow.positions[name].side is slot.side
        self.ours = _Targets([each for each in moves if flow.side_of(each) is slot.side])
        self.theirs = _Targets([each for each in theirs if flow.chance_of(each.slot) == last])
        self._by_slot = {given: list(each) for given, each in groupby(moves, lambda move: move.slot)}

    def cited(self, text: str) -> Move | None:
        """The move that "2AC.7" names, or that "2AC 3" does: the 2AC's third on this sheet."""
        if not (found := _REFERENCE.search(text)):
            return None
        slot, number = found[1].upper(), int(found[3])
        if found[2] == ".":
            return self._flow.moves.get(f"{slot}.{number}")
        given = self._by_slot.get(slot, [])
        return given[number - 1] if 0 < number <= len(given) else None


def _reply(move: Move, block: str, sheet: _Sheet, kind: PositionKind | None) -> Move:
    ours, theirs = sheet.ours, sheet.theirs
    words = f"{block} {move.spoken}"
    cited = sheet.cited(f"{move.text} {block}")
    extends = _EXTENDS.match(move.text) or _EXTENDS.match(block) or not theirs.moves
    # The plan needs no extending, so what stands beside it alone is a new argument.
    is_bare_plan = len(ours.moves) == 1 and next(iter(ours.moves.values())).is_plan
    if extends and not is_bare_plan and (own := ours.pick(words, cited)):
        answered = theirs.pick(words, cited, 0.05)
        part = "" if own.is_proposal else own.part
        return move.but(act="extend", target=own.id, part=part, also=(answered.id,) if answered else ())
    answers = kind.answers if kind and not sheet.is_ours else ()
    attack = first_cued(answers, [move.text, block])
    is_aimed = attack and not (cited and cited.id in theirs.moves)
    aimed = theirs.of_part(attack.part).pick(words, None) if attack and is_aimed else None
    target = aimed or theirs.pick(words, cited)
    if target is None:
        return move
    if _CONCEDES.match(move.text):
        return move.but(act="concede", target=target.id)
    if not attack and _WEIGHS.search(move.text):
        return move.but(target=target.id, part=WEIGHING)
    # An answer that does not say it is a turn is taken as defence, the smaller claim.
    defence = (each for each in answers if each.part == target.part and not (each.offence or each.named_only))
    attack = attack or next(defence, None)
    return move.but(target=target.id, attack=attack.name if attack else "")
