"""A ballot or comments from a model that can read a whole round."""

import contextlib
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, OnErrorOmit, create_model

from debater.core.ballots import Ballot, Feedback, Finding, FlowNote, SpeakerPoints
from debater.core.errors import PromptTooLong, Refused, ReplyError
from debater.core.faults import MOST_NAMED, SpeechFault, meanings
from debater.core.formats import Slot
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.text import one_line
from debater.judging.chair import Chair, Reply, on_the_scale
from debater.judging.clerk import clerks_notes
from debater.judging.pages import Page, PageLine, pages_of
from debater.judging.paradigms import Paradigm
from debater.judging.points import ranked
from debater.judging.reasoned.calling import MOST_CARDS, NO_REPLY, TOO_LONG, Call, Exhibit, exhibits_for
from debater.judging.reasoned.checking import Checker
from debater.judging.reasoned.condensing import fitted, room_beside

_EXHIBITS_PREFACE = 1000
"""About the characters of the instructions that come with called cards."""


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
    call_for: list[Call] = []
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
    faults: list[OnErrorOmit[SpeechFault]] = []
    points: float


async def reasoned_ballot(
    chair: Chair, paradigm: Paradigm, missing: Sequence[str], notes: Sequence[str], background: str
) -> Ballot:
    """A ballot from one call, and from one more if the judge calls for a card that we can hand it.

    A draft that fails its checks goes back once; what still fails is struck.
    """
    values: dict[str, Any] = {"paradigm": paradigm, "notes": notes, "background": background}
    values |= {"missing": missing, "faults": (), "draft": "", "exhibits": (), "most_cards": MOST_CARDS}
    schema = decision_schema(speakers_of(chair.round))
    draft, caveats = await ask_about_round(chair, "ballot", values, schema)
    exhibits: list[Exhibit] = []
    if paradigm.settings.calls_for_cards != "never":
        draft, exhibits = await _with_called_cards(chair, draft, values, schema)
    whole = [(each.called.move, each.card) for each in exhibits if each.card]
    checker = partial(Checker, chair.round, (paradigm.text, background), whole)
    ballot, faults = checked_ballot(chair, draft, checker())
    if faults:
        again = chair.prompt("ballot", **values | {"faults": faults, "draft": draft.model_dump_json()})
        if room_beside(chair, again) >= 0:
            with contextlib.suppress(ReplyError, PromptTooLong):
                ballot, faults = checked_ballot(chair, await chair.ask(again, schema), checker())
    check = checker()
    called = [each.called.but(dispute=one_line(check.prose(each.called.dispute))) for each in exhibits]
    return ballot.but(called=called, caveats=(*caveats, *struck([*faults, *check.faults])))


async def _with_called_cards(
    chair: Chair, draft: Decision, values: dict[str, Any], schema: type[Decision]
) -> tuple[Decision, list[Exhibit]]:
    """The decision once the judge has read what it called for, which is put among the prompt's values.

    It decides afresh, without its first draft, so that it has no vote to defend.
    """
    room = room_beside(chair, chair.prompt("ballot", **values)) - _EXHIBITS_PREFACE
    exhibits = exhibits_for(chair.round, draft.call_for, room)
    if not any(each.card for each in exhibits):
        return draft, exhibits
    try:
        draft = await chair.ask(chair.prompt("ballot", **values | {"exhibits": exhibits}), schema)
    except PromptTooLong:
        return draft, [each.withheld(TOO_LONG) for each in exhibits]
    except (ReplyError, Refused):
        return draft, [each.withheld(NO_REPLY) for each in exhibits]
    values["exhibits"] = exhibits
    return draft, exhibits


