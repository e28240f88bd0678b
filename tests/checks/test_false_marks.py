"""What a coach would not mark is not marked, and the fault beside it still is."""

import re

import pytest

from debater.api.auditing import audit as audit_source
from debater.checks.audit import advice, audit, report
from debater.core.cards import Card
from debater.journal import Playbook
from debater.reading.transcripts import from_turns
from tests.checks.test_audit import PLANTED, answer, carded, extend, played, replacing
from tests.rounds import card, empty_round, then

BOOK = Playbook()


def checks(round, slot=None):
    return {mark.check for mark in audit(round, BOOK) if slot in {None, mark.slot}}


def spoken(round):
    """The round as if people had given it, and its flow were a guess."""
    return round.but(speeches=[speech.but(verbatim=speech.text) for speech in round.speeches])


def cut(marked):
    """A card whose words in brackets are not read."""
    text, spans = "", []
    for count, piece in enumerate(re.split(r"[\[\]]", marked)):
        spans += [(len(text), len(text) + len(piece))] * bool(piece and count % 2 == 0)
        text += piece
    return Card(tag="", cite="Testor 25 (invented)", author="Testor", year=2025, text=text, highlight=spans)


def tagged(tag, marked):
    move = {"position": "Trade", "text": tag, "cards": (cut(marked),)}
    return [mark for mark in audit(then(empty_round(), move, opens={"Trade": ""}), BOOK) if mark.moves]


@pytest.mark.parametrize(
    "tag",
    [
        "2AC 16 is wrong: the span holds",
        "Off 2AC 14 and 15 the span holds",
        "[4] Section 230 and article 51 cover the span",
        "Their Okonkwo 24 card misses that the span holds",
        "The 1970s prove that it holds",
        "No collapse",
        "It carries 40,000 cars",
        "It carries half, or 50%, of the traffic",
        "Prefer a study of 30 years",
        "It costs $2.5 million",
        "It saves 600 hours",
    ],
)
def test_a_fair_tag_is_not_doubted(tag):
    text = "From 1990 to 2021 it bore 39,400 cars, half of all, for 2,500,000 dollars[, saving 600 hours]."
    assert tagged(tag, text) == []


@pytest.mark.parametrize("figure", ["80%", "$9 billion", "90,000", "15 years", "300"])
def test_a_statistic_that_the_card_lacks_is_doubted(figure):
    (mark,) = tagged(f"The span saves {figure} in all", "The span saves 39,400 cars a detour.")
    assert mark.message.endswith(f"does not have {figure}.")


@pytest.mark.parametrize(
    ("tag", "marked", "left_out"),
    [
        ("Tolls pay", "Tolls will [not] pay for it.", 'highlighting of 1AC.1 leaves out "not"'),
        ("Tolls rise 13 times", "Tolls rise [3 to] 13 times.", 'highlighting of 1AC.1 leaves out "3 to"'),
        ("Tolls rise 60%", "Tolls rise by up to 60%.", 'tag of 1AC.1 leaves out "up to"'),
        ("Tolls ruin shops", "Tolls [may] ruin the shops.", 'highlighting of 1AC.1 leaves out "may"'),
        ("Tolls will ruin shops", "Tolls could ruin shops.", 'tag of 1AC.1 leaves out "could"'),
        ("Tolls risk ruining shops", "Tolls [may] ruin the shops.", None),
        ("Tolls are unpopular", "Tolls are hated and [could] delay lorries.", None),
        ("Tolls are slow but fair", "Tolls [may] be slow, but they are fair.", None),
        ("Tolls rise up to 13 times", "Tolls rise [3 to] 13 times.", None),
        ("Tolls reach 13 dollars", "Tolls go [from 3 to] 13 dollars.", None),
        ("Tolls fail", "Tolls do [not] pay and never will.", None),
        ("Tolls pay", "Tolls are [not only] fair, they pay.", None),
    ],
)
def test_a_qualifier_is_marked_only_where_losing_it_changes_the_claim(tag, marked, left_out):
    assert [left_out in mark.message for mark in tagged(tag, marked)] == [True] * bool(left_out)


def test_another_passage_of_an_article_is_no_repeat():
    first, second = "Engineers surveyed the river bed twice.", "Shopkeepers expect larger crowds each summer."
    cuts = (cut(f"{first} [{second}]"), cut(f"[{first}] {second}"), cut(f"{first} [{second}]"))
    round = then(empty_round(), *({"position": "A", "cards": (each,)} for each in cuts), opens={"A": ""})
    assert [mark.moves for mark in audit(round, BOOK) if mark.check == "repeated card"] == [("1AC.3",)]


def answering(words):
    """A round whose 2NC has no arrow to 2AC.2, and says these words."""

    def change(script):
        script["2AC"][1] |= {"cards": (card(9, "Islanders own dinghies.", author="Okonkwo"),)}
        script["2NC"][0] = extend(
            "1NC.2", "2AC.1", text=f"Our author counted passengers on nine rivers. {words}"
        )

    return played(change)


@pytest.mark.parametrize(
    "words",
    [
        "Okonkwo is out of date.",
        "2AC 2 is silly.",
        "2AC 1 through 3 are silly.",
        "Cross-apply our weather card.",
        "Few islanders own dinghies.",
    ],
)
def test_what_is_answered_in_words_is_not_dropped(words):
    assert "dropped" not in checks(answering(words), "2NC")


