"""What a speech leaves unanswered, by the flow's arrows."""

from debater.core.unanswered import unanswered_by
from tests.rounds import empty_round, speech, then

CASE = then(
    empty_round(),
    {"position": "Case", "act": "claim", "part": "plan"},
    {"position": "Case"},
    opens={"Case": "advantage"},
)
ATTACKED = then(
    CASE,
    {"position": "DA"},
    {"target": "1AC.2"},
    {"position": "DA"},
    {"position": "DA", "part": "weighing"},
    opens={"DA": "disadvantage"},
)


def left(round, *moves):
    return [move.id for move in unanswered_by(speech(round, *moves), round)]


def test_they_are_listed_by_sheet_without_the_plan_or_weighing():
    assert left(CASE, {"position": "Case"}) == ["1AC.2"]
    assert left(ATTACKED, {"position": "Case"}) == ["1NC.2", "1NC.1", "1NC.3"]


def test_a_group_and_a_concession_both_take_an_argument_up():
    assert left(ATTACKED, {"target": "1NC.1", "also": ["1NC.3"]}) == ["1NC.2"]
    assert left(ATTACKED, {"target": "1NC.2", "act": "concede"}) == ["1NC.1", "1NC.3"]


def test_what_a_partner_answered_in_the_block_is_not_left():
    answered = then(ATTACKED, {"target": "1NC.1"}, {"target": "1NC.2"})
    assert left(then(answered, {"target": "2AC.1"}), {"position": "DA"}) == ["2AC.2"]


def test_an_extension_needs_an_answer_again_and_what_was_not_extended_needs_none():
    answered = then(ATTACKED, {"target": "1NC.1"})
    block = then(then(answered, {"act": "extend", "target": "1NC.1"}), {"target": "2AC.1"})
    assert left(block, {"position": "Case"}) == ["2NC.1", "1NR.1"]
    assert left(block, {"target": "2NC.1"}) == ["1NR.1"]