async def reasoned_feedback(chair: Chair, paradigm: Paradigm, slot: Slot) -> Feedback:
    """Comments on the last speech of the chair's round."""
    values: dict[str, Any] = {"paradigm": paradigm, "notes": (), "background": "", "slot": slot}
    values["habits"] = meanings(SpeechFault)
    values["unused"] = int(slot.seconds - chair.round.speeches[-1].seconds)
    reply, caveats = await ask_about_round(chair, "feedback", values, Comments)
    check = Checker(chair.round, (paradigm.text,))
    theirs = {move.id for move in chair.round.flow.moves_by(slot.side.opponent)}
    return Feedback(
        judge=chair.model.name,
        slot=slot.name,
        comments=check.prose(reply.comments),
        dropped=tuple(id for id in check.ids(reply.dropped) if id in theirs),
        points=on_the_scale(reply.points),
        fix=check.prose(reply.fix),
        faults=tuple(dict.fromkeys(reply.faults))[:MOST_NAMED],
        caveats=(*caveats, *struck(check.faults)),
    )


async def ask_about_round(
    chair: Chair, task: str, values: dict[str, Any], schema: type[Reply]
) -> tuple[Reply, list[str]]:
    """The reply and its caveats. A judge that refuses the round is asked again without the cards' words."""

    async def about(pages: list[Page]) -> tuple[Reply, list[str]]:
        caveats = await _add_round(chair, task, values, pages)
        return await chair.ask(chair.prompt(task, **values), schema), caveats

    whole = pages_of(chair.round)
    try:
        return await about(whole)
    except Refused as refused:
        if (tags := _without_cards(whole, chair.round)) == whole:
            raise
        reply, caveats = await about(tags)
        return reply, [
            f'This judge\'s provider refused the round (category "{refused.category}"). '
            "It heard the tags, cites and analytics, but not the words of any card.",
            *caveats,
        ]


def _without_cards(pages: list[Page], round: Round) -> list[Page]:
    read = {one_line(card.read) for move in round.flow.moves.values() for card in move.cards} - {""}
    longest_first = sorted(read, key=lambda words: (-len(words), words))

    def stripped(line: PageLine) -> PageLine:
        text = line.text
        for words in longest_first:
            text = text.replace(words, "[the card was read, and its words are left out here]")
        return PageLine(line.label, text)

    return [Page(page.heading, tuple(map(stripped, page.lines))) for page in pages]


async def _add_round(chair: Chair, task: str, values: dict[str, Any], pages: list[Page]) -> list[str]:
    """Put the round among a prompt's values, in a form that fits, and say if that cost anything."""
    values |= {"pages": (), "marks": ()}
    room = room_beside(chair, chair.prompt(task, **values))
    marks = clerks_notes(chair.round, chair.playbook)
    values["marks"] = marks if sum(map(len, marks)) < room / 5 else []
    room = room_beside(chair, chair.prompt(task, **values))
    values["pages"], caveats = await fitted(chair, pages, room)
    return caveats


def speakers_of(round: Round) -> tuple[str, ...]:
    """Those who have spoken, in order."""
    return tuple(dict.fromkeys(speech.speaker for speech in round.speeches))


@lru_cache(maxsize=64)
def decision_schema(speakers: tuple[str, ...]) -> type[Decision]:
    """The reply, with one score for each speaker.

    It lists no ids, so every whole round of a format has the same small schema. `Checker` checks them.
    """
    scores: dict[str, Any] = {}
    for count, speaker in enumerate(speakers, 1):
        name = "".join(letter for letter in speaker if letter.isascii() and letter.isalnum())[:30]
        scores[f"speaker{count}_{name}"] = (Score, ...)
    return create_model("Decision", __base__=Decision, speakers=(create_model("Speakers", **scores), ...))


def checked_ballot(chair: Chair, draft: Decision, check: Checker) -> tuple[Ballot, list[str]]:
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
        for speaker, (_, score) in zip(speakers_of(round), draft.speakers, strict=True)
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


def struck(faults: Sequence[str]) -> list[str]:
    """The caveat for a judge whose references or quotations failed their checks."""
    if not faults:
        return []
    return [
        f"This judge failed {len(faults)} of the checks on its references and quotations. "
        "What the round does not bear out is struck; trust the rest less."
    ]
