"""The cross-examination drill."""

import pytest

from debater import InputError, ProviderError, ReplyError, Round, Speech, read_round
from debater.api.assignments import assign
from debater.api.cross_ex_drill import CrossExDrill
from debater.api.drill_round import drills_in
from debater.api.progress import progress
from debater.api.students import delete_student
from debater.core.settings import Settings
from debater.journal import Playbook, home
from tests.playing import SMALL, STRONG, Listening
from tests.squad import TRANSCRIPT, Judging, kept_round


def test_a_student_asks_across_sittings_and_the_judge_hears_only_that(tmp_path):
    folder = kept_round(practice=False, library=str(tmp_path / "gone.duckdb"))
    judge = Judging(faults=["no follow-up"], comments="See 1AC.CX2 and 1AC.CX9.")
    assign(folder, "1AC", "Quillon", kind="ask")

    def drill():
        return CrossExDrill(folder, "1ac", student="Quillon", answerer=judge)

    with pytest.raises(InputError, match="nothing to judge"):
        drill().finish()
    answer = drill().say("Who crosses?")
    assert drill().say("How many a day?") and drill().waiting.seconds < 90
    attempt = drill().finish()
    assert [each.question for each in attempt.cross_examination.exchanges] == [
        "Who crosses?",
        "How many a day?",
    ]
    assert attempt.feedback.comments == "See 1AC.CX2 and [no such move]."
    heard = judge.told(role="judge")
    assert answer in heard and "Who pays" not in heard and "Toll DA" not in heard
    assert "Quillon" not in judge.told()
    assert (drill().attempts, drill().so_far) == ([attempt], None)
    assert read_round(attempt.folder).cross_examination("1AC") == attempt.cross_examination
    assert len(read_round(folder).cross_examination("1AC").exchanges) == 1
    record = progress("Quillon")
    assert [(line.kind, line.faults) for line in record.attempts] == [("ask", ("no follow-up",))]
    assert record.assignments[0].done


def test_a_student_is_questioned_until_the_time_is_used():
    drill = CrossExDrill(kept_round(), "1NC", "answer", seconds=30, answerer=Judging())
    with pytest.raises(InputError, match="not been asked"):
        drill.say("Yes.")
    first = drill.start()
    assert (first.kind, first.speaker) == ("answer", "1N")
    assert drill.say("No, the toll is small.") == drill.waiting.question
    assert drill.say("It is small. " * 20) == "" and drill.is_over
    with pytest.raises(InputError, match="time is up"):
        drill.say("One more thing.")
    assert drill.finish().cross_examination.exchanges[0].question == first.question


@pytest.mark.slow
def test_a_failure_of_the_agent_or_the_judge_loses_no_exchange():
    judge, failing = Judging(), set()

    async def answerer(model, prompt, schema, seat):
        if seat.role in failing:
            raise ProviderError("It is down.")
        return await judge(model, prompt, schema, seat)

    drill = CrossExDrill(kept_round(), "1AC", answerer=answerer)
    drill.say("Who crosses?")
    failing |= {"witness", "judge"}
    with pytest.raises(ProviderError):
        drill.say("How many?")
    failing.remove("witness")
    drill.say("How many?")
    with pytest.raises(ProviderError):
        drill.finish()
    failing.clear()
    attempt = drill.finish()
    assert (attempt.number, len(attempt.cross_examination.exchanges)) == (1, 2)


def test_a_small_judge_gives_no_points_and_says_what_code_counted(tmp_path):
    (path := tmp_path / "round.txt").write_text(TRANSCRIPT, "utf-8")
    drill = CrossExDrill(path, "1NC", student="Ana", model=STRONG, judge=SMALL, answerer=(judge := Judging()))
    for question in ("Why helicopters?", "So how do they land?", "How many are there?"):
        drill.say(question)
    said = drill.finish().feedback
    assert (said.points, said.faults, judge.told(role="judge")) == (None, ("open questions",), "")
    assert "1NC.CX2" in said.comments and "1NC.CX3" not in said.comments and said.caveats
    assert progress("Ana").points == []


@pytest.mark.parametrize(
    ("slot", "options", "words"),
    [
        ("1AR", {}, "Choose among 1AC"),
        ("1AC", {"role": "both"}, "ask or answer"),
        ("1AC", {"seconds": 5}, "30 to"),
    ],
)
def test_a_drill_that_cannot_be_held_is_refused(slot, options, words):
    with pytest.raises(InputError, match=words):
        CrossExDrill(kept_round(), slot, **options)


@pytest.mark.slow
def test_one_teams_document_can_be_questioned_without_the_speech_before(tmp_path):
    (path := tmp_path / "neg.txt").write_text("1NC\nHelicopters carry the urgent cases.\n\n2NC\nFog is rare.")
    assert drills_in(path)["ask"] == ["1NC", "2NC"]
    drill = CrossExDrill(path, "2NC", model=STRONG, judge=SMALL, answerer=Judging())
    drill.say("How rare?")
    assert [each.slot for each in read_round(drill.finish().folder).speeches] == ["1NC", "2NC"]


@pytest.mark.slow
def test_the_asker_is_of_the_other_side_in_every_format():
    for format in Playbook().formats().values():
        round = Round(settings=Settings(resolution="Resolved: plain", format=format))
        speeches = [
            Speech(slot=each.name, side=each.side, speaker=each.speaker, seconds_allowed=60, verbatim="Yes.")
            for each in format.slots
        ]
        folder = kept_round(home() / format.name, round.but(speeches=speeches))
        for slot in drills_in(folder)["ask"]:
            turn = CrossExDrill(folder, slot).start()
            assert (turn.kind, format.speakers[turn.speaker]) == ("question", format.slot(slot).side.opponent)


def test_an_agent_with_no_first_question_leaves_no_attempt_to_be_stuck_in():
    silent = Listening(lambda seat, schema, reply: reply.update(questions=[]))
    drill = CrossExDrill(kept_round(), "1AC", "answer", answerer=silent)
    with pytest.raises(ReplyError, match="no question"):
        drill.start()
    assert drill.so_far is None


def test_a_student_deleted_while_the_agent_thinks_stays_deleted():
    judge = Judging()

    async def deleting(*call):
        delete_student("Quillon")
        return await judge(*call)

    with pytest.raises(InputError, match="deleted"):
        CrossExDrill(kept_round(), "1AC", student="Quillon", answerer=deleting).say("Who crosses?")
    assert list(home().glob("students/*")) == []
