"""Turns a writer's draft into moves. Who said a line decides how it is pointed at, so none points wrongly."""

import re
from collections.abc import Mapping
from itertools import groupby

from debater.core.moves import PLAN, WEIGHING, Move
from debater.core.notes import Cut
from debater.core.positions import Position, kind_called
from debater.core.stems import stems
from debater.core.text import sentences, speakable
from debater.desk import Desk, duties
from debater.desk.block_time import Pick
from debater.desk.lines import Line, Priority, Sheets
from debater.desk.routes import kick_line
from debater.players.drafts import Draft, DraftLine

PLAN_WORDS = 90
LEFT_OUT = ". As it stands, this whole sheet is left out of the speech and of its word count."
_LINE_WORDS = 320
_SIGNPOST_WORDS = 16
_BLOCK = re.compile(
    r"B(?:lock)? ?(?P<number>\d{1,5})(?: ?: ?(?P<keep>\d{1,3}))?(?:,? skip (?P<skip>[\d, ]{1,60}))?", re.I
)


def typeset(desk: Desk, draft: Draft, cuts: Mapping[int, Cut]) -> tuple[Sheets, list[Pick], list[str]]:
    """The draft as lines on sheets; its picks of blocks; and a fault for each card that is not ready."""
    sheets: Sheets = {}
    picks = []
    faults = []
    for _, group in groupby(draft.entries, lambda entry: entry.sheet.casefold()):
        entries = list(group)
        position = _position(desk, entries, sheets)
        for entry in entries:
            number = entry.spoken.card
            if desk.files and (block := _BLOCK.fullmatch(entry.spoken.label.strip())):
                declined = entry.spoken.act == "kick"
                on = tuple(move.id for move in _named(desk, entry))
                keep = int(block["keep"]) if block["keep"] else None
                place = len(sheets.setdefault(position, []))
                skipped = frozenset(map(int, re.findall(r"\d+", block["skip"] or "")))
                picks.append(Pick(int(block["number"]), position, place, on, keep, declined, skipped))
            elif number > 0 and number not in cuts:
                faults.append(
                    f'Line {entry.number}, on "{position.name}", reads card {number}, which is not READY.'
                )
            else:
                sheets.setdefault(position, []).extend(_lines(desk, position, entry, cuts.get(number)))
        if position not in sheets:
            faults.append(f'"{position.name}" has no other line{LEFT_OUT}')
    return sheets, picks, faults


def _position(desk: Desk, entries: list[DraftLine], taken: Sheets) -> Position:
    """The lines' sheet: by its name, else a new one if its kind may be opened, else by their aim."""
    flow, name = desk.flow, speakable(entries[0].sheet, 6)[:60].rstrip(" .")
    kind = kind_called(entries[0].kind, desk.kinds) or ""
    is_openable = kind in desk.slot.opens
    aimed = [move.position for entry in entries for move in _named(desk, entry)]
    known = {each.casefold(): position for each, position in flow.positions.items()}
    same = known.get(entries[0].sheet.casefold())
    if same and (same.name in aimed or not is_openable):
        return same
    if aimed and not is_openable:
        return flow.positions[max(aimed, key=aimed.count)]
    if kind and desk.kinds[kind].holds_plan:
        return Position(name=desk.kinds[kind].title, kind=kind, side=desk.side)
    used = {*known, *(each.name.casefold() for each in taken)}
    used |= {each.title.casefold() for each in desk.kinds.values() if each.holds_plan}
    wanted = name = name or kind.title() or "Unnamed"
    for count in range(2, len(used) + 3):
        if name.casefold() in used:
            name = f"{wanted} {count}"
    return Position(name=name, kind=kind, side=desk.side)


def _ids(entry: DraftLine) -> list[str]:
    return [id.casefold() for each in entry.spoken.on for id in re.findall(r"[^\s,;\[\]]+", each)]


def _named(desk: Desk, entry: DraftLine) -> list[Move]:
    moves = {id.casefold(): move for id, move in desk.flow.moves.items()}
    return [moves[id] for id in dict.fromkeys(_ids(entry)) if id in moves]


