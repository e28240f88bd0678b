"""Which lines begin speeches, whose a document is, and what the resolution is."""

import docx
import pytest

from debater.reading.transcripts import read_transcript

TALK = "The river is wide and the ferry is slow, and my opponent cannot deny the impact. " * 3


def sides(read):
    return "".join(speech.side[0] for speech in read.round.speeches)


def word_file(path, *paragraphs):
    """Each paragraph is text, a (level, heading) pair, or a card's (tag, cite, highlighted words)."""
    document = docx.Document()
    for each in paragraphs:
        if isinstance(each, str):
            document.add_paragraph(each)
        elif len(each) == 2:
            document.add_heading(each[1], each[0])
        else:
            document.add_heading(each[0], 4)
            document.add_paragraph().add_run(each[1]).bold = True
            body = document.add_paragraph("The county surveyors met in spring and wrote that ")
            body.add_run(each[2] or "otters nest under the bank").font.highlight_color = (
                7 if each[2] else None
            )
            body.add_run(", among many other things that they had seen along the river in that year.")
    document.save(path)
    return path


CARD = ("Tolls fall short", "Lind 23 (Mara Lind, County Review, 2023)", "tolls will not repay the loan")


@pytest.mark.parametrize(
    "inside",
    [
        "Con concedes:",
        "Con,",
        "Con:",
        "> CON: it is cheap",
        "**Con**",
        "- Con, R1",
        "## Pro rebuttal",
        "1AC",
        "Results",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_line_that_is_written_unlike_the_labels_begins_no_speech(inside, gap):
    turns = [f"{side}:{gap}{TALK}\n\n{inside}\n\n{TALK}" for side in ("PRO", "CON", "PRO", "CON")]
    read = read_transcript("\n\n".join(turns))
    assert sides(read) == "anan"
    assert [speech.text.count("river") for speech in read.round.speeches] == [6] * 4


def test_a_label_of_another_style_stands_in_for_a_missing_turn_and_is_called_a_guess():
    read = read_transcript(f"PRO: {TALK}\n\nCON: {TALK}\n\nPro: {TALK}\n\nCON: {TALK}")
    assert sides(read) == "anan"
    assert read.guesses[0].startswith("Line 5 ")


@pytest.mark.parametrize("inside", ["Con begins:", "Con's argument:", "The Con side:"])
def test_a_side_with_other_words_is_no_label_where_the_labels_are_bare(inside):
    read = read_transcript(f"Pro:\nOne.\n\nCon:\nTwo.\n\nPro:\nThree.\n{inside}\nFour.\n\nCon:\nFive.")
    assert (sides(read), read.round.speeches[-1].text, read.guesses) == ("anan", "Five.", ())


def test_a_side_that_is_labelled_twice_running_is_a_guess():
    read = read_transcript("Pro:\nOne.\n\nCon:\nTwo.\n\nPro:\nThree.\nCon:\nFour.\n\nCon:\nFive.")
    assert "already speaking" in read.guesses[0]


def test_a_speech_may_begin_with_a_sum():
    assert read_transcript("PRO: Yes.\nCON: 1/3 + 2/3 = 1\nSo no.").round.speeches[1].text.startswith("1/3")


def test_the_teams_above_a_round_are_no_speeches():
    read = read_transcript(f"AFF: Northside\nNEG: Lakeview\n\n1AC\n{TALK}")
    assert [speech.slot for speech in read.round.speeches] == ["1AC"]


def test_a_speech_that_is_only_predicted_is_not_given():
    read = read_transcript(f"1AC\n{TALK}\n\n1NC\n{TALK}\n2AC: they will say that it is cheap.")
    assert (sides(read), len(read.guesses)) == ("an", 1)


def test_two_speakers_are_found_among_other_words_with_colons():
    turns = [f"{name}:\n{TALK}\nPremise: it is so.\nCon: a quote." for name in ("Ada", "Bo") * 2]
    assert sides(read_transcript("\n\n".join(turns))) == "anan"


@pytest.mark.parametrize(
    ("top", "resolution"),
    [
        ("Resolved: The town should build a bridge\n", "Resolved: The town should build a bridge"),
        ("Motion: Is Mr. Ames right? He says so.\n", "Is Mr. Ames right? He says so."),
        ("Topic: Tolls\nJudge: Cy\n", "Tolls"),
        ("**Resolution**\n\nTolls do harm\n\n", "Tolls do harm"),
        (
            "Resolved: The town should build a\nBridge of stone\n",
            "Resolved: The town should build a Bridge of stone",
        ),
        ("This House would build a bridge\n", "This House would build a bridge"),
        ("Resolution\ntolls do harm\n", "tolls do harm"),
        ("Round 3 transcript\n", ""),
    ],
)
@pytest.mark.parametrize("labels", [("PRO:", "CON:"), ("1AC", "1NC")])
def test_the_resolution_needs_no_full_stop_and_is_no_part_of_a_speech(top, resolution, labels):
    round = read_transcript(f"{top}{labels[0]}\nBuild it.\n\n{labels[1]}\nDo not.").round
    assert (round.resolution, round.speeches[0].text) == (resolution, "Build it.")


def test_the_resolution_is_not_run_into_an_unlabelled_first_speech():
    round = read_transcript(f"Resolved: The town should build a bridge\nWe affirm. {TALK}\n\n1NC\nNo.").round
    assert round.resolution == "Resolved: The town should build a bridge"
    assert round.speeches[0].text.startswith("We affirm.")


@pytest.mark.parametrize(
    ("name", "paragraphs"),
    [
        ("round 2", ["We negate the resolution.", TALK * 4, (2, "1NC --- Cost"), CARD]),
        ("Oakby-Con-Round-2", [TALK * 4, (2, "1NC --- Cost"), CARD]),
        ("round 2", [(1, "1NC"), CARD, (3, "1AC---Jobs"), CARD, (1, "2NC"), (3, "2AC 4"), CARD]),
        ("Oakby-Con-Round-2", [(2, "Con"), CARD, (2, "Pro"), CARD]),
        ("case", [f"We negate. {TALK}", f"{TALK} Thank you.", TALK, TALK]),
        ("Oakby-Neg", [TALK, TALK, TALK]),
    ],
)
def test_a_teams_own_document_is_one_sides(tmp_path, name, paragraphs):
    assert set(sides(read_transcript(word_file(tmp_path / f"{name}.docx", *paragraphs)))) == {"n"}


def test_a_document_with_both_sides_speeches_keeps_both(tmp_path):
    path = word_file(tmp_path / "Neg round 2.docx", (1, "1AC"), CARD, (1, "1NC"), CARD)
    assert sides(read_transcript(path)) == "an"
