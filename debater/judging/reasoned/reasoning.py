"""A ballot or comments from a model that can read a whole round."""

import contextlib
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, WithJsonSchema, create_model

from debater.core.ballots import Ballot, Feedback, Finding, FlowNote, SpeakerPoints
from debater.core.errors import PromptTooLong, ReplyError
from debater.core.formats import Slot
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.judging.chair import Chair, on_the_scale
from debater.judging.clerk import clerks_notes
from debater.judging.pages import pages_of, words_by_id
from debater.judging.paradigms import Paradigm
from debater.judging.points import ranked
from debater.judging.reasoned.checking import Checker
from debater.judging.reasoned.condensing import fitted, room_beside

_MOST_OFFERED_IDS = 250
"""Providers refuse a schema with a very long enum."""


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


Words = Annotated[str, AfterValidator(_not_blank)]
Vote = Literal["aff", "neg"]


class SpeechNote(BaseModel):
    slot: str
    note: str


class Issue(BaseModel):
    name: str
    moves: list[str]
    reason: str
    winner: Literal["aff", "neg", "neither"]


class Score(BaseModel):
    fix: str
    points: float


class Decision(BaseModel):
    """A judge's flow, findings and decision, in the order of the work."""

    flow: list[SpeechNote]
    issues: list[Issue]
    rfd: Words
    deciding: list[str]
    winner: Vote
    loser_needed: str
    speakers: BaseModel


class Comments(BaseModel):
    """A judge's comments on one speech."""

    dropped: list[str]
    comments: Words
    fix: Words
    points: float


async def reasoned_ballot(
    chair: Chair, paradigm: Paradigm, missing: Sequence[str], notes: Sequence[str], background: str
) -> Ballot:
    """A ballot from one call. A draft that fails its checks goes back once; what still fails is struck."""
    values: dict[str, Any] = {"paradigm": paradigm, "notes": notes, "background": background}
    values |= {"missing": missing, "faults": (), "draft": ""}
    caveats = await _add_round(chair, "ballot", values)
    schema = _decision_schema(chair.round)
    quotable = (paradigm.text, background)
    draft = await chair.ask(chair.prompt("ballot", **values), schema)
    ballot, faults = _checked(chair, draft, Checker(chair.round, quotable))
    if faults:
        again = chair.prompt("ballot", **values | {"faults": faults, "draft": draft.model_dump_json()})
        if room_beside(chair, again) >= 0:
            with contextlib.suppress(ReplyError, PromptTooLong):
                ballot, faults = _checked(
                    chair, await chair.ask(again, schema), Checker(chair.round, quotable)
                )
    return ballot.but(caveats=(*caveats, *_struck(faults)))


async def reasoned_feedback(chair: Chair, paradigm: Paradigm, slot: Slot) -> Feedback:
    """Comments on the last speech of the chair's round."""
    values: dict[str, Any] = {"paradigm": paradigm, "notes": (), "background": "", "slot": slot}
    caveats = await _add_round(chair, "feedback", values)
    reply = await chair.ask(chair.prompt("feedback", **values), Comments)
    check = Checker(chair.round, (paradigm.text,))
    theirs = {move.id for move in chair.round.flow.moves_by(slot.side.opponent)}
    return Feedback(
        judge=chair.model.name,
        slot=slot.name,
        comments=check.prose(reply.comments),
        dropped=tuple(id for id in check.ids(reply.dropped) if id in theirs),
        points=on_the_scale(reply.points),
        fix=check.prose(reply.fix),
        caveats=(*caveats, *_struck(check.faults)),
    )


async def _add_round(chair: Chair, task: str, values: dict[str, Any]) -> list[str]:
    """Put the round among a prompt's values, in a form that fits, and say if that cost anything."""
    pages = pages_of(chair.round)
    room = room_beside(chair, chair.prompt(task, **values, pages=(), marks=()))
    marks = clerks_notes(chair.round, chair.playbook)
    values["marks"] = marks if sum(map(len, marks)) < room / 5 else []
    room = room_beside(chair, chair.prompt(task, **values, pages=()))
    values["pages"], caveats = await fitted(chair, pages, room)
    return caveats


def _speakers(round: Round) -> list[str]:
    return list(dict.fromkeys(speech.speaker for speech in round.speeches))


def _decision_schema(round: Round) -> type[Decision]:
    """The reply, closed over this round's ids and with one score for each of its speakers."""
    ids = list(words_by_id(round))
    offered = {"type": "string", "enum": ids} if 0 < len(ids) <= _MOST_OFFERED_IDS else {"type": "string"}
    scores: dict[str, Any] = {}
    for count, speaker in enumerate(_speakers(round), 1):
        name = "".join(letter for letter in speaker if letter.isascii() and letter.isalnum())[:30]
        scores[f"speaker{count}_{name}"] = (Score, ...)
    return create_model(
        "Decision",
        __base__=Decision,
        deciding=(list[Annotated[str, WithJsonSchema(offered)]], ...),
        speakers=(create_model("Speakers", **scores), ...),
    )


def _checked(chair: Chair, draft: Decision, check: Checker) -> tuple[Ballot, list[str]]:
    """The draft as a ballot with only what the round bears out, and what was wrong with it."""
    round, winner = chair.round, Side(draft.winner)
    findings = [
        Finding(
            issue=check.prose(issue.name),
            reason=check.prose(issue.reason),
            winner=None if issue.winner == "neither" else Side(issue.winner),
            moves=check.ids(issue.moves),
        )
        for issue in draft.issues
    ]
    slots = {speech.slot.casefold(): speech.slot for speech in round.speeches}
    notes = [
        FlowNote(slot=slot, text=check.prose(each.note), moves=check.ids_in(each.note))
        for each in draft.flow
        if (slot := slots.get(each.slot.strip().casefold()))
    ]
    points = [
        SpeakerPoints(speaker=speaker, points=on_the_scale(score.points), rank=0, fix=check.prose(score.fix))
        for speaker, (_, score) in zip(_speakers(round), draft.speakers, strict=True)
    ]
    rfd = check.prose(draft.rfd)
    ballot = Ballot(
        judge=chair.model.name,
        findings=tuple(findings),
        rfd=rfd,
        deciding=check.ids(draft.deciding),
        winner=winner,
        loser_needed=check.prose(draft.loser_needed),
        points=ranked(points, round, winner),
        notes=tuple(notes),
    )
    ballot = ballot.but(deciding=ballot.deciding or check.ids_in(rfd))
    if not ballot.deciding and round.flow.moves:
        check.faults.append("No deciding move is named.")
    return ballot, check.faults


def _struck(faults: Sequence[str]) -> list[str]:
    if not faults:
        return []
    return [
        f"This judge failed {len(faults)} of the checks on its references and quotations. "
        "What the round does not bear out is struck; trust the rest less."
    ]
