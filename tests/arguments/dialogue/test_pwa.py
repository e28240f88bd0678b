import itertools
import random

import pytest

from debater.arguments.dialogue.grounded import grounded_extension
from debater.arguments.dialogue.logic import Language
from debater.arguments.dialogue.pwa import Believer, Knowledge, play_pwa
from debater.arguments.dialogue.reasoner import Reasoner
from debater.core.errors import InputError

PAUL = Believer(beliefs=["airbag", "airbag → safe"], assertion="careful", acceptance="cautious")
OLGA = Believer(beliefs=["newspaper", "newspaper → ¬safe"], assertion="thoughtful", acceptance="cautious")


def car(proponent=PAUL, **olga):
    return play_pwa("safe", Knowledge(proponent=proponent, opponent=OLGA.but(**olga)))


def lines(record):
    return [f"{move.id} {move.said}" for move in record.moves]


def test_the_car_dialogue_with_a_thoughtful_opponent_is_the_sources():
    record = car()
    assert lines(record) == [
        "P1 claim safe",
        "O1 why safe",
        "P2 claim {airbag; airbag -> safe}",
        "O2 concede airbag",
        "O3 why airbag -> safe",
        "P3 claim {airbag -> safe}",
    ]
    assert (record.winner, record.status["P1"]) == (None, "disputed")
    assert record.commitments["opponent"] == ("airbag",)


def test_the_car_dialogue_with_a_confident_opponent_is_the_sources():
    assert lines(car(assertion="confident")) == [
        "P1 claim safe",
        "O1 claim not safe",
        "P2 why not safe",
        "O2 claim {newspaper; newspaper -> not safe}",
        "P3 concede newspaper",
        "P4 why newspaper -> not safe",
        "O3 claim {newspaper -> not safe}",
    ]


def test_a_credulous_opponent_concedes_at_once():
    record = car(acceptance="credulous")
    assert lines(record) == ["P1 claim safe", "O1 concede safe"]
    assert (record.winner, record.status["P1"]) == ("proponent", "agreed")


def test_the_more_certain_beliefs_win():
    assert car(beliefs=dict.fromkeys(OLGA.beliefs, 2)).winner == "opponent"
    assert car(PAUL.but(beliefs=dict.fromkeys(PAUL.beliefs, 2))).winner == "proponent"


def test_a_claim_needs_an_argument():
    with pytest.raises(InputError, match='cannot claim "safe"'):
        car(PAUL.but(beliefs=["airbag"]))


def test_the_attitudes_differ_over_an_attacked_premise_and_a_reinstated_one():
    def stands(levels, attitude):
        language = Language(levels)
        return bool(Reasoner(levels, language).warrant(language.meaning("q"), attitude))

    attacked = {"p": 1, "p -> q": 1, "not p": 2}
    assert [stands(attacked, each) for each in ("confident", "careful", "thoughtful")] == [True, True, False]
    assert stands({"q": 1, "r": 2, "r -> not q": 2, "not r": 3}, "thoughtful")
    assert not stands({"q": 1, "r": 2, "r -> not q": 2, "not r": 3}, "careful")


@pytest.mark.parametrize(
    ("one", "another"),
    [
        ("a -> b -> c", "a and b -> c"),
        ("~a & b | c", "((not a) and b) or c"),
        ("a <-> b", "(a → b) ∧ (b → a)"),
        ("NOT (a or b)", "¬a and !b"),
    ],
)
def test_connectives_bind_as_in_logic(one, another):
    language = Language(["a b c"])
    assert 0 < language.meaning(one) == language.meaning(another) < language.true


@pytest.mark.parametrize("formula", ["a", "not a", "not a or b", "not (a or b)", "not (a) or (b)", "a -> b"])
def test_a_denial_means_the_opposite(formula):
    language = Language(["a b"])
    assert language.meaning(language.denial(formula)) == language.true ^ language.meaning(formula)


@pytest.mark.parametrize("formula", ["", "my car", "a ->", "(a", "a)", "a + b", "(" * 5000])
def test_a_bad_formula_is_an_input_error(formula):
    with pytest.raises(InputError):
        play_pwa(formula, Knowledge(proponent=PAUL, opponent=OLGA))


def random_beliefs(chance):
    def literal():
        return chance.choice(["", "not "]) + chance.choice("abcd")

    return {chance.choice([literal(), f"{literal()} -> {literal()}"]): chance.randint(1, 3) for _ in range(6)}


def test_arguments_are_the_smallest_consistent_sets_that_imply_the_conclusion():
    language = Language(["a b c d"])
    for seed in range(40):
        beliefs = random_beliefs(random.Random(seed))
        subsets = [each for size in range(7) for each in itertools.combinations(beliefs, size)]
        worlds = {
            each: language.meaning(" and ".join(f"({f})" for f in each) or "a or not a") for each in subsets
        }
        proofs = [set(each) for each in subsets if worlds[each] and not worlds[each] & ~language.meaning("a")]
        smallest = {frozenset(each) for each in proofs if not any(other < each for other in proofs)}
        found = Reasoner(beliefs, language).arguments(language.meaning("a"))
        assert {frozenset(each.support) for each in found} == smallest


def test_random_dialogues_end_and_never_repeat_a_move():
    winners = set()
    for seed in range(150):
        chance = random.Random(seed)
        agents = [
            Believer(
                beliefs=random_beliefs(chance) | extra,
                assertion="confident" if extra else chance.choice(["confident", "careful", "thoughtful"]),
                acceptance=chance.choice(["cautious", "skeptical"]),
            )
            for extra in ({"a": 2}, {})
        ]
        record = play_pwa("a", Knowledge(proponent=agents[0], opponent=agents[1]))
        made = [(move.by, move.act, move.statement, move.premises) for move in record.moves]
        assert len(made) == len(set(made))
        winners.add(record.winner)
    assert winners == {"proponent", "opponent", None}


def test_grounded_semantics_reinstates_and_stays_out_of_cycles():
    assert grounded_extension({"a": "b", "b": "c", "c": ""}) == {"a", "c"}
    assert grounded_extension({"a": "b", "b": "a", "c": "ab", "d": "c"}) == set()
