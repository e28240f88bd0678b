import json
import zipfile
from types import SimpleNamespace

import pytest

from debater.api.judge import judge
from debater.core.errors import InputError
from debater.core.events import SpeechGiven
from debater.core.sides import Side
from debater.journal import Journal
from tests.judging.scripted import Script, bridge_round, decision
from tests.mock_providers import MockProviders

TRANSCRIPT = """Resolved: The town should build a bridge.

PRO: The ferry sinks in winter, and a bridge would save forty lives a year.

CON: A bridge needs a toll, and the toll would ruin the market traders.
"""


def plain_script(**changes):
    """A judge that can only write ballots, so code's flow stands."""
    sound = {"deciding": ["Pro1.1"], "issues": [], "flow": []} | changes
    return Script(lambda _, schema: decision(schema, **sound) if "speakers" in schema.model_fields else {})


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "round.txt"
    path.write_text(TRANSCRIPT, encoding="utf-8")
    return path


def test_text_a_path_and_a_paths_name_are_one_round(transcript):
    sources = (TRANSCRIPT, transcript, str(transcript))
    first, *others = (judge(source, "openai:a", answerer=plain_script()) for source in sources)
    assert first.winner is Side.AFF
    assert [speech.side for speech in first.round.speeches] == [Side.AFF, Side.NEG]
    assert others == [first, first]


@pytest.mark.parametrize("source", ["round.txt", "my rounds/final round.docx", "x" * 300, 7])
def test_a_missing_file_is_not_taken_for_a_transcript(source):
    with pytest.raises(InputError, match=r"no file or folder|cannot be judged"):
        judge(source, "openai:a", answerer=Script())


def test_a_saved_round_keeps_its_paradigm_and_is_left_as_it_was(tmp_path):
    round = bridge_round()
    events = tuple(SpeechGiven(speech=speech) for speech in round.speeches)
    journal = Journal.create(tmp_path / "round", round.settings.but(paradigm="lay"), events)
    before = journal.path.read_bytes()
    (ballot,) = judge(journal.folder, "openai:a", answerer=Script()).ballots
    assert ballot.paradigm == "lay"
    assert "same model family" in ballot.caveats[0]
    assert judge(journal.folder, "google:a", "policymaker", answerer=Script()).ballots[0].paradigm != "lay"
    assert journal.path.read_bytes() == before


def test_a_round_cannot_choose_the_server_that_judges_it(monkeypatch):
    round = bridge_round()
    round = round.but(speeches=[each.but(by="compat:x@http://127.0.0.1:9/v1") for each in round.speeches])
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    assert judge(SimpleNamespace(round=round), answerer=Script()).ballots[0].judge.startswith("openai:")


def test_every_saved_view_holds_the_ballot_as_text(tmp_path):
    verdict = judge(TRANSCRIPT, "openai:a", answerer=plain_script(rfd="Lives <script>matter</script> most"))
    for page in (verdict.save(tmp_path / "a.html").read_text("utf-8"), verdict._repr_html_()):
        assert "Lives &lt;script&gt;matter" in page
    assert json.loads(verdict.save(tmp_path / "a.json").read_bytes())["ballots"][0]["winner"] == "aff"
    assert "matter" in verdict.save(tmp_path / "a.md").read_text("utf-8")
    with zipfile.ZipFile(verdict.save(tmp_path / "a.docx")) as word:
        assert b"matter" in word.read("word/document.xml")


def test_the_command_prints_json_alone(cli, transcript):
    with MockProviders() as mock:
        run = cli("judge", transcript, "--judge", mock.compat("a"), "--judge", mock.compat("b"), "--json")
    printed = json.loads(run.out)
    assert run.code == 0
    assert [ballot["winner"] in {"aff", "neg"} for ballot in printed["ballots"]] == [True, True]
    assert "forty lives" in printed["speeches"][0]["text"]
    assert printed["usage"]["calls"] == len(mock.requests)


def test_the_command_fails_when_every_judge_abstains(cli, transcript):
    with MockProviders(lambda _: "Nice weather!") as mock:
        run = cli("judge", transcript, "--judge", mock.compat(), "--json")
    assert run.code == 1
    assert json.loads(run.out)["ballots"][0]["winner"] is None
    assert "No judge gave a decision" in run.err


@pytest.mark.parametrize("options", [("--out", "ballot.pdf"), ("--paradigm", "nobody"), ("--format", "x")])
def test_a_bad_option_costs_no_call(cli, transcript, options):
    with MockProviders() as mock:
        run = cli("judge", transcript, "--judge", mock.compat(), *options)
    assert (run.code, mock.requests) == (1, [])


def test_the_ballot_never_overwrites_the_transcript(cli, transcript):
    notes = transcript.rename(transcript.with_suffix(".md"))
    run = cli("judge", notes, "--out", notes)
    assert "overwritten" in run.err
    assert notes.read_text("utf-8") == TRANSCRIPT
