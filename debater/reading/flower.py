"""A model's flow of a person's speech. It labels passages by number, and never retypes them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from debater.core.events import Seat
from debater.core.moves import PLAN, WEIGHING, Move
from debater.core.positions import Position, PositionKind
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import one_line
from debater.journal import Playbook
from debater.models import Calls, Model, render_prompt


class NewSheet(BaseModel):
    name: str
    kind: str


class Reading(BaseModel):
    passage: int
    position: str
    act: Literal["claim", "argue", "why", "extend", "concede", "retract"]
    part: str
    target: str = Field(description="A move's id, or empty.")
    also: list[str]
    attack: str


class Flowed(BaseModel):
    new_positions: list[NewSheet]
    passages: list[Reading]


async def relabel(round: Round, draft: Speech, calls: Calls, model: Model, playbook: Playbook) -> Speech:
    """The draft with the model's labels, wherever they are legal. It is kept whole if it would not fit."""
    kinds = playbook.position_kinds()
    prompt = render_prompt(
        playbook,
        "flower",
        round=round,
        flow=round.flow,
        speech=draft,
        kinds=kinds.values(),
        slot=round.next_slot,
    )
    if len(prompt.system + prompt.user) / 3 + 70 * len(draft.moves) > model.profile.context_tokens:
        return draft

    def check(reply: Flowed) -> str | None:
        labelled = {reading.passage for reading in reply.passages} & set(range(1, len(draft.moves) + 1))
        return None if len(labelled) * 2 >= len(draft.moves) else f"Label all {len(draft.moves)} passages."

    seat = Seat(side=None, role="flower", slot=draft.slot)
    return _applied(await calls.ask(model, prompt, Flowed, seat, check), draft, round, kinds)


def _applied(reply: Flowed, draft: Speech, round: Round, kinds: Mapping[str, PositionKind]) -> Speech:
    flow = round.flow
    sheets = {position.name.casefold(): position for position in draft.positions}
    for sheet in reply.new_positions:
        name, kind = one_line(sheet.name)[:60], sheet.kind.strip().casefold()
        if name and kind in kinds:
            sheets[name.casefold()] = Position(name=name, kind=kind, side=draft.side)
    sheets |= {name.casefold(): position for name, position in flow.positions.items()}
    readings = {reading.passage: reading for reading in reply.passages}
    moves: list[Move] = []
    for count, move in enumerate(draft.moves, 1):
        reading = readings.get(count)
        named = sheets.get(one_line(reading.position)[:60].casefold()) if reading else None
        labelled = _labelled(move, reading, named, round, kinds) if reading and named else None
        moves.append(labelled or move.but(position=sheets[move.position.casefold()].name))
    used = dict.fromkeys(move.position for move in moves if move.position not in flow.positions)
    return draft.but(moves=moves, positions=[sheets[name.casefold()] for name in used])


def _labelled(
    move: Move, reading: Reading, sheet: Position, round: Round, kinds: Mapping[str, PositionKind]
) -> Move | None:
    """The move under the model's label, or None if the label breaks a rule."""
    flow, side = round.flow, round.format.slot(move.slot).side
    kind = kinds.get(sheet.kind)
    part = _among(reading.part, [WEIGHING, *(part.name for part in kind.parts)] if kind else [])
    act = "claim" if part == PLAN else "argue" if reading.act == "claim" else reading.act
    target = flow.moves.get(reading.target.strip())
    if target is None:
        if reading.target.strip() or act in {"extend", "concede", "retract"}:
            return None
    elif (flow.side_of(target) is side) != (act in {"extend", "retract"}):
        return None
    theirs = {each.id for each in flow.moves_by(side.opponent)} - {target.id if target else ""}
    attack = _among(reading.attack, [answer.name for answer in kind.answers] if kind else [])
    return move.but(
        act=act,
        position=sheet.name,
        part=part,
        target=target and target.id,
        also=tuple(dict.fromkeys(id for id in reading.also if id in theirs)),
        attack=attack if act == "argue" and target else "",
    )


def _among(word: str, names: Sequence[str]) -> str:
    word = word.strip().casefold().replace("defense", "defence")
    return word if word in names else ""
