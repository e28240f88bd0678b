"""What an assistant is told of a round: whose turn it is, what it has not yet heard, and what to do next."""

import time
from collections.abc import Sequence
from dataclasses import replace

from debater.api.assistant.seat import AssistantSeat, folders
from debater.core.errors import DebaterError, InputError
from debater.core.speeches import Speech
from debater.core.turns import CROSSFIRE_RUN, open_questioning, words_left
from debater.desk import Desk, pages
from debater.desk.record import questioning, record, state
from debater.models.prompts import block, quote
from debater.players.voice import Voice
from debater.render.labels import FICTION, decision

_WHOLE = 10**9
_LISTED = 40
_STILL_WRITING_SECONDS = 300
"""A debater may read cards for this long without changing a draft."""


def rounds() -> str:
    """The assistant's rounds, and where each stands."""
    rows = []
    for folder in folders()[:_LISTED]:
        try:
            seat = AssistantSeat(folder.name)
            rows.append(f"{seat.name}, on {quote(seat.round.resolution[:120])}. {standing(seat)}")
        except DebaterError:
            rows.append(f"{folder.name} cannot be read.")
    return "\n".join(rows) or "You have no rounds yet. Begin one with start_round."


def standing(seat: AssistantSeat) -> str:
    """Whose turn it is, in a sentence."""
    if (turn := seat.turn) is None:
        return f"{decision(seat.round.ballots)}." if seat.round.panel else "It waits for a ballot."
    who = "YOUR TURN" if seat.is_my_turn else "THE USER'S TURN"
    return {
        "speech": f"{who} to give the {turn.slot}.",
        "question": f"{who} to ask, after the {turn.slot}.",
        "answer": f"{who} to answer, after the {turn.slot}.",
    }[turn.kind]


def next_step(seat: AssistantSeat) -> str:
    """Whose turn it is, and the tool to call."""
    turn, due = seat.turn, open_questioning(seat.round)
    if turn is None:
        how = "" if seat.round.panel else _BALLOT if seat.is_debating else "Call read_for_ballot."
    elif due is None and not (seat.is_my_turn or seat.papers.heard) and (at := seat.drafted_at(turn.slot)):
        idle = max(time.time() - at, 0)
        how = _WRITING if idle < _STILL_WRITING_SECONDS else _LEFT_OFF.format(round(idle / 60))
    elif due is None:
        how = _MY_SPEECH if seat.is_my_turn else _UNFLOWED if seat.papers.heard else _THEIR_SPEECH + _ON_PAGE
    else:
        asked = f"The question: {quote(turn.question)} " * bool(turn.question)
        left = f"About {max(words_left(seat.round, due.cx), 0)} words of questions and answers are left. "
        ending = (_CROSSFIRE if due.rules.shared else _ENDING) * (turn.kind == "question")
        how = asked + left + (_MY_REMARK + ending if seat.is_my_turn else _THEIR_REMARK + ending + _ON_PAGE)
    return f"{standing(seat)} {how}".strip()


_MY_SPEECH = "see_round shows what it must do. Then research, and use write_speech."
_THEIR_SPEECH = "Ask them for it, and pass on their exact words with relay_speech."
_WRITING = "They are writing it on the page now. Keep calling see_round with `wait`."
_LEFT_OFF = "Their draft on the page last changed {} minutes ago. Ask them to tell you when it is given."
_UNFLOWED = "You have passed on their words: call relay_speech with `flow` to give the speech."
_MY_REMARK = 'Use cross_examine with by="me", and say it to the user too.'
_THEIR_REMARK = 'Wait for their words, and pass them on with cross_examine, by="user".'
_ENDING = " With end=true, the questions are over and the next speech is due."
_CROSSFIRE = (
    f" This is a crossfire: a side asks {CROSSFIRE_RUN} questions, and then the other does. "
    "end=true hands nothing over: it ends the crossfire for both."
)
_ON_PAGE = " If they are using the page, call see_round with `wait` instead."
_BALLOT = (
    "Ask who should judge. If you are to, call read_for_ballot: the ballot will say that you also debated. "
    "For a judge of their own, the user runs `debater judge` on the round's folder."
)


