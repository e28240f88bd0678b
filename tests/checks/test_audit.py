"""Each check, on a round with its fault planted and on the same round without it."""

from copy import deepcopy
from typing import get_args

import pytest

from debater.checks.audit import audit, report
from debater.checks.tags import doubts
from debater.core.marks import Check
from debater.core.speeches import CrossExamination, Exchange
from tests.rounds import card, empty_round, then

WARRANT = "Carry this across, because the engineers surveyed the river and nobody has refuted them."


def carded(seed, position, part, tag):
    return {"position": position, "part": part, "text": tag, "cards": (card(seed, tag),)}


def step(position, part, text):
    return {"position": position, "part": part, "text": text}


def extend(target, *also, text=WARRANT):
    return {"act": "extend", "target": target, "also": also, "text": text}


def answer(target, attack, text):
    return {"target": target, "attack": attack, "text": text}


CLEAN = {
    "1AC": [
        step("Case", "plan", "The town should build a toll bridge.") | {"act": "claim"},
        carded(1, "Case", "solvency", "Engineers say the span is easy to build"),
        carded(2, "Trade", "uniqueness", "Market stalls are closing"),
        carded(3, "Trade", "link", "A crossing brings shoppers to the square"),
        carded(4, "Trade", "impact", "Lost custom means poverty"),
    ],
    "1NC": [
        carded(5, "Ferry DA", "uniqueness", "The ferry makes a profit today"),
        carded(6, "Ferry DA", "link", "Road traffic takes its passengers"),
        carded(7, "Ferry DA", "impact", "Its closure strands the islanders"),
        step("T", "interpretation", "Build means pay for in full."),
        step("T", "violation", "Tolls make drivers pay."),
        step("T", "standards", "Private schemes are endless."),
        step("T", "voter", "Fairness decides rounds."),
    ],
    "2AC": [
        answer("1NC.2", "link turn", "More visitors fill the boats."),
        answer("1NC.3", "impact defence", "Islanders own dinghies."),
        answer("1NC.5", "we meet", "The town pays first."),
        extend("1AC.4"),
    ],
    "2NC": [
        extend(
            "1NC.2",
            "2AC.1",
            "2AC.2",
            text="Our author counted passengers on nine rivers, and every bridge emptied the boats.",
        )
    ],
    "1NR": [
        extend(
            "1NC.5",
            "2AC.3",
            text="Paying first and charging later leaves the drivers with the whole of the bill.",
        )
    ],
    "1AR": [extend("2AC.1", "2NC.1"), extend("2AC.2", "2NC.1"), extend("2AC.3", "1NR.1"), extend("1AC.4")],
    "2NR": [
        {"act": "retract", "target": "1NC.4", "text": "We let this go."},
        extend("2NC.1", "1AR.1", "1AR.2", text=f"{WARRANT} It outweighs trade."),
    ],
    "2AR": [extend("1AR.1", "2NR.2"), extend("1AR.4", text=f"{WARRANT} Even if boats suffer, shops win.")],
}
OPENS = {
    "1AC": {"Case": "case", "Trade": "advantage"},
    "1NC": {"Ferry DA": "disadvantage", "T": "topicality"},
}


def played(change=None, share=0.95, question="Who pays the toll?"):
    """The round, with each speech's allowance set so that it uses `share` of its time."""
    script = deepcopy(CLEAN)
    if change:
        change(script)
    round = empty_round()
    for slot, moves in script.items():
        round = then(round, *moves, opens=OPENS.get(slot), wpm=30)
    speeches = [speech.but(seconds_allowed=int(speech.seconds / share)) for speech in round.speeches]
    cx = CrossExamination(
        of="1AC", asker="2N", answerer="1A", exchanges=[Exchange(question=question, answer="Drivers.")]
    )
    return round.but(speeches=speeches, cross_examinations=[cx])


def adding(slot, move):
    return {"change": lambda script: script[slot].append(move)}


def replacing(slot, number, move):
    return {"change": lambda script: script[slot].__setitem__(number - 1, move)}


