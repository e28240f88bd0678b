"""What each passage of a person's speech does on the flow, as far as its own words tell."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.moves import PLAN, WEIGHING, Move
from debater.core.positions import Part, Position, PositionKind
from debater.reading.cues import first_cued
from debater.reading.likeness import closest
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
    parts: dict[str, list[str]] = {name: [] for name in new}
    for count, passage in enumerate(placed, 1):
        left[passage.position] -= 1
        move = passage.move(f"{slot.name}.{count}")
        sheet = new.get(move.position) or flow.positions[move.position]
        kind = kinds.get(sheet.kind)
        if sheet.name not in new:
            move = _reply(move, passage, slot, flow, kind)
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


def _reply(move: Move, passage: Passage, slot: Slot, flow: Flow, kind: PositionKind | None) -> Move:
    sheet = [each for each in flow.sheet(move.position) if each.act not in {"concede", "retract"}]
    ours = [each for each in sheet if flow.side_of(each) is slot.side]
    theirs = [each for each in sheet if flow.side_of(each) is not slot.side]
    theirs = [each for each in theirs if flow.chance_of(each.slot) == flow.chance_of(theirs[-1].slot)]
    words = f"{passage.block} {move.spoken}"
    cited = _cited(f"{move.text} {passage.block}", sheet, flow)
    is_ours = flow.positions[move.position].side is slot.side
    extends = _EXTENDS.match(move.text) or _EXTENDS.match(passage.block) or (len(ours) > 1 and not theirs)
    if extends and (own := _pick(words, ours, cited)):
        answered = _pick(words, theirs, cited, 0.05)
        return move.but(act="extend", target=own.id, part=own.part, also=(answered.id,) if answered else ())
    answers = kind.answers if kind and not is_ours else ()
    attack = first_cued(answers, [move.text, passage.block])
    aimed = [each for each in theirs if attack and each.part == attack.part]
    target = _pick(words, theirs, cited) if cited in theirs or not aimed else _pick(words, aimed, None)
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


def _cited(text: str, sheet: Sequence[Move], flow: Flow) -> Move | None:
    """The move that "2AC.7" names, or that "2AC 3" does: the 2AC's third on this sheet."""
    if not (found := _REFERENCE.search(text)):
        return None
    slot, number = found[1].upper(), int(found[3])
    if found[2] == ".":
        return flow.moves.get(f"{slot}.{number}")
    given = [move for move in sheet if move.slot == slot]
    return given[number - 1] if 0 < number <= len(given) else None


def _pick(words: str, among: Sequence[Move], cited: Move | None, at_least: float = 0.0) -> Move | None:
    if cited in among:
        return cited
    named = [move for move in among if any(card.author and card.author in words[:200] for card in move.cards)]
    best = closest(words, {move.id: move.spoken for move in named or among}, 0 if named else at_least)
    return next((move for move in among if move.id == best), None)
