"""What each passage of a person's speech does on the flow, as far as its own words tell."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.lead_ins import lead_in
from debater.core.moves import PLAN, WEIGHING, Move
from debater.core.positions import Part, Position, PositionKind
from debater.core.text import one_line
from debater.reading.cues import first_cued
from debater.reading.placing import Passage
from debater.reading.targets import Sheet

_LEAD = (
    r"^\W*(?:\d\W+)?(?:(?:on|go to|now|next|first|second|and|so)\b[^.:,]{0,40}[.:,]\s*)?"
    r"(?:(?:we|i)(?:['’]ll| will)? )?"
)
_EXTENDS = re.compile(_LEAD + r"(?:extend|xt|ext|pull (?:through|across))\b", re.I)
_CONCEDES = re.compile(
    _LEAD
    + r"(?:(?:do |fully |happily |can )?(?:concede|grant)|(?:don['’]t|do not|won['’]t) (?:contest|dispute))\b"
    r"(?! (?:no|nothing|none)\b)(?P<what>[^.]*)(?:\.\s+(?P<next>[^.]*))?",
    re.I,
)
_SAYS_WHERE = re.compile(r"\W*(?:\w+\W+)?(?:on|go to|now|next)\b|.*\b(?:here|cross.?appl)", re.I)
_HOLDS = re.compile(r"\b(?:but|yet|however|still|even so|anyway)\b", re.I)
_DEFENDED = 0.05
"""How like an extension an opponent's move must be, for the extension to be taken as answering it."""
_WEIGHS = re.compile(r"outweigh|magnitude|time ?frame|turns (?:the )?case|\bweigh(?:ing)?\b", re.I)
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
    found = {name: Sheet(name, slot, flow) for name in flow.positions}
    for passage in placed:
        if (here := found.get(passage.position)) and (
            given := _concession(passage.line.text, passage.position)
        ):
            here.give_up(here.conceded_by(given, here.clues(passage.move(""), passage.block)))
    parts: dict[str, list[str]] = {name: [] for name in new}
    for count, passage in enumerate(placed, 1):
        left[passage.position] -= 1
        move = passage.move(f"{slot.name}.{count}")
        if move.position not in new:
            move = _with_its_card(move, found[move.position])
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


def _with_its_card(move: Move, sheet: Sheet) -> Move:
    """The move on the sheet of the card that it extends by name, unless the speaker says where it goes."""
    is_placed = move.signpost or move.cards or not _EXTENDS.match(move.text) or _SAYS_WHERE.match(move.text)
    named = [] if is_placed else sheet.extended_by_name(move.text)
    is_here = not named or any(each.position == move.position for each in named)
    return move if is_here else move.but(position=named[0].position)


def _reply(move: Move, block: str, sheet: Sheet, kind: PositionKind | None) -> Move:
    ours, theirs = sheet.ours, sheet.theirs
    clues = sheet.clues(move, block)
    if given := _concession(move.text, move.position):
        conceded = sheet.conceded_by(given, clues)
        return move.but(act="concede", target=conceded.id) if conceded else move
    asks_to_extend = any(map(_EXTENDS.match, (move.text, clues.point, block)))
    # The plan needs no extending, so what stands beside it alone is a new argument.
    is_bare_plan = len(ours.moves) == 1 and next(iter(ours.moves.values())).is_plan
    named = sheet.extended_by_name(move.text) if asks_to_extend else []
    if (asks_to_extend or not theirs.moves) and (named or not is_bare_plan):
        own = ours.cited(clues) or next(iter(named), None) or ours.pick(replace(clues, restated=()))
        if own:
            is_here = own.position == move.position
            answered = [*theirs.quoted(clues), theirs.pick(clues, _DEFENDED) if is_here else None]
            return move.but(
                act="extend",
                target=own.id,
                part="" if own.is_proposal or not is_here else own.part,
                also=list(dict.fromkeys(each.id for each in answered if each)),
                keeps=[each.id for each in named if each is not own],
            )
    answers = kind.answers if kind and not sheet.is_ours else ()
    attack = first_cued(answers, [clues.point or move.text, block])
    quoted = theirs.quoted(clues)
    target = theirs.cited(clues) or next(iter(quoted), None)
    if attack and not target:
        target = theirs.of_part(attack.part).pick(clues)
    target = target or theirs.pick(clues)
    if target is None:
        return move
    move = move.but(target=target.id, also=[each.id for each in quoted if each is not target])
    if not attack and _WEIGHS.search(move.text):
        return move.but(part=WEIGHING)
    # An answer that does not say it is a turn is taken as defence, the smaller claim.
    defence = (each for each in answers if each.part == target.part and not (each.offence or each.named_only))
    attack = attack or next(defence, None)
    return move.but(attack=attack.name if attack else "")


def _concession(text: str, sheet: str) -> str | None:
    """The words that say what is given up. None if nothing is, or is granted only to be answered."""
    found = _CONCEDES.match(text) or _CONCEDES.match(one_line(lead_in(text, sheet).point))
    words = f"{found['what']}. {found['next'] or ''}" if found else ""
    return words if found and not _HOLDS.search(words) else None
