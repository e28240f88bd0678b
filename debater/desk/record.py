"""The round as one side has written it down. It only grows, so each prompt begins as the last one did."""

import json

from debater.core.moves import Move
from debater.core.speeches import CrossExamination, Speech
from debater.core.strategy import offence_on
from debater.core.text import one_line, speakable
from debater.desk import duties, pages
from debater.desk.desk import Desk

_BRIEF_WORDS = (45, 12)
"""How much of each line is kept, in two steps, where a model's context cannot hold the round."""
_VERBS = {"extend": "extends", "concede": "concedes", "retract": "withdraws"}


def record(desk: Desk, room: int) -> list[str]:
    """Each speech, the side's notes on its cards, and its cross-examination, in about `room` characters.

    To fit, the oldest speeches are shortened first, and lose their cards' words.
    """
    speeches = desk.round.speeches
    entries = [_entries(desk, speech, 0) for speech in speeches]
    older = range(len(speeches) - 1)
    steps = [(place, words) for words in _BRIEF_WORDS for place in older]
    for place, words in [*steps, *[(len(older), _BRIEF_WORDS[0])] * bool(speeches)]:
        if sum(len(entry) for each in entries for entry in each) > room:
            entries[place] = _entries(desk, speeches[place], words)
    return [entry for each in entries for entry in each if entry]


def _entries(desk: Desk, speech: Speech, brief: int) -> list[str]:
    rows, sheet = [f"THE {speech.slot}, by {'us' if speech.side is desk.side else 'them'}"], ""
    for move in speech.moves:
        if move.position != sheet:
            sheet = move.position
            rows.append(f"Sheet: {sheet}")
        rows.append(_line(desk, move, brief))
    notes = [
        f"{move.id} {card.spoken_cite}. {said}"
        for move in speech.moves
        for card in move.cards
        if card.id in desk.notes and (said := pages.noted(desk.notes[card.id]))
    ]
    cx = desk.round.cross_examination(speech.slot)
    return [
        "\n".join(rows if speech.moves else [*rows, speech.text]),
        "\n".join([f"OUR NOTES on the cards of the {speech.slot}", *notes]) if notes and not brief else "",
        questioning(desk, cx) if cx and brief != _BRIEF_WORDS[-1] else "",
    ]


def _line(desk: Desk, move: Move, brief: int) -> str:
    said = one_line(f"{move.signpost} {move.text}")
    label = f" ({move.attack or move.part})" if move.attack or move.part else ""
    arrows = "" if "flow" in desk.team.without else _arrows(move)
    rows = [f"{move.id}{label}{arrows}: {speakable(said, brief) if brief and not move.is_plan else said}"]
    for card in move.cards:
        rows += (
            [f"  {card.spoken_cite}"]
            if brief
            else [f"  {card.spoken_cite} ({pages.source(card)}) read: {card.read}"]
        )
    return "\n".join(rows)


def _arrows(move: Move) -> str:
    verb = _VERBS.get(move.act, "answers")
    arrows = {verb: list(move.targets[:1])}
    arrows.setdefault("extends", []).extend(move.keeps)
    arrows.setdefault("answers" if verb == "extends" else verb, []).extend(move.targets[1:])
    return "".join(f" {verb} {' '.join(ids)}" for verb, ids in arrows.items() if ids)


def questioning(desk: Desk, cx: CrossExamination) -> str:
    """A cross-examination, as far as it has got."""
    rows = [f"CROSS-EXAMINATION after the {cx.of}"]
    for id, exchange in cx.by_id.items():
        ours = desk.round.format.speakers.get(exchange.asker or cx.asker) is desk.side
        asked, said = ("We", "They") if ours else ("They", "We")
        rows.append(
            f"{id} {asked} asked: {one_line(exchange.question)} {said} said: {one_line(exchange.answer)}"
        )
    return "\n".join(rows)


def state(desk: Desk) -> str:
    """What the speech has room for, and how each sheet open to it stands: one JSON object to a line."""
    owed = duties.owed_sheets(desk)
    speech = {
        "speech": desk.slot.name,
        "words": desk.words,
        "new_cards": desk.slot.cards,
        "one_route": desk.slot.task == "collapse",
        "may_open": {kind: _shell(desk, kind) for kind in duties.open_kinds(desk)},
        "must_open": [f"{kind}: {about}".strip(": ") for kind, about in duties.required_positions(desk)],
        "must_not_run": desk.barred,
        "fixed_plan": desk.plan if duties.plan_kind(desk) else "",
        "partner_speaks_next": duties.partner_follows(desk),
    }
    sheets = [_sheet(desk, name, name in owed) for name in duties.open_sheets(desk)]
    rows = ({key: value for key, value in row.items() if value} for row in (speech, *sheets))
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


def _shell(desk: Desk, kind: str) -> dict[str, list[str]]:
    parts = [part for part in desk.kinds[kind].parts if part.essential]
    carded = [part.name for part in parts if duties.needs_card(desk, desk.kinds[kind], part)]
    return {"needs": [part.name for part in parts], "with_cards": carded}


def _sheet(desk: Desk, name: str, owed: bool) -> dict[str, object]:
    flow, position = desk.flow, desk.flow.positions[name]
    row: dict[str, object] = {
        "sheet": name,
        "kind": position.kind,
        "whose": "ours" if position.side is desk.side else "theirs",
        "must_cover": owed,
        "kicked": flow.is_kicked(name),
    }
    if "flow" in desk.team.without:
        return row
    dropped = {move.id for move in flow.dropped(desk.side.opponent) if flow.is_alive(move)}
    lines = {
        "their_live_lines": duties.standing(desk, name, ours=False),
        "our_live_lines": duties.standing(desk, name, ours=True),
        "they_never_answered": [move for move in flow.sheet(name) if move.id in dropped],
        "turns_against_us": offence_on(flow, name, desk.kinds) if position.side is desk.side else [],
    }
    return row | {label: " ".join(move.id for move in moves) for label, moves in lines.items()}
