import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import debater.models
from debater.core.errors import InputError
from debater.library import Library, wording
from debater.models import Calls
from debater.models.local.readers import Inference
from tests.library.shelf import card, filler

CLAIM, DENIAL = "Ferries cause erosion", "Ferries do not cause erosion"
FOR = [
    card("Wakes from ferries strip the banks, and erosion follows.", "Ferries cause erosion", side="neg"),
    card("Erosion doubled once the ferries came to the sound.", "Ferries drive erosion", side="neg"),
    card("A survey ties erosion on six shores to the ferries.", "Look at the survey", side="neg"),
]
AGAINST = [
    card(
        "Slow ferries leave small wakes, so erosion stays level.",
        "Speed limits",
        side="aff",
        headings=("2AC", "AT: Erosion"),
    ),
    card("Storms explain the erosion that is blamed on ferries.", "Ferries don’t cause erosion", side="aff"),
    card("Where ferries run, dredged sand outpaces the erosion.", "Look at the sand", side="aff"),
]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("answers") / "cards.duckdb")
    elsewhere = card("Goats never graze here, and the hills show no erosion.", "Goats do not cause erosion")
    library.add_cards([*FOR, *AGAINST, *filler(40), elsewhere], "a")
    return library


def tags(found):
    return {getattr(each, "card", each).tag for each in found}


@pytest.mark.parametrize(
    ("claim", "supports", "expected"),
    [(CLAIM, False, AGAINST), (CLAIM, True, FOR), (DENIAL, False, FOR), (DENIAL, True, AGAINST)],
)
def test_a_claim_and_its_denial_swap_answers_and_support_with_no_model(shelf, claim, supports, expected):
    assert tags(shelf.answers(claim, 3, supports=supports)) == tags(expected)


def test_only_a_teams_own_heading_is_not_called_a_guess(shelf):
    why = {each.card.tag: each.why for each in shelf.answers(CLAIM, 3)}
    assert why.pop("Speed limits") == 'A team filed it under "AT: Erosion".'
    assert all(each.startswith("A guess") for each in why.values())
    assert "the aff cut it" in why["Look at the sand"]


def test_a_card_is_answered_and_never_supports_itself(shelf):
    assert tags(shelf.answers(FOR[0], 3)) == tags(AGAINST)
    assert tags(shelf.answers(FOR[0], 3, supports=True)) == tags(FOR[1:])
    assert tags(shelf.answers(FOR[0].but(tag="Indeed."), 2)) < tags(AGAINST)


def test_nothing_is_offered_where_nothing_answers(shelf, library):
    assert shelf.answers(CLAIM, side="neg", source="a", until=2019) == []
    assert not tags(shelf.answers(CLAIM, side="neg")) & tags(FOR + AGAINST)
    assert shelf.answers("Comets are cold") == shelf.answers("it didn't") == library.answers(CLAIM) == []
    with pytest.raises(InputError, match="up to 100"):
        shelf.answers(CLAIM, 101)


def test_the_entailment_model_decides_where_tags_and_sides_are_silent(library, monkeypatch):
    class Reader:
        def score(self, pairs):
            agree = (("harmless" in premise) == (said == DENIAL) for premise, said in pairs)
            return [Inference(0.9, 0.09, 0.01) if each else Inference(0.01, 0.09, 0.9) for each in agree]

    bodies = ["As to erosion, ferries are harmless.", "As to erosion, ferries are to blame."]
    library.add_cards([*(card(body, "A study") for body in bodies), *filler(20)], "a")
    assert library.answers(CLAIM) == []
    monkeypatch.setattr(debater.models, "load_entailment", Reader)
    (answer,) = library.answers(CLAIM)
    assert answer.card.text == bodies[0] and "a small model" in answer.why
    assert [each.card.text for each in library.answers(CLAIM, supports=True)] == [bodies[1]]


@given(st.one_of(st.text(), st.text("ferisno -.,'’\ud800"), st.just("ferries and not " * 5000)))
def test_any_claim_is_safe(shelf, text):
    assert len(shelf.answers(f"?{text}", 2)) <= 2


def test_an_empty_claim_is_refused(shelf):
    with pytest.raises(InputError, match="nothing to answer"):
        shelf.answers(" ")


@pytest.mark.parametrize(
    ("heading", "argument"),
    [
        ("2NC---AT: Tolls", "toll"),
        ("a/2 tolls", "toll"),
        ("A2 Tolls – 1AR", "toll"),
        ("AT 2AC 3 – Tolls", "toll"),
        ("Answers to tolls", "toll"),
        ("1NC – Econ Defense", "economi"),
        ("Tolls D", "toll"),
        ("Tolls at sea", None),
        ("AT: Link", None),
        ("Missile Defense", None),
        ("Vitamin D", None),
    ],
)
def test_a_heading_names_the_argument_that_it_answers(heading, argument):
    found = wording.answered(["Case", heading])
    assert (found and wording.subjects(found.argument)) == (argument and {argument})


@pytest.mark.parametrize(
    ("claim", "denial"),
    [
        ("Tolls won't pay for piers", "Tolls will pay for piers"),
        ("Tolls are fair", "Tolls are not fair"),
        ("Economic decline causes war", "Economic decline does not cause war"),
        ("Harbours need dredging", "Harbours do not need dredging"),
        ("Growth relies on trade", "Growth does not rely on trade"),
        ("Tolls good", "It is not true that Tolls good"),
    ],
)
def test_a_denial_negates_the_main_verb(claim, denial):
    assert wording.denial(claim) == denial


def test_the_command_takes_a_claim_or_an_id(cli, shelf):
    def run(*words):
        return cli("evidence", "answers", *words, "--library", shelf.path)

    for target in (CLAIM, FOR[0].id):
        found = json.loads(run(target, "--top", 3, "--json").out)
        assert {each["tag"] for each in found} == tags(AGAINST)
        assert all(each["why"] and each["doubt"] == "" for each in found)
    listing = run(CLAIM, "--supports").out
    assert "Ferries drive erosion" in listing and "Why: A guess" in listing
    assert "seems to answer" in run("Comets are cold").err
    assert run("0" * 16).code == 1


def test_a_cards_heading_leads_to_the_block_that_answers_it(shelf):
    theirs = card(
        "Banks slump as boats pass.", "Boat wakes strip banks", side="neg", headings=("1NC---Erosion",)
    )
    assert shelf.answers(theirs, 1)[0].card.tag == "Speed limits"


def test_a_capable_model_words_the_searches_and_can_only_choose_among_what_is_found(shelf):
    shown = []

    async def answerer(model, prompt, schema, seat):
        if "searches" in schema.model_fields:
            return json.dumps({"searches": ["goats graze"]})
        order = sorted(
            (prompt.user.index(each.read), each.tag) for each in shelf.cards() if each.read in prompt.user
        )
        shown.extend(tag for _, tag in order[1:])
        goats = shown.index("Goats do not cause erosion") + 1
        return json.dumps({"cards": [{"card": n, "why": "It is the goats."} for n in (0, goats, goats, 99)]})

    (found,) = shelf.answers(FOR[0], model="openai:large", calls=Calls(answerer=answerer))
    assert (found.card.tag, found.why) == (
        "Goats do not cause erosion",
        "A model's reading: It is the goats.",
    )
    assert FOR[0].tag not in shown
