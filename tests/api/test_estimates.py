import json

import pytest

from debater import InputError, Team, Tournament, estimate_ballot, estimate_round
from debater.api.estimates import _sizes
from debater.journal import Playbook
from debater.models import parse_model
from debater.models.prices import Tokens, usage_of
from tests.mock_providers import MockProviders

SONNET, OPUS = "anthropic:claude-sonnet-5-5", "anthropic:claude-opus-5-5"


def estimated(**options):
    return estimate_round(**{"model": SONNET, "judges": SONNET} | options)


def test_the_sizes_are_those_of_the_format_that_they_name():
    rules, sizes = Playbook().format("hs-policy"), _sizes()
    assert sizes["round"] == {
        "speeches": len(rules.slots),
        "words": sum(slot.seconds for slot in rules.slots) / 60 * rules.wpm,
        "cards": sum(slot.cards for slot in rules.slots),
        "questioning": sum(slot.cx.seconds for slot in rules.slots if slot.cx),
    }
    assert sum(sizes["shares"].values()) == pytest.approx(1) == sum(sizes["roles"].values())


@pytest.mark.parametrize("player", ["team", "solo"])
def test_a_whole_round_costs_its_players_size_at_the_providers_price(player):
    size, team = _sizes()["players"][player], Team(player=player)
    found = estimated(aff=team, neg=team, judges="local")
    fresh, cached, output = (size[part] // 4 // size["calls"] for part in ("fresh", "cached", "output"))
    for dollars, thinking in zip(found.dollars, _sizes()["thinking"]["medium"], strict=True):
        call = usage_of(parse_model(SONNET), Tokens(fresh + cached, output + thinking, cached, fresh))
        assert dollars == pytest.approx(call.cost * size["calls"], rel=0.01)
    assert found.calls == size["calls"] + _sizes()["ballot"]["simple"]["calls"]


def test_less_work_for_the_agents_costs_less(tmp_path):
    (case := tmp_path / "case.txt").write_text("Buses are good for villages, and so we affirm.")
    whole = estimated()
    less = [{"format": "lincoln-douglas"}, {"humans": "2A"}, {"cases": {"1AC": case}}, {"wpm": 160}]
    for found in (estimated(**each) for each in (*less, {"case_only": True})):
        assert 0 < found.dollars[0] < whole.dollars[0] and found.minutes[1] < whole.minutes[1]
    more = [{"judges": [SONNET] * 3}, {"aff": Team(roles={"writer": OPUS})}, {"neg": Team(refine=True)}]
    assert all(estimated(**each).dollars[0] > whole.dollars[0] for each in more)
    assert estimated(at_once=1).minutes[0] > whole.minutes[0]


def test_more_effort_costs_more_and_takes_longer(cli, played):
    low, high = (estimated(effort=effort) for effort in ("low", "high"))
    assert low.dollars[1] < estimated().dollars[1] < high.dollars[1] and low.minutes < high.minutes
    ballot = cli("judge", played, "--judge", OPUS, "--effort", "high", "--estimate", "--json")
    assert json.loads(ballot.out)["dollars"][1] > estimate_ballot(played, OPUS).dollars[1]


def test_an_unknown_price_is_never_nothing():
    found = estimated(judges="openai:not-yet-priced")
    assert found.dollars is None and found.unpriced == ("openai:not-yet-priced",)
    assert "unknown" in found.summary and "$" not in found.summary and "$0.00" not in str(found)
    assert "$0.00" not in str(estimate_ballot("1AC\nYes.\n\n1NC\nNo.", "google:gemini-3.8-flash"))
    assert estimated(model="local", judges="local").summary.startswith("Free")


def test_an_estimate_over_the_cap_says_so():
    low, high = estimated().charged
    assert "is over the spending cap" in str(estimated(cap=low / 2))
    assert "may go over the spending cap" in str(estimated(cap=(low + high) / 2))
    assert estimated(cap=high).warnings == estimated(cap=None).warnings == ()


def test_an_estimate_calls_nothing_saves_nothing_and_needs_no_key(cli, played, fresh_home, tmp_path):
    (recording := tmp_path / "round.mp3").write_bytes(b"never opened")
    with MockProviders() as mock:
        seats = ["--estimate", "--json", "--judge", mock.compat(), "--judge", OPUS]
        results = [
            cli("round", "--model", SONNET, "--out", tmp_path / "out", *seats),
            cli("case", "--model", SONNET, *seats),
            cli("judge", played, "--out", tmp_path / "out.md", *seats),
            cli("judge", recording, *seats),
        ]
    round, case, ballot, heard = (json.loads(result.out) for result in results)
    assert round == estimate_round(model=SONNET, judges=[mock.compat(), OPUS]).to_json()
    assert round["calls"] > case["calls"] > ballot["calls"]
    assert heard["calls"] > ballot["calls"], "a recording has also to be split and flowed"
    assert not mock.requests and not list(fresh_home.iterdir()) and not list(tmp_path.glob("out*"))


def test_a_longer_transcript_costs_more_to_judge():
    short, long = (f"1AC\n{'Buses help. ' * count}\n\n1NC\nThey do not." for count in (5, 5000))
    assert estimate_ballot(long, OPUS).dollars[0] > estimate_ballot(short, OPUS).dollars[0]


def test_an_estimate_refuses_the_options_that_a_round_does_and_warns_of_no_cards():
    with pytest.raises(InputError, match="no seat"):
        estimated(humans="3AC")
    with pytest.raises(TypeError, match="modle"):
        estimated(modle=SONNET)
    assert "debater evidence add" in str(estimated(resolution="Resolved: Cats should vote."))


def test_a_tournaments_forecast_is_the_middle_of_its_rounds_estimates(tmp_path):
    entrants = {"first": {}, "second": {}}
    forecast = Tournament(
        {"model": SONNET, "judges": [SONNET], "entrants": entrants}, out=tmp_path / "t"
    ).estimate()
    assert forecast.cost == pytest.approx(forecast.rounds * sum(estimated().charged) / 2)
