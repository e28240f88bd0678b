import json
import re
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from debater.core.errors import InputError
from debater.journal import Playbook
from debater.reading.recorders import recorded_lines
from debater.reading.seating import con_first, in_spoken_order
from debater.reading.transcripts import read_transcript
from debater.reading.voices import split_by_voices
from tests.reading.recorded import (
    NAMES,
    TOOLS,
    TOPICS,
    Said,
    deepgram,
    faults,
    heard,
    otter,
    srt,
    teams_vtt,
    whisperx,
    zoom_vtt,
)

FORMATS, KINDS = Playbook().formats(), Playbook().position_kinds()
POLICY, LD, FORUM = (FORMATS[name] for name in ("hs-policy", "lincoln-douglas", "public-forum"))
EVENTS = [POLICY, LD, FORUM, con_first(FORUM)]
IRA, NELL, TOMAS, WEN, JUDGE = NAMES[:5]


def split(text, format=None):
    return split_by_voices(recorded_lines(text) or [], format, FORMATS, KINDS)


def room(*turns, wpm=180):
    """Turns of a speaker, words and perhaps the silence before them."""
    said, now = [], 0.0
    for who, text, *silence in turns:
        start = now + (silence[0] if silence else 0.2)
        now = start + len(text.split()) * 60 / wpm
        said.append(Said(who, text, start, now))
    return said


def speech(who, topic, sentences=12, opening=""):
    first, *rest = (f"The {topic} outweigh my opponent in this debate, reason {n}." for n in range(sentences))
    return [(who, f"{opening} {first}".strip(), 20), *((who, claim) for claim in rest)]


def questions(asker, answerer):
    return [
        (asker, "Who runs the tram at night?", 5),
        (answerer, "The council does."),
        (asker, "And who pays the driver?"),
        (answerer, "Why would that matter?"),
    ]


def slots(read):
    return [each.slot for each in read.round.speeches]


@pytest.mark.parametrize("at", range(len(TOOLS)), ids=[tool.__name__ for tool in TOOLS])
def test_each_tools_round_has_its_speeches_and_questions_without_names_or_times(at):
    format = EVENTS[at % len(EVENTS)]
    said = heard(format, at, scale=0.3, slips=0)
    found = split(TOOLS[at](said))
    assert faults(found, format, said) == []
    spoken = " ".join(line.text for each in found.sections for line in (*each.lines, *each.questions))
    assert not re.search(r"\d|speaker|transcri|voted|prep\b|" + "|".join(NAMES), spoken, re.I)


@pytest.mark.slow
def test_noisy_rounds_of_full_length_keep_their_order_and_nearly_always_their_words():
    found = []
    for seed, (tool, format) in enumerate(((tool, format) for tool in TOOLS for format in EVENTS), 7000):
        said = heard(format, seed)
        # Nothing shows a coin flip if nobody says which side they are on.
        if format is not EVENTS[-1] or any("for the sake of" in each.text for each in said):
            found.append(faults(split(tool(said)), format, said))
    assert not [each for each in found if each and each[0].startswith("speeches")]
    assert found.count([]) >= 0.8 * len(found)


def test_whoever_affirms_is_the_affirmative_though_the_other_spoke_first():
    turns = [(NELL, "Good luck to you."), *speech(IRA, "kilns", opening="I affirm."), *speech(NELL, "wagons")]
    read = read_transcript(zoom_vtt(room(*turns)))
    assert [(each.side, "kilns" in each.text) for each in read.round.speeches] == [
        ("aff", True),
        ("neg", False),
    ]
    assert any(f"{IRA} is the affirmative" in note for note in read.notes)
    assert read.guesses


def test_a_screen_name_gives_the_side():
    turns = [*speech("Nell (NEG)", "wagons"), *speech("Ira (AFF)", "kilns")]
    assert [each.slot.side for each in split(zoom_vtt(room(*turns))).sections] == ["neg", "aff"]


def test_partners_on_one_microphone_still_give_two_speeches_in_the_block():
    said = heard(POLICY, 3, scale=0.3, slips=0)
    seats = {
        slot.speaker: next(s.who for s in said if it in s.text)
        for slot, it in zip(POLICY.slots, TOPICS, strict=True)
    }
    shared = {seats["2A"]: seats["1A"], seats["2N"]: seats["1N"]}
    said = [replace(each, who=shared.get(each.who, each.who)) for each in said]
    assert faults(split(zoom_vtt(said)), POLICY, said) == []


def test_a_slip_stays_in_the_speech_and_a_call_of_time_does_not():
    first = speech(IRA, "kilns", 20)
    first[5:5] = [(NELL, "So who fires the pots?")]
    first[15:15] = [(JUDGE, "Thirty seconds.")]
    read = read_transcript(zoom_vtt(room(*first, *speech(NELL, "wagons", 20))))
    text = read.round.speeches[0].text
    assert (text.count("kilns"), "fires the pots" in text, "Thirty" in text) == (20, True, False)


