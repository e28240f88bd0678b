"""A cell shows what its speaker argues, whatever they say on the way there."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.lead_ins import lead_in
from debater.core.moves import Move
from debater.core.shorthand import shorthand_of
from tests.rounds import card

SIGNPOSTS = ["", "On the DA, ", "On Tolls: ", "Now the counterplan. ", "Two, on the Budget DA, ", "Next, "]
LEAD_INS = [
    "they say the school closes. But ",
    "they say the school closes. ",
    "they say the school closes, but ",
    "they'll say the school closes -- ",
    "they say the school closes. Wrong. ",
    "they say the school closes. That's not true, ",
    "the 1NC argued that the school closes. Two answers. First, ",
    "my opponent claims the school closes, however, ",
    "they say tolls fall; drivers detour; and the school closes. ",
    "their best argument is that the school closes. ",
    "their Okafor card says the school closes. But ",
    "on their argument that the school closes, ",
    'on "the school closes", ',
    "AT: school closures. ",
    "yes, the budget is tight. But ",
    "granted, the budget is tight. ",
    "we agree that the budget is tight, so ",
    "we concede that the budget is tight, but ",
    "while it is true that the budget is tight, ",
    "suppose they are right about the budget. ",
    "even if they win the link, ",
]


def cell(text, **fields):
    return shorthand_of(Move(**{"id": "2AC.1", "act": "argue", "position": "Tolls", "text": text} | fields))


def said(*pieces):
    text = ""
    for piece in pieces:
        text += piece[:1].upper() + piece[1:] if text[-2:] in ("", ". ") else piece
    return text


@pytest.mark.parametrize("lead", LEAD_INS)
def test_a_cell_skips_signposts_restatements_grants_and_suppositions(lead):
    cells = {cell(said(post, lead, "county grants cover every teacher.")) for post in SIGNPOSTS}
    assert cells == {"County grants cover every teacher"}


@pytest.mark.parametrize(
    ("text", "brief"),
    [
        ("On a cold day, ferries cannot sail.", "On cold day, ferries cannot sail"),
        ("On their best case, schools close.", "On their best case, schools close"),
        ("Tolls? Nobody pays them.", "Tolls? Nobody pays them"),
        ("They say nothing about fog. It stands.", "They say nothing about fog"),
        (
            "They said in cross-ex that ferries fail. Hold them to it.",
            "They said in cross-ex that ferries fail",
        ),
        ("Their own card says tolls rise. That is our link.", "Their own card says tolls rise"),
        ("They say tolls fall, but only if fuel doubles.", "They say tolls fall, but only if fuel doubles"),
        ("Suppose ferries sink. Islands are cut off.", "Suppose ferries sink: Islands are cut off"),
    ],
)
def test_an_opening_that_is_part_of_the_point_stays(text, brief):
    assert cell(text) == brief


def test_a_label_is_followed_by_the_speakers_reason_and_not_the_opponents():
    assert cell("No link. They say tolls fall, but traffic is rising.") == "No link: traffic is rising"


def test_a_restatement_with_no_reply_is_shown_as_the_opponents():
    assert cell("On the DA, they say drivers detour.") == "They say drivers detour"
    assert cell("They say drivers detour. No.") == "They say drivers detour? No"


def test_a_tag_that_only_restates_is_flowed_by_its_card():
    assert (
        cell("They say ferries are safe.", cards=[card(1, read="Fog grounds ferries.")])
        == "Fog grounds ferries"
    )


def test_a_concession_shows_what_is_given_up():
    assert cell("We grant that tolls rise. That ends it.", act="concede") == "We grant that tolls rise"


def test_a_heading_that_names_a_sheet_restates_nothing():
    assert lead_in("AT: Budget DA").restated == lead_in("AT: Tolls", "Tolls").restated == ()
    assert lead_in("AT: Drivers detour", "Tolls").restated == ("Drivers detour",)


@given(st.lists(st.sampled_from(LEAD_INS + SIGNPOSTS), max_size=5))
def test_no_run_of_lead_ins_loses_the_point(leads):
    assert lead_in(said(*leads, "county grants cover every teacher.")).point.endswith("every teacher.")
