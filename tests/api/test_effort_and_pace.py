"""`effort` and `at_once` are a round's settings, whichever door it came through."""

import pytest

from debater import Debate, InputError, judge, read_round
from debater.bench.scripted import scripted_answer
from debater.web.site import Site
from tests.judging.scripted import bridge_round
from tests.mock_providers import MockProviders
from tests.web.served import serving, started

MODEL = "anthropic:claude-sonnet-5-5"


@pytest.fixture
def mock(monkeypatch):
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as providers:
        providers.use(monkeypatch)
        yield providers


def efforts(mock):
    return {request.body["output_config"]["effort"] for request in mock.requests}


@pytest.mark.slow
def test_a_round_keeps_its_effort_when_it_is_resumed_unless_another_is_given(mock):
    folder = Debate(model=MODEL, judges=MODEL, effort="low", at_once=3).folder
    Debate.resume(folder).step()
    assert efforts(mock) == {"low"}
    mock.requests.clear()
    Debate.resume(folder, effort="high").step()
    assert "high" in efforts(mock) and "low" not in efforts(mock)
    assert (read_round(folder).settings.effort, read_round(folder).settings.at_once) == ("high", 3)


def test_the_command_line_sets_effort_and_calls_at_once(mock, cli, tmp_path):
    assert cli("case", "--model", MODEL, "--effort", "low", "--out", tmp_path / "case").code == 0
    assert efforts(mock) == {"low"} and read_round(tmp_path / "case").settings.at_once is None
    assert cli("resume", tmp_path / "case", "--effort", "high", "--at-once", "2").code == 0
    settings = read_round(tmp_path / "case").settings
    assert (settings.effort, settings.at_once) == ("high", 2)


def test_the_page_sets_effort(mock):
    site = Site(model=MODEL)
    with serving(site) as client:
        assert 'name="effort"' in client.get("/").text and 'name="effort"' in client.get("/judge").text
        name = started(client, effort="high", humans=["aff"]).rpartition("/")[2]
    assert read_round(site.folder / name).settings.effort == "high"


@pytest.mark.parametrize(("options", "sent"), [({}, "high"), ({"effort": "low"}, "medium")])
def test_a_ballot_takes_an_effort(mock, options, sent):
    judge(bridge_round(), MODEL, **options)
    assert efforts(mock) == {sent}


@pytest.mark.parametrize("options", [{"effort": "max"}, {"at_once": 0}])
def test_a_setting_that_cannot_work_is_refused_and_not_kept(mock, options):
    folder = Debate(model=MODEL).folder
    for attempt in (lambda: Debate(model=MODEL, **options), lambda: Debate.resume(folder, **options)):
        with pytest.raises(InputError, match=next(iter(options))):
            attempt()
    assert (read_round(folder).settings.effort, read_round(folder).settings.at_once) == ("medium", None)


@pytest.mark.parametrize(("at_once", "most"), [(None, 1), (3, 3)])
@pytest.mark.slow
def test_a_resumed_round_sends_a_local_server_as_many_calls_as_it_was_told(mock, played, at_once, most):
    debate = Debate.resume(played, model=mock.compat(), judges=[mock.compat()] * 2, at_once=at_once)
    forked = debate.fork("2AR", humans="2AR")
    forked.give("Extend the case. It outweighs.")
    mock.delay = 0.3
    Debate.resume(forked.folder).run()
    assert mock.most_at_once == most