def _lines(desk: Desk, position: Position, entry: DraftLine, cut: Cut | None) -> list[Line]:
    spoken, label = entry.spoken, entry.spoken.label.strip().casefold().replace("defense", "defence")
    text = speakable(spoken.text, _LINE_WORDS)
    is_shell = position.name not in desk.flow.positions
    if is_shell:
        # The desk announces each part.
        text = re.sub(rf"^(?:the )?{re.escape(label)}(?: text)?\s*[:.—–]\s*", "", text, flags=re.IGNORECASE)
    ids = _ids(entry)
    exchanges = [id for cx in desk.round.cross_examinations for id in cx.by_id if id.casefold() in ids]
    move = Move(
        id="",
        act="argue",
        position=position.name,
        cx=next(iter(exchanges), None),
        signpost=_signpost(text, cut.tag) if cut else "",
        text=cut.tag if cut else text,
        shorthand=speakable(spoken.shorthand, _LINE_WORDS),
        cards=(cut.card,) if cut else (),
    )
    priority = Priority[spoken.priority.upper()]
    if is_shell:
        return [Line(_step(desk, position, move, label), priority, entry.number)]
    replies = _replies(desk, position, move, entry, label)
    return [Line(each, Priority.MUST if spoken.act == "kick" else priority, entry.number) for each in replies]


def _signpost(text: str, tag: str) -> str:
    """What is said before a card's tag. The tag itself was held against the card, and is not rewritten."""
    said = speakable(re.sub('["“”]', "", text), _SIGNPOST_WORDS)
    is_tag_again = len(stems(said)) > 3 and len(stems(said) & stems(tag)) > 0.6 * len(stems(said))
    return "" if is_tag_again else re.sub(r"(?<=\w)$", ":", said)


def _step(desk: Desk, position: Position, move: Move, label: str) -> Move:
    parts = {part.name.casefold(): part for part in desk.kind(position).parts}
    part = parts.get(label) or parts.get(label.removesuffix("s")) or parts.get(f"{label}s")
    if part is None or (part.proposal and move.cards):
        return move
    if part.name == PLAN:
        fixed = desk.plan if duties.plan_kind(desk) else ""
        move = move.but(text=fixed or speakable(move.text, PLAN_WORDS))
    return move.but(part=part.name, act="claim" if part.proposal else "argue")


def _replies(desk: Desk, position: Position, move: Move, entry: DraftLine, label: str) -> list[Move]:
    flow, act = desk.flow, entry.spoken.act
    named = sorted(_named(desk, entry), key=lambda each: each.position != position.name)
    theirs = [each for each in named if flow.side_of(each) is not desk.side]
    ours = sorted((each for each in named if each not in theirs), key=lambda each: not flow.is_alive(each))
    answered = [each.id for each in theirs]
    aim = {"target": answered[0], "also": answered[1:]} if theirs else {}
    if act == "kick" and position.side is desk.side and not desk.kind(position).holds_plan and not move.cards:
        if not theirs:
            return [kick_line(desk, position, move.text or "We kick it.").move.but(shorthand=move.shorthand)]
        first, *rest = said if len(said := sentences(move.text)) > 1 else ["We kick it.", move.text]
        conceded = move.but(act="concede", text=" ".join(rest), shorthand=move.shorthand, **aim)
        return [kick_line(desk, position, first).move, conceded]
    if act == "concede" and theirs and not move.cards:
        return [move.but(act="concede", **aim)]
    move = move.but(part=WEIGHING if label == WEIGHING else "")
    main = next((each for each in ours if each.position == position.name), None)
    if main and not move.cards and (act == "extend" or not theirs or not desk.slot.new_arguments):
        kept = [each.id for each in ours if each is not main and flow.is_alive(each)]
        return [move.but(act="extend", target=main.id, also=answered, keeps=kept)]
    is_attack = position.side is not desk.side and desk.slot.new_arguments
    attacks = {answer.name.casefold(): answer.name for answer in desk.kind(position).answers if is_attack}
    kept = [each.id for each in ours if flow.is_alive(each)]
    return [move.but(attack=attacks.get(label, ""), keeps=kept, **aim)]
