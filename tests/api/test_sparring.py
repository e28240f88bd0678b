"""People in seats, stepping in, and drills."""

import pytest

from debater import Debate, Drill, InputError, Side, read_round
from debater.bench.scripted import ScriptedDebater
from debater.journal import JOURNAL_FILE
from tests.playing import Listening, practice

SPEECH = """On the disadvantage. There is no link, because the plan is paid for by fares.

On the case. Extend our first advantage: villagers cannot reach a clinic, and that outweighs."""


def resumed(folder):
    return Debate.resume(folder, answerer=ScriptedDebater())


def test_the_round_waits_in_its_journal_for_a_person_and_then_answers_them(played):
    folder = resumed(played).fork("1AR", humans="1AR").folder
    debate = resumed(folder)
    assert debate.step() is None
    assert (debate.waiting.kind, debate.waiting.slot) == ("speech", "1AR")
    draft = debate.draft(SPEECH)
    assert resumed(folder).waiting.slot == "1AR"
    debate.give(draft)
    round = resumed(folder).run()
    assert (round.speech("1AR").by, round.speech("1AR").text) == ("person", SPEECH)
    assert round.ballots[0].winner


def test_a_persons_overtime_is_a_warning(played):
    warnings = []
    folder = resumed(played).fork("1AR", humans="1AR").folder
    debate = Debate.resume(folder, answerer=ScriptedDebater(), on_event=warnings.append)
    debate.give(SPEECH * 50)
    assert "of its 5:00" in warnings[-1].text


def test_cross_examination_is_live_in_both_directions():
    debate = practice(humans="1A")
    debate.give(
        "Plan: Dalmora should run village buses.\n\nAdvantage one is health. Buses take the sick to clinics."
    )
    debate.run()
    question = debate.waiting.question
    assert (debate.waiting.kind, question[-1]) == ("answer", "?")
    with pytest.raises(InputError, match="not the time for a person's question"):
        debate.ask("Why?")
    debate.answer("Fares pay for it.")
    debate.end_cross_examination()
    debate.run()
    assert (debate.waiting.kind, debate.waiting.slot) == ("question", "1NC")
    answer = debate.ask("What is the status of the counterplan?")
    debate.end_cross_examination()
    said = [
        (each.question, each.answer)
        for cx in read_round(debate.folder).cross_examinations
        for each in cx.exchanges
    ]
    assert said == [(question, "Fares pay for it."), ("What is the status of the counterplan?", answer)]
    assert answer


def test_editing_the_plan_keeps_the_1ac_and_sets_aside_what_followed(played):
    debate = resumed(played)
    cards = debate.speeches[0].cards
    debate.edit_plan("Dalmora should buy trams.")
    (speech,) = read_round(played).speeches
    assert "Dalmora should buy trams." in speech.text
    assert speech.cards == cards


def test_a_swapped_card_takes_the_old_ones_place(played):
    debate = resumed(played)
    move = next(move for move in debate.speeches[0].moves if move.cards)
    new = debate.swap_card(move.id.lower())
    assert read_round(played).flow.moves[move.id].cards == (new,)
    assert new.id != move.cards[0].id


def test_a_redo_obeys_a_veto_and_new_instructions(played):
    heard = Listening()
    debate = Debate.resume(played, answerer=heard)
    debate.direct("neg", "Talk about otters.", veto="kritik")
    debate.redo("1NC")
    assert "kritik" not in {position.kind for position in debate.step().positions}
    assert "otters" in heard.told(Side.NEG, "strategist")


def test_a_drill_keeps_every_attempt_and_leaves_the_round_alone(played):
    before = {path.name: path.read_bytes() for path in played.iterdir()}
    drill = Drill(played, "1ar", answerer=ScriptedDebater())
    with pytest.raises(InputError):
        drill.attempt("   ")
    first = drill.attempt(SPEECH)
    drill.attempt(f"{SPEECH}\n\nOn the kritik. Do both.")
    assert 25 <= first.feedback.points <= 30
    assert "undertime" in {mark.check for mark in first.marks}
    assert [attempt.number for attempt in Drill(played, "1AR").attempts] == [1, 2]
    assert (played / JOURNAL_FILE).read_bytes() == before[JOURNAL_FILE]


def test_the_neg_answers_a_real_1ac(shared):
    (path,) = [each for each in (shared / "word" / "policy").glob("*.docx") if "1ac" in each.name.lower()]
    debate = practice(cases={"1AC": path})
    case, reply = debate.step(), debate.step()
    assert case.by == "person"
    assert len(case.cards) >= 10
    assert {move.target for move in reply.moves} & {move.id for move in case.moves}
