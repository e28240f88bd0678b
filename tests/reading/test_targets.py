"""What code alone makes of a person's signposting: where moves begin, and what they point at."""

import pytest

from debater.core.drafts import DraftPiece, SpeechDraft
from debater.core.rules import broken_rules
from debater.journal import Playbook
from debater.judging.overtime import overtime_in
from debater.reading.speeches import flow_by_signposts
from tests.rounds import card, empty_round

PLAYBOOK = Playbook()


def reading(seed, author, tag):
    return DraftPiece.reading(card(seed, tag, author=author), tag)


CASE = SpeechDraft.of(
    "Plan: The town should build a bridge.",
    "Advantage one: Ambulances.",
    reading(1, "Okafor", "Patients wait for the ferry."),
    reading(2, "Lindqvist and Baptiste", "Waiting kills."),
    reading(3, "Marsh", "Bridge crossings give crews the assured night access that they need."),
    "Advantage two: Tourism.",
    reading(4, "Delacroix", "Visitors stay away."),
    "Hotels will reopen.",
)
OFF = """On Ambulances. Helicopters have been bought.

Their crews lack night training, so faster roads and radios save nobody in winter storms.

Clinics handle strokes locally.

On Tourism. The beach is eroding.

Day trippers spend little."""


def after(*sources):
    round = empty_round()
    for source in (CASE, *sources):
        speech = flow_by_signposts(round, source, PLAYBOOK)
        assert broken_rules(round, speech) == []
        round = round.but(speeches=(*round.speeches, speech))
    return round


def reply(words):
    return after(OFF, words).speeches[-1]


def arrows(words):
    """Each move's act, and the opening words of what it points at."""
    flow = after(OFF, words).flow
    return [
        (move.act, *(flow.moves[id].text.removeprefix("On Ambulances. ").split()[0] for id in move.targets))
        for move in flow.speeches[-1].moves
    ]


def test_the_author_after_extend_decides_whoever_else_is_named():
    move = reply("On Ambulances, extend Okafor. Marsh's assured night access for crews is a bonus.").moves[0]
    assert (move.act, move.target, move.keeps) == ("extend", "1AC.2", ())


def test_one_co_author_names_a_card_and_a_list_keeps_up_each():
    move = reply("On Ambulances, extend Baptiste 24 and Okafor, and extend Marsh.").moves[0]
    assert (move.target, move.keeps) == ("1AC.3", ("1AC.2", "1AC.4"))


def test_a_longer_word_is_not_an_authors_name():
    assert reply("On Ambulances, extend that patients wait at Marshfield.").moves[0].target == "1AC.2"


def test_an_author_on_another_sheet_is_extended_there_unless_the_speaker_says_where():
    moves = reply("On Ambulances. Clinics shut at six. Extend Delacroix: crews agree.").moves
    assert [(move.position, move.target) for move in moves] == [("Ambulances", "1NC.3"), ("Tourism", "1AC.5")]
    move = reply("On Ambulances, extend Delacroix.").moves[0]
    assert (move.position, move.target) == ("Ambulances", "1AC.5")


def test_a_restatement_in_the_opponents_words_outweighs_the_words_of_the_reply():
    answer = "Pilots lack night training, and winter storms ground crews with radios."
    assert arrows(f"On Ambulances, they say helicopters have been bought. {answer}") == [
        ("argue", "Helicopters")
    ]


def test_each_claim_that_is_restated_is_answered():
    words = "On Ambulances, they say clinics handle strokes and helicopters were bought. Both shut at six."
    assert arrows(words) == [("argue", "Clinics", "Helicopters")]


def test_an_extension_after_a_restatement_is_one_move_that_answers_it():
    words = "On Ambulances. They say clinics handle strokes. Extend Okafor: helicopters come too late."
    assert arrows(words)[0][:3] == ("extend", "Patients", "Clinics")


def test_a_restatement_above_a_card_is_its_signpost():
    draft = SpeechDraft.of("They say clinics handle strokes.", reading(9, "Ito", "Nurses lack scanners."))
    assert [(move.signpost, move.target) for move in reply(draft).moves] == [
        ("They say clinics handle strokes.", "1NC.3")
    ]


@pytest.mark.parametrize(
    "lead", ["We concede that", "I'll concede", "We grant that", "We do not contest that"]
)
def test_a_concession_is_not_an_answer(lead):
    assert arrows(f"On Tourism. {lead} day trippers spend little.") == [("concede", "Day")]


def test_a_concession_of_a_restated_claim_gives_up_that_claim():
    assert arrows("On Tourism, they say day trippers spend little. We concede that.") == [("concede", "Day")]


def test_a_concession_that_ends_a_paragraph_is_its_own_move_and_the_rest_answers_something_else():
    words = "On Tourism, guests spend more than day trippers. We concede that day trippers spend little."
    assert arrows(words) == [("argue", "On"), ("concede", "Day")]


@pytest.mark.parametrize(
    "words",
    [
        "We concede that day trippers spend little, but they are many.",
        "We concede that day trippers spend little. But they are many.",
        "We concede nothing about day trippers.",
    ],
)
def test_a_grant_that_is_taken_back_is_an_answer(words):
    assert arrows(f"On Tourism. {words}") == [("argue", "Day")]


def test_a_concession_that_fits_no_argument_gives_none_away():
    assert arrows("On Tourism. We concede that pigeons are noisy.") == [("argue",)]


@pytest.mark.parametrize(
    "roadmap",
    [
        "The order is Tourism, then Ambulances.",
        "Okay, quick off-time roadmap: Tourism, then Ambulances. Is everyone ready?",
        "Two off, then case.",
        "I'll start on Tourism and then go to Ambulances.",
    ],
)
def test_a_roadmap_is_no_part_of_the_first_argument(roadmap):
    words = f"{roadmap}\n\nOn Tourism. Sand is being replaced on the beach."
    speech = reply(words)
    assert (speech.roadmap, speech.text) == (roadmap, words)
    assert [move.spoken for move in speech.moves] == ["On Tourism. Sand is being replaced on the beach."]


def test_a_speech_of_only_a_roadmap_keeps_it_on_the_flow():
    assert [move.spoken for move in reply("The order is Tourism.").moves] == ["The order is Tourism."]


def test_time_is_called_on_the_right_move_after_a_roadmap():
    speech = reply("The order is Tourism.\n\nOn Tourism. Sand is replaced.\n\nGuests stay all week long.")
    assert overtime_in(speech.but(wpm=60, seconds_allowed=11)).begins_in == "2AC.2"


def test_they_say_begins_a_move_only_after_a_whole_argument():
    first = "Helicopters are no answer. They say two have been bought, but fog grounds both."
    second = "They say clinics handle strokes. None has a scanner."
    assert [move.text for move in reply(f"{first} {second}").moves] == [first, second]


def test_a_restatement_stays_with_the_first_of_its_numbered_answers():
    first, second = "They say clinics handle strokes. First, none has a scanner.", "Second, they shut at six."
    assert [move.text for move in reply(f"{first} {second}").moves] == [first, second]