def test_a_speech_goes_on_after_a_lost_connection_and_the_break_is_not_timed():
    broken = [*speech(IRA, "kilns", 15), (JUDGE, "You are muted.", 3), *speech(IRA, "kilns", 15)]
    first, _ = read_transcript(zoom_vtt(room(*broken, *speech(NELL, "wagons", 25)))).round.speeches
    assert first.text.count("kilns") == 30
    assert first.seconds == pytest.approx(30 * 10 / 3, rel=0.12)


def test_the_other_side_asks_even_when_the_answer_is_a_question():
    turns = [*speech(IRA, "kilns"), *questions(NELL, IRA), *speech(NELL, "wagons")]
    (asked,) = read_transcript(otter(room(*turns)), format="lincoln-douglas").round.cross_examinations
    assert [(each.question, each.answer) for each in asked.exchanges] == [
        ("Who runs the tram at night?", "The council does."),
        ("And who pays the driver?", "Why would that matter?"),
    ]


def test_questions_with_no_punctuation_are_known_by_the_quick_turns():
    asked = [(NELL, "Your own author admits the line floods"), (IRA, "Only in spring and " * 5)] * 8
    asked[0] = (*asked[0], 4)
    turns = [*speech(IRA, "kilns", 40, "I affirm."), *asked, *speech(NELL, "wagons", 40)]
    first = split(deepgram(room(*turns)), LD).sections[0]
    assert ("spring" in " ".join(line.text for line in first.lines), len(first.questions)) == (False, 16)


@pytest.mark.parametrize("tool", [zoom_vtt, otter, whisperx])
def test_speeches_no_longer_than_their_cross_examinations_are_still_found(tool):
    who, turns = dict(zip(POLICY.speakers, NAMES, strict=False)), []
    for slot, topic in zip(POLICY.slots, TOPICS, strict=True):
        turns += speech(who[slot.speaker], topic, 4)
        for n in range(2 * bool(slot.cx)):
            asked = f"Who runs tram {n} at night, and what will the town have to pay them?"
            turns += [(who[slot.cx.asker], asked, 0.2 if n else 12), (who[slot.speaker], "Nobody knows.")]
    said = room(*turns)
    assert faults(split(tool(said)), POLICY, said) == []


def test_a_long_decision_is_not_the_speech_that_is_missing():
    turns = [*speech(IRA, "kilns"), *questions(NELL, IRA), *speech(NELL, "wagons")]
    read = read_transcript(whisperx(room(*turns, *speech(JUDGE, "harms", 30, "I voted for the negative."))))
    assert len(slots(read)) == 2
    assert "voted" not in " ".join(each.text for each in read.round.speeches)


@pytest.mark.parametrize(("wpm", "sentences", "is_over"), [(350, 170, False), (120, 80, True)])
def test_a_speech_is_as_long_as_it_took(wpm, sentences, is_over):
    said = room(*speech(IRA, "kilns", sentences), *speech(NELL, "wagons", 40), wpm=wpm)
    first = read_transcript(zoom_vtt(said), format="lincoln-douglas").round.speeches[0]
    assert first.seconds == pytest.approx(said[sentences - 1].end - said[0].start, rel=0.01)
    assert (first.seconds > first.seconds_allowed) == is_over


def test_prep_time_after_a_speech_with_no_end_time_is_not_overtime():
    turns = [*speech(IRA, "kilns", 15), (NELL, "We will take some prep.", 400), *speech(NELL, "wagons")]
    first = read_transcript(otter(room(*turns)), format="lincoln-douglas").round.speeches[0]
    assert first.wpm == LD.wpm


def test_documents_are_matched_to_a_recording_with_speakers(tmp_path):
    body = "Potters in Ash Vale lose a firing each month because the clay cart cannot climb the hill road"
    (tmp_path / "1AC.txt").write_text(f"Carts fail.\n\nVane 24 (Vale Post)\n\n{body}.", encoding="utf-8")
    aff = [*speech(IRA, "kilns", 4), (IRA, "Carts fail. Vein 24"), (IRA, f"{body}.")]
    read = read_transcript(
        zoom_vtt(room(*aff, *questions(WEN, IRA), *speech(NELL, "wagons", 6))), documents=tmp_path
    )
    assert slots(read) == ["1AC", "1NC"]
    assert [card.cite for card in read.round.speeches[0].cards] == ["Vane 24 (Vale Post)"]
    assert len(read.round.cross_examinations[0].exchanges) == 2


