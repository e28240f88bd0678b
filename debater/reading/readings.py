"""What each passage of a person's speech does on the flow, as far as its own words tell."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.moves import WEIGHING, Move
from debater.core.positions import Position, PositionKind
from debater.reading.likeness import closest
from debater.reading.placing import Passage

_ANSWERS = {
    "permutation": r"\bperm(?:ute|utation)?s?\b|\bdo both\b",
    "we meet": r"\bwe meet\b|\bw/m\b",
    "counter-interpretation": r"counter.?(?:interp|defin)|\bc/i\b",
    "reasonability": r"reasonab",
    "reject the argument": r"reject the arg",
    "links to the net benefit": r"links? to (?:the )?(?:net|nb|da|disad)|\bl2nb\b",
    "impact turn": r"impact.?turn|\bdedev\b|\bspark\b",
    "link turn": r"link.?turn|\bturn\s?[:.,–—-]|^\W*(?:\d\W+)?t[.:]",
    "solvency turn": r"\bturn\s?[:.,–—-]|backfires?|backwards",
    "turn": r"\bturn\s?[:.,–—-]",
    "non-unique": r"non.?uniq|not unique|\bn/?u\b|\bnuq\b|thump|inevitabl|\balready\b",
    "not inherent": r"inheren|status quo solves|squo solves|\balready\b",
    "no internal link": r"no internal|no spill|no i/?l\b",
    "no link": r"no link|de.?link|n[o’']t link",
    "alternative cause": r"\balt(?:ernative)? causes?",
    "alternative fails": r"\balt(?:ernative)? (?:fails|can.?t|doesn.?t|does not)",
    "case outweighs": r"outweigh|\bo/w\b",
    "impact defence": r"no (?:\w+ ){0,2}impact|impact d|\bdefen[sc]e\b|(?-i:\bD\b)|resilient"
    r"|^\W*no (?:\w+ ){0,3}(?:wars?|escalat|risk|collapse)",
    "solvency deficit": r"deficit|solvency|n[o’']t solve|circumvent|\bfails?\b",
    "theory": r"\bcondo|conditionality|\bfiat\b|theory|voting issue",
    "framework": r"framework|weigh the (?:aff|plan)",
    "standards": r"overlimit|\blimits\b|\bground\b",
}
_PARTS = {
    "violation": r"violat|^\W*the (?:plan|aff)\b",
    "interpretation": r"interp|\bmeans\b|defin",
    "standards": r"\blimits\b|\bground\b|standards|prefer",
    "voter": r"\bvot(?:er|ing issue|e neg|e aff)",
    "alternative": r"\balt(?:ernative)?\b|vote neg\w* to|\breject\b",
    "framework": r"role of the (?:ballot|judge)|framework",
    "status": r"(?:un)?conditional|dispositional",
    "net benefit": r"net benefit|\bavoids?\b",
    "internal link": r"internal link|\bkey to\b",
    "link": r"\blink\b|^\W*(?:the )?(?:plan|aff)\b|affirming",
    "impact": r"\bimpact\b|extinction|\bwars?\b|\bdeaths?\b|\bdie\b|\bkills?\b",
    "uniqueness": r"unique|\bnow\b|currently|status quo",
    "inherency": r"inheren",
    "solvency": r"solve",
    "value": r"\bvalue\b(?! criterion)",
    "criterion": r"criterion|standard",
}
_LEAD = (
    r"^\W*(?:\d\W+)?(?:(?:on|go to|now|next|first|second|and|so)\b[^.:,]{0,40}[.:,]\s*)?"
    r"(?:(?:we|i)(?:['’]ll| will)? )?"
)
_EXTENDS = re.compile(_LEAD + r"(?:extend|xt|ext|pull (?:through|across))\b", re.I)
_CONCEDES = re.compile(_LEAD + r"(?:concede|grant)\b(?![^.]*\bbut\b)", re.I)
_WEIGHS = re.compile(r"outweigh|magnitude|time ?frame|turns (?:the )?case|\bweigh(?:ing)?\b", re.I)
_REFERENCE = re.compile(r"\b([12]?[AN][CR])(\.| ?#| number | )(\d{1,2})\b", re.I)
_MANDATE = re.compile(r"\b(?:should|ought)\b|^\W*(?:(?:cp|counterplan) )?text\b", re.I)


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
    names = [part.name for part in kind.parts if part.name not in {"plan", "text"}]
    lacks_text = any(part.name == "text" for part in kind.parts) and "text" not in earlier
    if lacks_text and not move.cards and (_MANDATE.search(move.text) or not earlier):
        return "text"
    label = move.text[:40].partition(":")[0] if ":" in move.text[:40] else ""
    # A kritik opens with its link, whose tag names the impact too.
    opens_kritik = "alternative" in names and not earlier
    for text in (label,) if opens_kritik else (label, move.text[:40], move.text, block):
        for name in (name for name in _PARTS if name in names):
            if re.search(_PARTS[name], text, re.I):
                return name
    if move.cards and earlier[-1:] == ["interpretation"]:
        return "interpretation"
    # A value is always called one. Framing that names none is a test for the judge to apply.
    usual = [part.name for part in kind.parts if part.name in set(names) - {"value"} and part.essential]
    if not usual:
        return ""
    if not earlier or earlier[-1] not in names:
        return usual[0]
    if "solvency" in usual:
        return "solvency"
    later = [name for name in names[names.index(earlier[-1]) + 1 :] if name in usual]
    if later[:1] == ["impact"] and left and "internal link" in names:
        return "internal link"
    return later[0] if later and later[0] != "alternative" else earlier[-1]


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
    answers = {answer.name: answer.part for answer in kind.answers} if kind and not is_ours else {}
    attack = next(
        (
            name
            for text in (move.text, passage.block)
            for name in (*_ANSWERS, *answers)
            if name in answers and re.search(_ANSWERS.get(name, re.escape(name)), text, re.I)
        ),
        "",
    )
    aimed = [each for each in theirs if attack and each.part == answers[attack]]
    target = _pick(words, theirs, cited) if cited in theirs or not aimed else _pick(words, aimed, None)
    if target is None:
        return move
    if _CONCEDES.match(move.text):
        return move.but(act="concede", target=target.id)
    if not attack and _WEIGHS.search(move.text):
        return move.but(target=target.id, part=WEIGHING)
    # An answer that does not say it is a turn is taken as defence, the smaller claim.
    defence = (
        [each.name for each in kind.answers if each.part == target.part and not each.offence] if kind else []
    )
    # Non-uniqueness makes a link turn offence, so it too must be said.
    if not attack and answers and target.part not in {"text", "alternative", "status", "uniqueness"}:
        attack = next(iter(defence), "")
    return move.but(target=target.id, attack=attack)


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
