"""Research from addresses: those that a user lists, and those that a provider's search finds."""

from types import SimpleNamespace

import pytest

from debater import InputError, Library, Research
from debater.prep.research import cutting, gaps, planning, reviewing
from tests.loopback import serving
from tests.mock_providers import MockProviders
from tests.prep.researching import FERRIES, RESOLUTION, TOLLS, Researcher, page, research

PAGES = {"/ferries": page(FERRIES), "/tolls": page(TOLLS, "Remarks by Per Lind", "Given May 2, 2023")}
SCHEMAS = (
    cutting.FirstReading,
    cutting.SecondReading,
    reviewing.CutReview,
    planning.TopicPlan,
    planning.Filings,
    gaps.FileAudit,
)


@pytest.fixture
def site(fresh_home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    asked = []

    def answer(request):
        asked.append(request.path)
        text = PAGES.get(request.path)
        return 200 if text else 404, {"Content-Type": "text/plain"}, (text or "").encode()

    with serving(answer) as address:
        yield SimpleNamespace(address=address, asked=asked)


def searching(site):
    researcher = Researcher()

    def answer(request):
        fields = (request.schema or {}).get("properties", {}).keys()
        named = [each for each in SCHEMAS if each.model_fields.keys() == fields]
        if not named:
            return 'The best source says "a bridge cures everything".'
        is_audit = "shell" in str(request.schema)
        return researcher.answer("FileAudit" if is_audit else named[0].__name__, request.user)

    mock = MockProviders(answer)
    mock.addresses = [f"{site.address}{path}" for path in ("/gone", *PAGES)]
    return mock


@pytest.mark.parametrize(
    "listed", ["{0}/ferries\r\n{0}/tolls\r\n", "# Bridges\n\n- [Ferries]({0}/ferries)\n- Tolls: {0}/tolls."]
)
def test_a_list_of_addresses_is_fetched_once(tmp_path, site, listed):
    (tmp_path / "links.txt").write_text(listed.format(site.address), encoding="utf-8-sig")
    for _ in range(2):
        topic = research(tmp_path, sources=tmp_path / "links.txt").run()
    assert site.asked == list(PAGES) and topic.count() == 5
    assert f"{site.address}/ferries" in topic.cards[0].cite


def test_a_list_that_only_lies_in_a_folder_leads_to_no_private_address(tmp_path, site):
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "links.txt").write_text(f"{site.address}/ferries")
    with pytest.raises(InputError, match="private address"):
        research(tmp_path, sources=tmp_path / "saved").run()
    assert site.asked == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", ["openai:gpt-6.2-sol", "anthropic:claude-sonnet-5-5", "google:gemini-4-argon"]
)
def test_only_fetched_pages_of_a_providers_search_become_cards(tmp_path, site, monkeypatch, model):
    monkeypatch.setattr("debater.library.cutting.fetching.is_public", lambda _: True)
    with searching(site) as mock:
        mock.use(monkeypatch)
        topic = Research(RESOLUTION, web=True, model=model, library=tmp_path / "cards.duckdb").run()
    assert {card.text for card in topic.cards} == {*FERRIES, *TOLLS[:2]}
    assert [name for name, _ in topic.skipped] == [f"{site.address}/gone"]
    assert site.asked == ["/gone", *PAGES]


def test_an_address_that_a_model_names_is_not_fetched_from_a_private_network(tmp_path, site, monkeypatch):
    library = Library(tmp_path / "cards.duckdb")
    with searching(site) as mock, pytest.raises(InputError, match="private address"):
        mock.use(monkeypatch)
        Research(RESOLUTION, web=True, model="openai:gpt-6.2-sol", library=library).run()
    assert site.asked == [] and len(library) == 0