def test_labels_typed_into_a_tools_text_are_believed():
    text = otter(room(*speech(IRA, "kilns"), *speech(NELL, "wagons"), *speech(TOMAS, "saddles")))
    for name, label in ((IRA, "2AC"), (NELL, "2NC"), (TOMAS, "1NR")):
        text = text.replace(name, f"{label}\n{name}")
    read = read_transcript(text)
    assert slots(read) == ["2AC", "2NC", "1NR"]
    assert IRA not in read.round.speeches[0].text


def test_plain_whisper_has_no_voices_and_is_split_at_its_pauses():
    said = room(*speech(IRA, "kilns", opening="We affirm."), *speech(NELL, "wagons"))
    text = json.dumps(
        {"text": "", "segments": [{"start": s.start, "end": s.end, "text": s.text} for s in said]}
    )
    assert split(text) is None
    assert [each.text.count("kilns") for each in read_transcript(text).round.speeches] == [12, 0]


@pytest.mark.parametrize(("opening", "first"), [("We negate.", "ConCase"), ("We affirm.", "ProCase")])
def test_the_first_side_declared_shows_the_coin_flip_where_nobody_is_named(opening, first):
    said = room(*speech(IRA, "kilns", opening=opening), *speech(NELL, "wagons"))
    lines = recorded_lines(zoom_vtt(said).replace(f"{IRA}: ", "").replace(f"{NELL}: ", ""))
    assert in_spoken_order(FORUM, lines).slots[0].name == first
    assert in_spoken_order(LD, lines) == LD


def test_a_meeting_is_not_taken_for_a_debate():
    turns = [
        (who, "The printer on the second floor is out of paper again today, I am told.", 20) for who in NAMES
    ]
    with pytest.raises(InputError, match="does not read as a debate"):
        read_transcript(zoom_vtt(room(*turns)))


@pytest.mark.parametrize(
    "text",
    [
        "PRO: Trams are good.\nCON: They are not.\nPRO: They are.",
        "Ira: Trams are good.\nNell: They are not.\nIra: They are.\nNell: No.",
        "1AC (8:00)\nTrams are good.\n1NC (8:00)\nThey are not.\n2AC (8:00)\nThey are.",
        "[00:10] Pro: Trams are good.\n[04:10] Con: They are not.\n[08:10] Pro: They are.",
        "Ira Voss, 1AC 0:05\nTrams.\nNell Quarry, 1NC 9:05\nNo trams.\nWen Adair, 2AC 19:05\nTrams.",
        '{"speeches": [{"side": "pro", "text": "Trams are good."}]}',
    ],
)
def test_typed_transcripts_are_left_to_their_labels(text):
    assert recorded_lines(text) is None


def test_json_that_was_pasted_or_has_its_numbers_in_quotes_reads_the_same():
    text = whisperx(room(*speech(IRA, "kilns", 2), *speech(NELL, "wagons", 2)))
    for other in (f"```json\n{text}\n```\n", f"// saved\n{text}", re.sub(r"(\d+\.\d+)", r'"\1"', text)):
        assert [line.start for line in recorded_lines(other)] == [line.start for line in recorded_lines(text)]


@pytest.mark.parametrize("tool", [srt, teams_vtt])
def test_a_cite_at_the_start_of_a_row_is_no_speaker(tool):
    card = (IRA, "A tag that fills the first row exactly. Vane 24: kilns are hot.")
    turns = [*speech(IRA, "kilns"), card, *[(IRA, f"Vane 24: kiln {n} is cold.") for n in (1, 2)]]
    lines = recorded_lines(tool(room(*turns, *questions(NELL, IRA), *speech(NELL, "wagons"))))
    assert {line.speaker.title() for line in lines} == {IRA, NELL}
    assert " ".join(line.text for line in lines).count("Vane 24:") == 3


def test_a_signpost_with_a_colon_is_no_speaker():
    rows = ["Contention one: trams are quiet.", "Plan: build one.", "Vane 24: they are.", "Impact: sleep."]
    text = "\n\n".join(f"00:0{at}.000 --> 00:0{at + 1}.000\n{row}" for at, row in enumerate(rows))
    assert [line.text for line in recorded_lines(text)] == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"segments": [{"start": "soon", "end": 2, "text": "Hello."}]}', "Segment 1"),
        ('{"segments": [{"start": NaN, "end": 2, "text": "Hello."}]}', "Segment 1"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n\n00:03 --> 00:04\nLost.", "1 cue"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_transcript(text)


@pytest.mark.slow
def test_a_file_with_a_piece_cut_out_is_read_or_refused():
    said = room(*speech(IRA, "kilns", 3), *questions(NELL, IRA), *speech(NELL, "wagons", 3))
    chance, read = Random(1), 0
    for tool in TOOLS * 6:
        text = tool(said)
        at = chance.randrange(len(text))
        with suppress(InputError):
            read += bool(split(text[:at] + text[at + chance.choice([1, 9, 200]) :], LD))
    assert read > 20
