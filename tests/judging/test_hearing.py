from debater.journal import Playbook
from debater.judging.clerk import clerks_notes
from debater.judging.overtime import Overtime, overtime_in
from debater.judging.pages import how_heard, pages_of
from debater.reading.transcripts import from_turns
from tests.judging.scripted import Script, ballot_from, bridge_round
from tests.rounds import empty_round, then


def timed(seconds, **fields):
    """A speech of three moves of four words, at a word a second."""
    moves = [{"position": "Case", "text": " ".join(f"{name}{n}" for n in range(4))} for name in "abc"]
    round = then(empty_round(), *moves, opens={"Case": "case"})
    return round.but(speeches=[round.speeches[0].but(wpm=60, seconds_allowed=seconds, **fields)])


def test_overtime_begins_at_the_first_word_that_the_clock_does_not_cover():
    assert overtime_in(timed(12).speeches[0]) is None
    assert overtime_in(timed(6).speeches[0]) == Overtime(6, "b2 b3 c0 c1 c2 c3", "1AC.2", ("1AC.3",))
    assert overtime_in(timed(8).speeches[0]) == Overtime(4, "c0 c1 c2 c3", "1AC.3", ("1AC.3",))
    assert overtime_in(timed(10, roadmap="Case first.").speeches[0]).opening == "c0 c1 c2 c3"


def test_overtime_names_no_move_where_the_moves_only_sum_a_speech_up():
    assert overtime_in(timed(2, verbatim="one two three four").speeches[0]) == Overtime(2, "three four")


def test_the_judge_is_told_which_words_came_after_time():
    late, prompt = Script(), Script()
    ballot_from(late, timed(6))
    ballot_from(prompt, timed(12))
    assert '"b2 b3 c0 c1 c2 c3"' in late.prompts[0].user
    assert "1AC.2" in pages_of(timed(6))[0].heading
    assert ["after time" in line.label for line in pages_of(timed(6))[0].lines[1:4]] == [False, False, True]
    assert "after time" not in prompt.prompts[0].user


def test_a_debate_with_no_clock_has_no_overtime():
    round = from_turns("Build it.", [("pro", "word " * 10_000), ("con", "No.")])
    assert not how_heard(round)["overtime_at"]


def test_a_missing_arrow_in_a_persons_speech_is_not_offered_as_a_fault():
    played = then(bridge_round().before("2AR"), {"position": "Lives", "text": "Bridges also cure colds."})
    *earlier, last = played.speeches
    spoken = played.but(speeches=[*earlier, last.but(verbatim=last.text)])
    assert any(note.startswith("2AR") for note in clerks_notes(played, Playbook()))
    assert not any(note.startswith("2AR") for note in clerks_notes(spoken, Playbook()))
    assert (how_heard(played)["guessed"], how_heard(spoken)["guessed"]) == ([], ["2AR"])
