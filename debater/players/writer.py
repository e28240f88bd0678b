"""The writer: a sheet's tags and analytics, as choices among offered cards and lines."""

import re
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from debater.core.cards import Card
from debater.core.moves import WEIGHING, Move
from debater.core.positions import PositionKind
from debater.core.strategy import offence_on
from debater.players import briefs
from debater.players.choices import Letter, lettered, list_of, narrowed, numbered, speakable
from debater.players.drafts import Draft, Line, Priority
from debater.players.prep import Prep

_LINE_WORDS = 220
_ASKED_OVER = 1.08
"""Writers are asked for a little more than fits, and the clock cuts their spare lines."""
_REPLY = "reply"

Rank = Literal["must", "should", "spare"]


class Step(BaseModel):
    card: Letter
    text: str


class More(BaseModel):
    part: str
    card: Letter
    text: str
    priority: Rank


class Response(BaseModel):
    kind: str
    answers: list[int]
    extends: list[int]
    concedes: int
    signpost: str
    card: Letter
    text: str
    cx: int
    priority: Rank


def _field(part: str) -> str:
    return "the_" + re.sub(r"\W+", "_", part)


@cache
def _shell_schema(kind: PositionKind) -> type[BaseModel]:
    parts = [part for part in kind.parts if part.name != "plan"]
    fields: dict[str, Any] = {
        _field(part.name): (str if part.card == "none" else Step, ...) for part in parts
    }
    fields["more"] = (list_of(narrowed(More, "part", tuple(part.name for part in parts))), ...)
    return create_model("Shell", **fields)


@cache
def _response_schema(kinds: tuple[str, ...]) -> type[BaseModel]:
    fields: dict[str, Any] = {"lines": (list_of(narrowed(Response, "kind", kinds)), ...)}
    return create_model("LineByLine", **fields)


async def write(prep: Prep, draft: Draft, strategy: str) -> list[Line]:
    """The sheet's lines, written afresh or revised for the reviewer's objections and the coach's notes."""
    assignment = draft.assignment
    values = {
        "assignment": assignment,
        "kind": prep.kind(assignment.position),
        "strategy": strategy,
        "outline": briefs.outline(prep, skip=draft.name),
        "cross_examination": briefs.cross_examination(
            prep, draft.name, " ".join([assignment.orders, *draft.notes])
        ),
        "cards": briefs.offer(draft.candidates),
        "words": int(assignment.words * _ASKED_OVER),
        "previous": briefs.drafted(draft),
        "previous_words": draft.words,
        "notes": [
            *draft.objections,
            *draft.notes,
            *(f"Struck as new or false; leave it out: {each}" for each in draft.struck),
        ],
    }
    return await (_shell if assignment.new else _line_by_line)(prep, draft, values)


async def _shell(prep: Prep, draft: Draft, values: dict[str, Any]) -> list[Line]:
    kind = prep.kind(draft.assignment.position)
    fields = dict(await prep.ask("writer", _shell_schema(kind), draft.name, prompt="shell-writer", **values))
    lines = []
    for part in kind.parts:
        step = fields.get(_field(part.name), draft.assignment.plan)
        card, text = (
            (None, step) if isinstance(step, str) else (lettered(step.card, draft.candidates), step.text)
        )
        lines.append(Line(shell_move(draft, part.name, text, card), Priority.MUST, part.essential))
        for more in fields["more"]:
            if more.part == part.name:
                move = shell_move(draft, part.name, more.text, lettered(more.card, draft.candidates))
                lines.append(Line(move, Priority[more.priority.upper()]))
    return lines


def shell_move(draft: Draft, part: str, text: str, card: Card | None) -> Move:
    """One step of a new position."""
    return Move(
        id="",
        act="claim" if part in {"plan", "text"} else "argue",
        position=draft.name,
        part=part,
        text=text if part == "plan" else speakable(text, _LINE_WORDS),
        cards=(card,) if card else (),
    )


async def _line_by_line(prep: Prep, draft: Draft, values: dict[str, Any]) -> list[Line]:
    position = draft.assignment.position
    kind, moves = prep.kind(position), prep.flow.sheet(draft.name)
    ours = position.side is prep.side
    attacks = () if ours else tuple(answer.name for answer in kind.answers)

    def numbers(some: list[Move]) -> list[int]:
        """The lines that make these arguments in their latest turn, which may have made one twice."""
        flow = prep.flow
        latest = {(flow.first_form(move).id, flow.chance_of(move.slot)) for move in some}
        return [
            number
            for number, move in enumerate(moves, 1)
            if (flow.first_form(move).id, flow.chance_of(move.slot)) in latest
            and "flow" not in prep.team.without
        ]

    reply = await prep.ask(
        "writer",
        _response_schema((*attacks, _REPLY, WEIGHING)),
        draft.name,
        prompt="line-writer",
        ours=ours,
        sheet=briefs.sheet(prep, draft.name),
        theirs_live=numbers(prep.flow.relevant(prep.side, draft.name)),
        ours_live=numbers(prep.flow.alive(prep.side, draft.name)),
        turns=numbers(offence_on(prep.flow, draft.name, prep.kinds)),
        **values,
    )
    return [_response(prep, draft, response, moves) for response in dict(reply)["lines"]]


def _response(prep: Prep, draft: Draft, response: Response, moves: list[Move]) -> Line:
    """A line whose act follows from whose moves it points at, so that it cannot point the wrong way."""
    flow = prep.flow
    pointed = numbered([*response.extends, *response.answers], moves)
    extended = [move for move in pointed if flow.side_of(move) is prep.side]
    answered = [move for move in pointed if flow.side_of(move) is not prep.side]
    conceded = [move for move in numbered([response.concedes], moves) if flow.side_of(move) is not prep.side]
    card = lettered(response.card, draft.candidates)
    exchange = [name for name, _, _ in briefs.exchanges(prep)][response.cx - 1 : response.cx]
    if conceded and not extended and not card:
        act, targets = "concede", conceded
    elif extended and not card:
        act, targets = "extend", [extended[0], *answered]
    else:
        act, targets = "argue", answered
    move = Move(
        id="",
        act=act,
        position=draft.name,
        part=WEIGHING if response.kind == WEIGHING else "",
        target=targets[0].id if targets else None,
        also=tuple(target.id for target in targets[1:]),
        keeps=tuple(move.id for move in extended if move not in targets and flow.is_alive(move)),
        attack="" if response.kind in {_REPLY, WEIGHING} or act != "argue" else response.kind,
        cx=exchange[0] if exchange and response.cx > 0 else None,
        signpost=re.sub(r"(?<=\w)$", ":", speakable(re.sub('["“”]', "", response.signpost), 18)),
        text=speakable(response.text, _LINE_WORDS),
        cards=(card,) if card else (),
    )
    return Line(move, Priority[response.priority.upper()])
