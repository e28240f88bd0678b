"""What debaters say aloud about the round: which speech this is, and the resolution."""

import pytest

from debater.reading.labels import announced, slot_for
from debater.reading.transcripts import read_transcript
from tests.reading.recorded import otter, zoom_vtt
from tests.reading.test_voices import IRA, JUDGE, NELL, POLICY, TOMAS, questions, room, slots, speech

RESOLUTION = "the town should run its trams at night."


def read(tmp_path, *turns, tool=zoom_vtt):
    (path := tmp_path / "practice.txt").write_text(tool(room(*turns)), "utf-8")
    return read_transcript(path)


@pytest.mark.parametrize(
    ("words", "slot"),
    [
        ("This is the two NR. I am going for the toll.", "2NR"),
        ("Is anyone not ready? Okay. This is the one AC. Trams are safe.", "1AC"),
        ("Okay, so, 2AC, case and then the toll.", "2AC"),
        ("Here’s my 1 A R.", "1AR"),
        ("Two-NC: the toll.", "2NC"),
        ("2AC three says that trams are safe.", None),
        ("The 2AC dropped the toll.", None),
        ("On the toll. 2AC, they say no link.", None),
        ("This is the 1AC's own author.", None),
    ],
)
def test_a_speaker_may_name_their_own_speech_but_a_signpost_names_none(words, slot):
    label = announced(words)
    assert (label and slot_for(label, POLICY).name) == slot


@pytest.mark.parametrize("tool", [zoom_vtt, otter])
def test_a_practice_round_that_skips_speeches_is_split_as_its_speakers_say(tmp_path, tool):
    found = read(
        tmp_path,
        *speech(IRA, "trams", opening="This is the one AC."),
        *questions(NELL, IRA),
        *speech(NELL, "tolls"),
        *questions(IRA, NELL),
        *speech(TOMAS, "ferries", opening="Two AC, case and then the toll."),
        *speech(NELL, "tolls", 8, opening="This is the two NR."),
        *speech(TOMAS, "ferries", 8, opening="Two AR."),
        tool=tool,
    )
    assert slots(found) == ["1AC", "1NC", "2AC", "2NR", "2AR"]


def test_a_signpost_to_the_other_sides_speech_does_not_rename_a_speech(tmp_path):
    found = read(
        tmp_path,
        *speech(IRA, "trams"),
        *questions(NELL, IRA),
        *speech(NELL, "tolls", opening="1AC, they say that trams are safe, but the disad turns it."),
        *questions(IRA, NELL),
        *speech(TOMAS, "ferries", opening="1NC, they say that tolls are high."),
    )
    assert slots(found) == ["1AC", "1NC", "2AC"]


@pytest.mark.parametrize(
    ("words", "is_stated"),
    [
        (f"We are recording. Resolution is, resolved, {RESOLUTION} Go ahead.", True),
        (f"Thanks all. Today it is Resolved: in the U.S. {RESOLUTION} Go ahead.", True),
        (f"The topic today is resolved that {RESOLUTION}", True),
        ("Once the sound is resolved, the first speaker begins.", False),
        ("The topic is resolved by whoever weighs it best.", False),
    ],
)
def test_a_resolution_is_heard_without_its_colon(tmp_path, words, is_stated):
    turns = [*speech(IRA, "trams", opening="We affirm."), *questions(NELL, IRA), *speech(NELL, "tolls")]
    resolution = read(tmp_path, (JUDGE, words), *turns).round.resolution
    assert resolution.endswith(RESOLUTION) if is_stated else not resolution


def test_a_split_that_is_corrected_still_says_who_gave_each_speech(tmp_path):
    turns = [*speech(IRA, "trams", opening="This is the 1AC."), *questions(NELL, IRA), *speech(NELL, "tolls")]
    found = read(tmp_path, *turns, *questions(IRA, NELL), *speech(TOMAS, "ferries", opening="Two AC."))
    assert f"The speakers are {IRA} (1AC); {NELL} (1NC)." in found.corrected(drop="2AC").notes
