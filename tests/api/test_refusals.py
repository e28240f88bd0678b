"""A refusal costs what was refused and no more, and the user is told its category."""

import importlib
import pkgutil

import pytest
from pydantic import BaseModel

import debater
from debater import BlockWriter, Library, Refused, judge
from debater.arguments.counter import replies
from debater.bench.scripted import scripted_answer
from debater.core.counters import Parts
from debater.library.cutting import Article, cut, highlight
from debater.models import Calls
from debater.models.schemas import full_schema
from tests.judging.scripted import bridge_round
from tests.mock_providers import MockProviders, refusal

MODEL = "anthropic:claude-sonnet-5-5"
CLAIM = "Buses in villages will run empty."


@pytest.fixture
def refusing(monkeypatch):
    """Anthropic's mock, which refuses each request for which the given function is true."""
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        mock.use(monkeypatch)

        def refuse(when):
            mock.fault_for = lambda request: refusal("bio") if when(request) else None
            return mock

        yield refuse


def test_a_judge_that_refuses_a_card_decides_without_the_cards_words_and_says_so(refusing):
    mock = refusing(lambda request: "forty people drown" in request.user)
    [ballot] = judge(bridge_round(), MODEL).ballots
    assert ballot.winner and any('"bio"' in caveat for caveat in ballot.caveats)
    assert "The bridge saves forty lives." in mock.requests[-1].user


def test_a_judge_that_refuses_everything_abstains_and_the_panel_goes_on(refusing):
    refusing(lambda request: request.provider == "anthropic")
    refused, other = judge(bridge_round(), [MODEL, "openai:gpt-6.2-sol"]).ballots
    assert (refused.winner, refused.retry) == (None, False) and '"bio"' in refused.rfd
    assert other.winner


def test_a_counterargument_goes_on_without_cards_that_are_refused(refusing):
    library = Library.practice()
    refusing(lambda request: any(card.read[:40] in request.user for card in library.search(CLAIM, 3)))
    answer = BlockWriter(MODEL, library=library).counter("Fund rural buses.", Parts(claim=CLAIM))
    assert answer.argument and not answer.cards and '"bio"' in answer.warnings[0]


def test_a_counterargument_goes_on_without_votes_and_reviews_that_are_refused(refusing):
    refusing(lambda request: request.schema["properties"].keys() & {"verdict", "best"})
    answer = BlockWriter(MODEL).counter("Fund rural buses.")
    assert answer.argument and len(answer.drafts) == 1 and not answer.drafts[0].feedback
    assert sum('"bio"' in warning for warning in answer.warnings) == 3


def test_a_refused_highlighting_is_done_by_the_ranker_and_a_refused_cut_is_an_error(refusing):
    refusing(lambda _: True)
    told, card = [], Library.practice().search(CLAIM, 1)[0]
    assert highlight(card, MODEL, words=20, calls=Calls(notify=told.append)).read != card.read
    assert '"bio"' in told[0]
    with pytest.raises(Refused, match='"bio"'):
        cut(Article(paragraphs=[card.text]), CLAIM, MODEL)


def field_names(node):
    if isinstance(node, dict):
        yield from node.get("properties", ())
        node = list(node.values())
    for part in node if isinstance(node, list) else ():
        yield from field_names(part)


def test_no_reply_has_a_field_called_reasoning_or_thinking():
    """Replies are the plain models of each module. Stored and public types are Frozen, and are not sent."""
    from debater.arguments.counter.steps import Steps
    from debater.arguments.dialogue.arguer import _choice
    from debater.core.frozen import Frozen
    from debater.judging.paradigms import Preferences

    schemas = {_choice(3), Steps().vote_schema(3), Preferences}
    for package in ("arguments", "bench", "judging", "library", "models", "players", "reading"):
        for found in pkgutil.walk_packages([f"{debater.__path__[0]}/{package}"], f"debater.{package}."):
            if not found.name.startswith("debater.models.local"):
                kinds = vars(importlib.import_module(found.name)).values()
                schemas |= {
                    kind
                    for kind in kinds
                    if isinstance(kind, type(BaseModel))
                    and kind.__module__ == found.name
                    and not issubclass(kind, Frozen)
                }
    assert replies.Warrant in schemas and len(schemas) > 20
    named = {(kind.__name__, name) for kind in schemas for name in field_names(full_schema(kind))}
    assert not {each for each in named if "reasoning" in each[1] or "thinking" in each[1]}
