import pytest

from debater.core.errors import InputError
from debater.core.events import Seat
from debater.journal import Playbook
from debater.models import Calls, parse_model
from debater.models.effort import EFFORT_FILE, Efforts
from tests.models.asking import HOSTED, NAMES, ask

LEVELS = ["low", "medium", "high"]
ROLES = "strategist researcher reviewer writer coach solo questioner witness reader judge cutter counter/vote"


def effort_in(request):
    body = request.body
    thinking = body.get("generationConfig", {}).get("thinkingConfig", {})
    level = thinking.get("thinkingLevel") or thinking.get("thinking_level", "")
    return (body.get("output_config") or body.get("reasoning") or {}).get("effort", level.lower())


@pytest.mark.parametrize("name", NAMES.values())
def test_each_role_is_sent_its_effort_beside_its_schema(mock, name):
    for role in ("reviewer", "strategist", "judge"):
        ask(name, seat=Seat(side=None, role=role))
    assert [effort_in(request) for request in mock.requests] == LEVELS
    assert all(request.schema for request in mock.requests)


@pytest.mark.parametrize("role", ROLES.split())
def test_the_option_lowers_or_raises_every_role(role):
    low, usual, high = (
        LEVELS.index(Efforts(setting, Playbook()).of(parse_model(HOSTED), role)) for setting in LEVELS
    )
    assert low <= usual <= high and low < high


@pytest.mark.parametrize(
    ("name", "takes"),
    [
        ("anthropic:claude-opus-4-5-20251101", True),
        ("anthropic:claude-haiku-5-5", True),
        ("anthropic:claude-haiku-4-5", False),
        ("anthropic:claude-sonnet-4-5-20250929", False),
        ("anthropic:claude-opus-4-20250514", False),
        ("anthropic:claude-3-7-sonnet-20250219", False),
        ("openai:o4-mini", True),
        ("openai:gpt-4.1-mini", False),
        ("openai:gpt-35-turbo", False),
        ("openai:gpt-5.3-chat-latest", False),
        ("openai:gpt-5.2-pro", False),
        ("google:gemini-4-argon", True),
        ("google:gemini-2.5-flash", False),
        ("compat:gpt-6-sol@http://localhost:1/v1", False),
    ],
)
def test_effort_goes_only_to_models_that_take_it(name, takes):
    assert bool(Efforts("high", Playbook()).of(parse_model(name), "writer")) == takes


def test_a_playbook_sets_its_own_efforts(mock, tmp_path):
    (tmp_path / "workflows").mkdir()
    ours = Playbook().text(EFFORT_FILE)
    (tmp_path / EFFORT_FILE).write_text(ours.replace('writer = "medium"', 'writer = "high"'))
    ask(HOSTED, Calls(playbook=Playbook(tmp_path)))
    assert effort_in(mock.requests[0]) == "high"
    (tmp_path / EFFORT_FILE).write_text(ours.replace('writer = "medium"', 'writer = "lots"'))
    with pytest.raises(InputError, match=r"effort\.toml"):
        Calls(playbook=Playbook(tmp_path))


def test_an_unknown_effort_is_refused():
    with pytest.raises(InputError, match="low, medium or high"):
        Calls(effort="max")
