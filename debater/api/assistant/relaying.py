"""What is said in the chat and passed on to the round: the user's speeches, and cross-examination."""

from pathlib import Path

from debater.api.assistant import briefing
from debater.api.assistant.paging import paged
from debater.api.assistant.seat import AssistantSeat
from debater.api.held import remark
from debater.checks.quotations import misquoted, quotable
from debater.core.errors import InputError
from debater.core.events import Noted, Questioned, Seat
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.core.turns import OpenQuestioning, open_questioning
from debater.journal.paths import looks_like_document
from debater.models import render_prompt
from debater.models.prompts import block, quote
from debater.players.cross_examination import ANSWER_WORDS, QUESTION_WORDS
from debater.reading.documents import left_unread
from debater.reading.pointing import Column, Flowed, runs, sentences_of
from debater.reading.speeches import flow_by_signposts

_MOVE_CHARACTERS = 160
"""How much of each earlier move is shown to flow against. The assistant has heard them all."""


def relay(seat: AssistantSeat, source: Path | str, flow: Flowed | None, rough: bool, page: int) -> str:
    """Take the user's words and show them for flowing, or give them as the flow says."""
    if not (seat.turn and not seat.is_my_turn and seat.turn.kind == "speech"):
        raise InputError(f"It is not the time for the user's speech. {briefing.next_step(seat)}")
    if isinstance(source, str) and looks_like_document(source):
        raise InputError("That is the name of a file, not a speech. Give it as `file`.")
    if source:
        if flow:
            raise InputError("Send the words first, with no `flow`. Their sentences come back numbered.")
        words = flow_by_signposts(seat.round, source, seat.runner.playbook)
        seat.keep(heard=words, heard_notes=left_unread(source, seat.round.format, words.slot))
    papers = seat.papers
    if papers.heard is None:
        raise InputError("Give the user's exact words as `text`, or their document as `file`.")
    if not (flow or rough):
        return paged(_for_flowing(seat, papers.heard), page)
    speech = _flowed(seat, papers.heard, flow) if flow else papers.heard
    clerk = Seat(side=None, role="clerk", slot=speech.slot)
    how = "and flowed by it" if flow else "and its flow is a guess from signposts"
    with seat.taking_turn() as runner:
        known = len(runner.journal.events)
        runner.give(speech)
        runner.record(Noted(seat=clerk, text=f"The {speech.slot} was passed on by the assistant, {how}."))
        for note in papers.heard_notes:
            runner.record(Noted(seat=clerk, text=note, warning=True))
    warnings = [e.text for e in runner.journal.events[known:] if isinstance(e, Noted) and e.warning]
    told = f"Tell the user:\n{block(chr(10).join(warnings))}\n" * bool(warnings)
    see = " see_round shows it under its ids." * seat.is_my_turn
    return f"The user's {speech.slot} is given.{see}\n{told}{briefing.next_step(seat)}"


def _for_flowing(seat: AssistantSeat, speech: Speech) -> str:
    round, book = seat.round, seat.runner.playbook
    prompt = render_prompt(
        book,
        "flowing",
        round=round,
        earlier=round.speeches[-3:],
        width=_MOVE_CHARACTERS,
        kinds=book.position_kinds().values(),
        slot=round.format.slot(speech.slot),
        missing=[],
        sheets=list(round.flow.positions.values()),
        last=None,
        sentences=sentences_of(speech),
    )
    lead = (
        f"The {speech.slot} is NOT GIVEN YET. Flow it as below, and call relay_speech with only `round` "
        "and `flow`. Be as fair as a judge: the user is counted as dropping whatever you do not point at. "
        "In the flow, `ours` are the user's lines, and `theirs` are yours."
    )
    over = (
        f"It takes {speech.seconds:.0f} of its {speech.seconds_allowed} seconds. It can be given so, and the "
        "judge is told; or ask the user for a shorter one, and send that instead."
    ) * (speech.seconds > speech.seconds_allowed)
    return "\n\n".join(
        filter(None, (lead, over, prompt.system, prompt.user.replace("<!-- cached -->\n", "")))
    )


def _flowed(seat: AssistantSeat, speech: Speech, flow: Flowed) -> Speech:
    sentences, moves = sentences_of(speech), seat.round.flow.moves
    if not flow.moves or len(runs(flow, len(sentences))) < len(flow.moves):
        raise InputError(f"Each move needs a `start` of its own, from 1 to {len(sentences)}.")
    for pointer in flow.moves:
        for field, ids in (("theirs", pointer.theirs), ("ours", pointer.ours)):
            side = speech.side if field == "ours" else speech.side.opponent
            if wrong := [i for i in ids if i not in moves or seat.round.flow.side_of(moves[i]) is not side]:
                raise InputError(
                    f"The move at sentence {pointer.start} has {quote(wrong[0][:40])} in `{field}`, which is "
                    f"no line of the {side.full_name}'s. `ours` is the user's side, and `theirs` is yours."
                )
    column = Column(speech, seat.round.flow, seat.runner.playbook.position_kinds())
    column.write(flow, sentences)
    return column.speech()


def cross_examine(seat: AssistantSeat, by_user: bool, text: str, end: bool) -> str:
    """Put the question or give the answer that is due; or end the questions."""
    if (due := open_questioning(seat.round)) is None:
        raise InputError(f"No cross-examination is under way. {briefing.next_step(seat)}")
    # The user may leave at any time, as they may on the page.
    if by_user == seat.is_my_turn and not (by_user and end):
        raise InputError(f"That is out of turn. {briefing.next_step(seat)}")
    if end and text.strip():
        raise InputError("Give `text` or `end`, not both. Nothing was said.")
    if end and due.pending and not by_user:
        raise InputError("You have a question to answer, and only the questioner can end.")
    text = "" if end else remark(text) if by_user else _own_words(seat, due, text)
    with seat.taking_turn() as runner:
        if end:
            runner.record(Questioned(cross_examination=due.cx))
        elif due.pending:
            runner.answer(due, text)
        else:
            runner.record(Questioned(cross_examination=due.cx, finished=False, pending=text))
    done = "Said." if open_questioning(seat.round) else "The cross-examination is over."
    return f"{done} {briefing.next_step(seat)}"


def _own_words(seat: AssistantSeat, due: OpenQuestioning, text: str) -> str:
    """The assistant's words, if our own agents could say them."""
    text, most = remark(text), ANSWER_WORDS if due.pending else QUESTION_WORDS
    if count_words(text) > most:
        raise InputError(f"That has {count_words(text)} words, and the limit is {most}. Shorten it.")
    asked = [words for each in due.cx.exchanges for words in (each.question, each.answer)]
    if false := misquoted(text, [*quotable(seat.round), *asked, due.pending]):
        raise InputError(
            f"No card or speaker in the round has {quote(false[0])} word for word. "
            "Quote exactly, or drop the quotation marks."
        )
    return text
