import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater import Side
from debater.core.rules import broken_rules
from debater.core.strategy import is_new
from tests.rounds import card, empty_round, speech, then


def ids(moves):
    return [move.id for move in moves]


@pytest.fixture
def after_2ac():
    round = then(empty_round(), {"position": "Trade", "cards": (card(1),)}, opens={"Trade": "advantage"})
    round = then(round, {"position": "DA"}, {"position": "DA"}, opens={"DA": "disadvantage"})
    return then(round, {"target": "1NC.1"}, {"target": "1NC.1"}, {"act": "extend", "target": "1AC.1"})


def test_an_unanswered_argument_is_dropped_once_the_chance_has_passed(after_2ac):
    assert ids(after_2ac.before("2AC").flow.dropped(Side.AFF)) == []
    assert ids(after_2ac.flow.dropped(Side.AFF)) == ["1NC.2"]


def test_the_block_is_one_chance_to_answer(after_2ac):
    round = then(after_2ac, {"act": "extend", "target": "1NC.2"})
    assert ids(round.flow.dropped(Side.NEG)) == ["1AC.1"]
    round = then(round, {"target": "2AC.1"})
    assert ids(round.flow.dropped(Side.NEG)) == ["1AC.1", "2AC.2"]


def test_an_argument_that_is_not_extended_is_gone(after_2ac):
    round = then(then(after_2ac, {"act": "extend", "target": "1NC.2"}), {"target": "2AC.1"})
    assert ids(round.flow.alive(Side.NEG)) == ["2NC.1", "1NR.1"]


def test_one_extension_can_keep_several_arguments_up(after_2ac):
    extension = {"act": "extend", "target": "1NC.2", "keeps": ("1NC.1",)}
    round = then(then(after_2ac, extension), {"target": "2AC.1"})
    assert ids(round.flow.alive(Side.NEG)) == ["1NC.1", "2NC.1", "1NR.1"]
    assert broken_rules(after_2ac, speech(after_2ac, extension | {"keeps": ("2AC.1",)}))


def test_conceding_one_premise_does_not_concede_the_argument(after_2ac):
    concession = {"act": "concede", "target": "2AC.1"}
    assert "2AC.1" in ids(then(after_2ac, concession | {"premise": "one"}).flow.relevant(Side.NEG))
    flow = then(after_2ac, concession).flow
    assert "2AC.1" not in ids(flow.relevant(Side.NEG))
    assert "2AC.1" in ids(flow.commitments(Side.NEG))


def test_retracting_its_first_move_kicks_a_position(after_2ac):
    flow = then(after_2ac, {"act": "retract", "target": "1NC.1"}).flow
    assert flow.is_kicked("DA")
    assert "1NC.1" not in ids(flow.commitments(Side.NEG))


def test_answering_what_was_just_said_is_not_new(after_2ac):
    reply, late = speech(after_2ac, {"target": "2AC.1"}, {"target": "1AC.1"}).moves
    assert not is_new(after_2ac.flow, Side.NEG, reply)
    assert is_new(after_2ac.flow, Side.NEG, late)


@given(st.randoms(use_true_random=False))
def test_a_move_is_in_exactly_when_every_answer_to_it_is_out(rng):
    round = then(empty_round(), *[{"position": "P"}] * 3, opens={"P": "advantage"})
    while round.next_slot:
        theirs = ids(round.flow.moves_by(round.next_slot.side.opponent))
        round = then(round, *({"target": rng.choice(theirs)} for _ in range(rng.randint(1, 4))))
    moves = round.flow.moves.values()

    def stands(move):
        return not any(stands(other) for other in moves if other.target == move.id)

    assert [round.flow.is_in(move) for move in moves] == [stands(move) for move in moves]


@pytest.mark.parametrize(
    ("move", "fields", "cause"),
    [
        ({"target": "2AC.1"}, {"slot": "1AR"}, "next speech is"),
        ({"target": "2AC.1"}, {"side": "aff"}, "next speech is"),
        ({"target": "1NC.1"}, {}, "cannot answer"),
        ({"act": "extend", "target": "2AC.1"}, {}, "cannot extend"),
        ({"target": "2AR.9", "position": "DA"}, {}, "not an argument on the flow"),
        ({"position": "Nowhere"}, {}, "no position"),
        ({"target": "2AC.1", "text": "word " * 1841}, {"by": "model"}, "480 seconds"),
        (
            {"target": "2AC.1", "cards": (card(1, "Another tag", read=card(1).read),)},
            {"by": "model"},
            "read already",
        ),
    ],
)
def test_a_speech_that_breaks_a_rule_is_told_which(after_2ac, move, fields, cause):
    assert cause in broken_rules(after_2ac, speech(after_2ac, move, **fields))[0]


def test_a_persons_overtime_or_repeated_card_breaks_no_rule(after_2ac):
    long = {"target": "2AC.1", "text": "word " * 3000, "cards": (card(1),)}
    assert broken_rules(after_2ac, speech(after_2ac, long)) == []


@pytest.fixture
def carrying():
    """The 2NC extends two of the 1NC's arguments in one line, and the 1AR answers that line."""
    round = then(empty_round(), {"position": "Trade"}, opens={"Trade": "advantage"})
    round = then(round, *[{"position": "DA"}] * 3, opens={"DA": "disadvantage"})
    round = then(round, {"act": "extend", "target": "1AC.1"})
    round = then(round, {"act": "extend", "target": "1NC.1", "keeps": ["1NC.2"]})
    return then(then(round), {"target": "2NC.1"})


def test_an_answer_to_an_extension_answers_all_that_it_carries(carrying):
    flow = carrying.flow
    assert [ids(flow.answers_to(flow.moves[id])) for id in ("1NC.1", "1NC.2", "1NC.3")] == [
        ["1AR.1"],
        ["1AR.1"],
        [],
    ]


def test_extending_an_extension_keeps_up_all_that_it_carries(carrying):
    flow = then(carrying, {"act": "extend", "target": "2NC.1"}).flow
    assert [flow.is_alive(flow.moves[id]) for id in ("1NC.1", "1NC.2", "1NC.3")] == [True, True, False]


def test_extending_one_argument_by_its_first_line_lets_its_company_go(carrying):
    flow = then(carrying, {"act": "extend", "target": "1NC.1"}).flow
    assert [flow.is_alive(flow.moves[id]) for id in ("1NC.1", "1NC.2")] == [True, False]