def turn(seat: AssistantSeat) -> str:
    """What the assistant needs for this turn and has not been shown by its own actions."""
    if not seat.is_debating:
        return f"{next_step(seat)}\n{_ballots(seat)}".strip()
    desk, speeches, due = seat.desk(), seat.round.speeches, open_questioning(seat.round)
    head = f"Round {seat.name}. You are the {desk.side.full_name}. {next_step(seat)}"
    rows = [head, FICTION * seat.round.is_fiction]
    if seat.turn is None:
        rows += [heard(desk, [each for each in speeches[-1:] if each.side is not desk.side]), _ballots(seat)]
    elif due and due.cx.exchanges:
        rows.append(block(questioning(desk, due.cx)))
    elif due and seat.is_my_turn:
        voice = Voice(replace(desk, slot=due.slot), None)
        rows += [
            heard(desk, _since_own(desk)) * (not due.pending),
            voice.prompt(
                "assistant/cross-examination",
                of=due.slot.name,
                questions=[due.pending] * bool(due.pending),
                schemes=list(desk.playbook.schemes().values()),
                words=words_left(seat.round, due.cx),
            ).user,
        ]
    elif seat.is_my_turn:
        rows += _for_speech(seat, desk)
    return "\n\n".join(filter(None, rows))


def _for_speech(seat: AssistantSeat, desk: Desk) -> list[str]:
    own = [speech for speech in seat.round.speeches if speech.side is desk.side]
    last_cx = seat.round.cross_examination(own[-1].slot) if own else None
    ready = [f"READY {n}. {pages.ready(cut)}" for n, cut in seat.ready().items() if desk.may_read(cut.card)]
    return [
        Voice(desk, None).prompt("assistant/speech", words=desk.words).user,
        f"How the speech and each sheet stand:\n{block(state(desk))}",
        "You have a draft. write_speech with no sheets shows it." * bool(seat.papers.draft.entries),
        block(questioning(desk, last_cx)) if last_cx and last_cx.exchanges else "",
        heard(desk, _since_own(desk)),
        'If you no longer have the earlier speeches under their ids, show="record" has them.' * bool(own),
        block("\n".join(ready)) if ready and (desk.slot.cards or desk.slot.opens) else "",
    ]


def _since_own(desk: Desk) -> Sequence[Speech]:
    speeches = desk.round.speeches
    return speeches[max((at for at, each in enumerate(speeches, 1) if each.side is desk.side), default=0) :]


def heard(desk: Desk, speeches: Sequence[Speech]) -> str:
    """These speeches as the side's record has them, each line under its id, with their cross-examinations."""
    return "\n".join(map(block, record(replace(desk, round=desk.round.but(speeches=speeches)), _WHOLE)))


def shown(seat: AssistantSeat, what: str) -> str:
    """The turn, the rules, the whole record, or one speech."""
    match what.strip().casefold():
        case "" | "now":
            return turn(seat)
        case "rules":
            return rules(seat.desk())
        case "record":
            return heard(seat.desk(), seat.round.speeches) or "No speech has been given."
    given = {speech.slot.casefold(): speech for speech in seat.round.speeches}
    if what.strip().casefold() not in given:
        names = ["now", "rules", "record", *(speech.slot for speech in given.values())]
        raise InputError(f"`show` is one of {', '.join(names)}.")
    return heard(seat.desk(), [given[what.strip().casefold()]])


def rules(desk: Desk) -> str:
    """What our own debaters are told of the game, of cutting and of writing."""
    voice = Voice(desk, None)
    return f"{voice.system}\n\n{voice.prompt('assistant/debater').user}"


def _ballots(seat: AssistantSeat) -> str:
    return "\n".join(block(ballot.rfd) for ballot in seat.round.ballots)
