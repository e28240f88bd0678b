import asyncio
import re

import pytest

from debater.core.sides import Side
from debater.journal import Playbook
from debater.judging import feedback
from debater.judging.reasoned.checking import Checker
from debater.models import Calls, parse_model
from debater.reading.transcripts import from_turns
from tests.judging.scripted import SMALL, Script, ballot_from, bridge_round
from tests.rounds import empty_round, then


def moved_by(*words):
    """A model that would always answer A, but is a little less sure when B has one of these words."""

    def answer(prompt, schema):
        second = re.search(r"^B: .*", prompt.user, re.M)[0]
        return {"odds_of_a": 0.8 if any(word in second for word in words) else 0.9}

    return Script(answer)


@pytest.mark.parametrize(
    ("words", "winner", "deciding"),
    [(("lives", "penny"), Side.AFF, "2AR.2"), (("winter", "trader"), Side.NEG, "2NR.1")],
)
def test_a_model_that_always_says_a_can_vote_either_way(words, winner, deciding):
    ballot = ballot_from(moved_by(*words), model=SMALL)
    assert ballot.winner is winner
    assert deciding in ballot.deciding
    assert "Do not rely on this ballot" in ballot.caveats[0]
    assert {each.speaker[1] for each in ballot.points if each.rank <= 2} == {winner[0].upper()}


def test_a_model_with_no_preference_abstains():
    assert ballot_from(moved_by(), model=SMALL).winner is None


def test_a_small_model_sees_no_side_and_no_kicked_position():
    script = moved_by("lives")
    ballot = ballot_from(script, model=SMALL)
    assert {finding.issue for finding in ballot.findings} == {"Lives", "Toll DA"}
    assert not any(re.search(r"aff|neg|2[AN]R|causeway", prompt.user) for prompt in script.prompts)


def test_a_small_ballots_quotations_are_exact():
    round = bridge_round(last='They call it "a small toll" and it saves lives, ' + "really " * 60)
    ballot, check = ballot_from(moved_by("lives"), round, SMALL), Checker(round)
    assert "saves lives" in ballot.rfd
    for text in (ballot.rfd, ballot.loser_needed, *(each.fix for each in ballot.points)):
        assert check.prose(text) == text


def dropped_topicality():
    round = then(
        empty_round(), {"position": "Lives", "text": "It saves lives."}, opens={"Lives": "advantage"}
    )
    round = then(round, {"position": "T", "text": "A causeway is no bridge."}, opens={"T": "topicality"})
    while slot := round.next_slot:
        round = then(round, {"act": "extend", "target": "1AC.1" if slot.side is Side.AFF else "1NC.1"})
    return round


@pytest.mark.parametrize(("paradigm", "winner"), [("tabula-rasa", Side.NEG), ("lay", Side.AFF)])
def test_a_dropped_shell_wins_only_with_a_flow_judge(paradigm, winner):
    assert ballot_from(moved_by(), dropped_topicality(), SMALL, paradigm=paradigm).winner is winner


def test_a_small_model_says_that_it_did_not_read_a_pasted_paradigm():
    ballot = ballot_from(moved_by("lives"), model=SMALL, paradigm="I never vote for bridges.")
    assert any("cannot read a pasted paradigm" in caveat for caveat in ballot.caveats)


def test_a_transcript_of_any_length_takes_a_few_short_calls():
    turns = [(side, "\n\n".join([f"The {side} point about winter tolls."] * 100)) for side in ("pro", "con")]
    script = moved_by("pro")
    assert ballot_from(script, from_turns("Bridges are good.", turns), SMALL).winner is Side.AFF
    assert len(script.prompts) <= 8


def test_small_feedback_names_what_was_dropped():
    calls = Calls(answerer=moved_by())
    said = asyncio.run(feedback(dropped_topicality(), "2AC", SMALL, calls, Playbook()))
    assert said.dropped == ("1NC.1",)
    assert "never answers T" in said.fix


@pytest.mark.parametrize(
    ("model", "is_told"), [("compat:tiny-1b@http://localhost/v1", True), ("local", False)]
)
def test_only_a_model_that_must_write_its_odds_is_told_the_field(model, is_told):
    told = set()

    def answer(prompt, schema):
        told.update(name in prompt.user for name in schema.model_fields)
        return {"odds_of_a": 0.5}

    ballot_from(Script(answer), model=parse_model(model))
    assert told == {is_told}