def test_a_group_with_no_arrows_covers_its_sheet():
    assert "dropped" in checks(spoken(answering("That is all.")), "2NC")
    assert "dropped" not in checks(spoken(answering("Group their defence.")), "2NC")


def test_a_writer_is_still_told_of_a_missing_arrow():
    round = answering("Okonkwo is out of date.").before("1NR")
    assert [mark.check for mark in advice(round, round.speeches[-1], BOOK.position_kinds())] == ["dropped"]


@pytest.mark.parametrize(
    ("kinds", "is_one_way"),
    [
        (("counterplan", "disadvantage", "disadvantage"), True),
        (("disadvantage", "disadvantage"), True),
        (("counterplan", "counterplan"), False),
        (("kritik", "disadvantage"), False),
        (("topicality", "disadvantage"), False),
    ],
)
def test_a_counterplan_with_its_net_benefits_is_a_collapse(kinds, is_one_way):
    opens = {f"Off {count}": kind for count, kind in enumerate(kinds)}
    round = then(empty_round(), {"position": "Case"}, opens={"Case": "case"})
    round = then(round, *({"position": name} for name in opens), opens=opens)
    for slot in ("2AC", "2NC", "1NR", "1AR", "2NR"):
        own = [extend(f"1NC.{count}") for count in range(1, len(kinds) + 1)]
        round = then(round, *(own if "N" in slot else [extend("1AC.1")]))
    assert ("no collapse" not in checks(round)) is is_one_way


def in_a_persons_words(check, plant):
    """The planted fault as a person would have to say it for a guessed flow to be believed."""

    def turns(script):
        script["2AC"][:2] = [
            answer("1NC.2", "link turn", "Link turn: more visitors fill the boats."),
            answer("1NC.3", "impact turn", "Impact turn: isolation does the island good."),
        ]

    def unkicked(script):
        script["2AC"][0] = answer("1NC.2", "link turn", "Link turn: more visitors fill the boats.")
        script["1AR"][0] = extend(
            "2AC.1", "2NC.1", text="More visitors fill the boats, and they stay all year."
        )
        script["2NR"] = [
            extend("1NR.1", "1AR.3", text="Drivers bear the bill, which comes first as a voter.")
        ]

    def ignored(script):
        script["1NC"][3] = carded(8, "T", "interpretation", "Build means pay for in full.")
        plant["change"](script)

    changes = {
        "unanswered position": {"change": ignored},
        "double turn": {"change": turns},
        "unkicked turn": {"change": unkicked},
        "new argument": replacing(
            "2AR", 1, answer("2NR.2", "", "Otters nest beneath wooden jetties in spring.")
        ),
        "block overlap": replacing("1NR", 1, extend("1NC.2", text=played().speeches[3].moves[0].text)),
    }
    if check == "dropped":
        return answering("That is all.")
    if check == "broken shell":
        round = played().before("1NC")
        return then(round, carded(8, "K", "link", "Bridges worship commerce"), opens={"K": "kritik"})
    return played(**changes.get(check, plant))


ONE_EACH = {check: plant for check, _, plant in reversed(PLANTED) if check != "misquotation"}


@pytest.mark.parametrize("check", sorted(ONE_EACH))
def test_a_fault_that_a_persons_words_show_is_marked(check):
    round = spoken(in_a_persons_words(check, ONE_EACH[check]))
    aff = round.settings.aff.but(model="local")
    assert check in checks(round.but(settings=round.settings.but(aff=aff)))


def test_wrong_arrows_alone_make_no_mark():
    round = played()
    astray = [
        speech.but(moves=[move.but(also=(), part="link" if move.part else "") for move in speech.moves])
        for speech in round.speeches
    ]
    assert checks(round.but(speeches=astray)) >= {"dropped", "broken shell"}
    assert checks(spoken(round.but(speeches=astray))) <= {"undertime"}


def test_one_sides_document_gets_no_mark_for_silence():
    round = spoken(played(**replacing("2NR", 2, extend("2NC.1", text="Extend it."))))
    own = [
        speech.but(moves=[move.but(also=()) for move in speech.moves], seconds_allowed=480)
        for speech in round.speeches
        if speech.side == "neg"
    ]
    found = report(round.but(speeches=own, cross_examinations=()))
    assert found.marks == ()
    assert any("1NC, 2NC, 1NR, 2NR" in note for note in found.unchecked)


@pytest.mark.parametrize(
    ("words", "marked"), [(400, {"undertime"}), (1300, set()), (2400, set()), (2800, {"overtime"})]
)
def test_a_transcript_is_timed_at_any_pace_that_people_speak(words, marked):
    said = "Bridges help the town. " * (words // 4)
    found = audit_source(f"1AC:\n{said}\n\n1NC:\n{'Ferries serve us well. ' * 400}")
    assert {mark.check for mark in found.marks if mark.slot == "1AC"} == marked


def test_a_written_debate_gets_no_mark_for_its_length_or_its_asides():
    turns = [
        ("pro", "A bridge shortens every trip to the market."),
        (
            "con",
            "A bridge shortens no trip worth making.\n\nThanks to the moderators, voters and my patient cat.",
        ),
        ("pro", "The market trip is worth making, and a bridge shortens it."),
        ("con", "The market is closing, so the trip is pointless."),
    ]
    assert audit_source(from_turns("We should build a bridge.", turns)).marks == ()