HEDGED = card(4).but(id="", text="Lost custom could mean poverty.", highlight=((0, 11), (18, 31)))
PLANTED = [
    ("overtime", "1AC", {"share": 1.1}),
    ("undertime", "1AC", {"share": 0.7}),
    (
        "repeated card",
        "1NC",
        replacing("1NC", 2, carded(3, "Ferry DA", "link", "A crossing brings shoppers to the square")),
    ),
    ("unanswered position", "1AR", replacing("1AR", 3, extend("1AC.3"))),
    (
        "dropped",
        "2NC",
        replacing(
            "2NC",
            1,
            extend(
                "1NC.2",
                "2AC.1",
                text="Our author counted passengers on nine rivers, and each time they left.",
            ),
        ),
    ),
    ("new argument", "2AR", adding("2AR", answer("1NC.1", "non-unique", "The boats lose money already."))),
    ("new argument", "2AR", adding("2AR", extend("1AC.2"))),
    (
        "double turn",
        "2AC",
        replacing("2AC", 2, answer("1NC.3", "impact turn", "Isolation does the island good.")),
    ),
    ("block overlap", "1NR", adding("1NR", extend("1NC.2", "2AC.1"))),
    ("no collapse", "2NR", replacing("2NR", 1, extend("1NR.1", "1AR.3"))),
    (
        "unkicked turn",
        "2NR",
        {
            "change": lambda script: script.update(
                {
                    "2NR": [
                        {"act": "retract", "target": "1NC.1", "text": "We let this go."},
                        extend("1NR.1", "1AR.3", text=f"{WARRANT} It comes first."),
                    ]
                }
            )
        },
    ),
    ("contradiction", "2NC", adding("2NC", answer("2AC.1", "", "The ferry does not make a profit today"))),
    ("contradiction", "1NC", adding("1NC", answer("1AC.1", "permutation", "Do both."))),
    (
        "doubtful tag",
        "1AC",
        replacing("1AC", 5, CLEAN["1AC"][4] | {"text": "Lost custom means poverty for 40,000"}),
    ),
    ("doubtful tag", "1AC", replacing("1AC", 5, CLEAN["1AC"][4] | {"text": "Lost custom is poverty " * 17})),
    ("skipped qualifier", "1AC", replacing("1AC", 5, CLEAN["1AC"][4] | {"cards": (HEDGED,)})),
    ("bare extension", "1AR", replacing("1AR", 4, extend("1AC.4", text="Extend it."))),
    ("no weighing", "2AR", replacing("2AR", 2, extend("1AR.4"))),
    ("broken shell", "1NC", replacing("1NC", 7, step("T", "standards", "Precision matters."))),
    (
        "misquotation",
        "2AC",
        replacing("2AC", 2, answer("1NC.3", "impact defence", 'They say "closure frees the islanders".')),
    ),
    ("long question", "1AC", {"question": "Is it so that " * 12}),
]


def test_the_clean_round_has_no_marks():
    assert audit(played()) == []


@pytest.mark.parametrize(("check", "slot", "plant"), PLANTED, ids=[each[0] for each in PLANTED])
def test_a_planted_fault_is_marked_on_its_speech(check, slot, plant):
    assert (check, slot) in {(mark.check, mark.slot) for mark in audit(played(**plant))}


def test_every_check_has_a_planted_fault():
    assert {check for check, *_ in PLANTED} == set(get_args(Check))


def test_conceding_defence_kicks_a_turned_position_properly():
    def kicked(script):
        script["2NR"] = [
            {"act": "retract", "target": "1NC.1", "text": "We let this go."},
            {"act": "concede", "target": "1AR.2", "text": "Nobody is stranded, so the turn has no impact."},
            extend("1NR.1", "1AR.3", text=f"{WARRANT} It comes first."),
        ]

    assert not [mark for mark in audit(played(kicked)) if mark.slot == "2NR"]


def test_the_report_counts_cards_and_coverage():
    figures = {speech.slot: speech for speech in report(played()).speeches}
    assert (figures["1AC"].cards, figures["1AC"].analytics, figures["1AC"].coverage) == (4, 1, None)
    assert figures["2AC"].coverage == 1
    assert figures["2NC"].coverage == pytest.approx(1 / 3, abs=0.001)


@pytest.mark.parametrize(
    ("tag", "doubt"),
    [
        ("The bridge saves 12 minutes", None),
        ("The bridge saves 1200 commuters time", None),
        ("The bridge saves 20 minutes", "do not have 20"),
        ("The bridge saves time in Brazil and elsewhere", "does not name Brazil"),
        ("Whales sing", "shares no word"),
        ("The bridge saves time " * 10, "40 words"),
    ],
)
def test_a_tag_is_held_to_the_words_read(tag, doubt):
    found = doubts(tag, card(1, read="The bridge saves twelve minutes for 1,200 commuters."))
    assert doubt in found[0] if doubt else found == []
