"""Seeing a split, correcting it, and having a model point at it."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from debater.api.estimating import estimate_ballot
from debater.api.judge import judge, split_round
from debater.core.errors import InputError
from debater.reading.transcripts import read_transcript
from tests.judging.scripted import Script, decision
from tests.mock_providers import MockProviders

POLICY = (
    "Resolved: Build it\n\n1AC\nAnchors.\nBarges.\n\n1NC\nCables. Dredges.\nWhy?\nEels.\n\n2AC\nFogs.\nGulls."
)
PLAIN = "PRO: Anchors.\nBarges.\nCON: Cables.\nPRO: Dredges.\nCON: Eels."
TALK = "The impact of the plan is that the judge should weigh the ferry, which is slow. " * 2
UNCLEAR = f"Bridges, good or bad\nAnchors. {TALK}\nWho pays?\nThe town.\nCables. {TALK}\nI vote for cables."
POINTED = {
    "format": "hs-policy",
    "beginnings": [
        {"line": at, "name": name} for at, name in {2: "1AC", 3: "CX", 5: "1NC", 6: "none"}.items()
    ],
    "resolution_line": 1,
}


def said(read):
    return {speech.slot: " ".join(speech.text.split()) for speech in read.round.speeches}


def pointing(reply=POINTED):
    def answer(_, schema):
        if "beginnings" in schema.model_fields:
            return reply
        return decision(schema) if "speakers" in schema.model_fields else {}

    return Script(answer)


def test_the_split_gives_each_speechs_line_in_the_file():
    rows = read_transcript(POLICY).rows
    assert [(row.name, row.side, row.line, row.words) for row in rows] == [
        ("1AC", "aff", "3", 2),
        ("1NC", "neg", "7", 4),
        ("2AC", "aff", "12", 2),
    ]


@pytest.mark.parametrize(
    ("text", "changes", "right"),
    [
        (POLICY, {"begins": {"2NC": 14}}, {"2AC": "Fogs.", "2NC": "Gulls."}),
        (POLICY, {"begins": {"2ac": 14}}, {"1NC": "Cables. Dredges. Why? Eels. 2AC Fogs.", "2AC": "Gulls."}),
        (POLICY, {"begins": {"1NC": "dredges"}}, {"1AC": "Anchors. Barges. 1NC Cables."}),
        (POLICY, {"begins": {"CX": 9}}, {"1NC": "Cables. Dredges."}),
        (POLICY, {"begins": {"none": 14}}, {"2AC": "Fogs."}),
        (POLICY, {"drop": "1NC"}, {"1AC": "Anchors. Barges.", "1NC": None}),
        (POLICY, {"sides": {"2AC": "neg"}}, {"2AC": None, "2NC": "Fogs. Gulls."}),
        (POLICY, {"sides": {"1AC": "neg", "1NC": "aff"}}, {"1NC": "Anchors. Barges."}),
        (PLAIN, {"begins": {"con": 2}}, {"Pro1": "Anchors.", "Con1": "Barges.", "Con3": "Eels."}),
        (PLAIN, {"sides": {"Pro1": "con"}, "drop": ["Con1"]}, {"Con1": "Anchors. Barges.", "Con2": "Eels."}),
        (PLAIN, {"join": ["Con1", "Pro2"]}, {"Pro1": "Anchors. Barges. CON: Cables. PRO: Dredges."}),
    ],
)
def test_a_correction_changes_what_it_names(text, changes, right):
    found = said(read_transcript(text).corrected(**changes))
    assert {slot: found.get(slot) for slot in right} == right


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"begins": {"3AC": 4}}, "no speech called"),
        ({"begins": {"2NC": 99}}, "1 to 14"),
        ({"begins": {"2NC": "hulls"}}, "on no line"),
        ({"begins": [("2NC", 5), ("2NC", 14)]}, "two speeches"),
        ({"begins": {"CX": 1}}, "before every speech"),
        ({"drop": "2NR"}, "Choose one of 1AC, 1NC, 2AC"),
        ({"drop": ["1AC", "1NC", "2AC"]}, "no speech to judge"),
        ({"sides": {"1AC": "both"}}, "not a side"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(changes, cause):
    with pytest.raises(InputError, match=cause):
        read_transcript(POLICY).corrected(**changes)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(["pro", "con", "Con1", "Con2"]), st.integers(2, 5)), max_size=4))
def test_moving_beginnings_loses_no_word_and_keeps_their_order(moves):
    text = " ".join(said(read_transcript(PLAIN).corrected(begins=moves)).values())
    assert [word for word in text.split() if ":" not in word] == [
        word for word in PLAIN.split() if ":" not in word
    ]


def test_cutting_a_labels_own_line_and_joining_it_again_repeats_no_word():
    read = read_transcript("PRO: Anchors.\nCON: Barges. Cables.").corrected(begins={"pro": "Cables"})
    assert said(read.corrected(join="Con1")) == {"Pro1": "Anchors. CON: Barges.", "Pro2": "Cables."}


def test_a_capable_model_points_at_an_unclear_transcripts_speeches_once():
    script = pointing()
    first, again = (split_round(UNCLEAR, "openai:a", answerer=script) for _ in range(2))
    assert said(first) == {"1AC": f"Anchors. {TALK}".strip(), "1NC": f"Cables. {TALK}".strip()}
    assert first.round.cross_examination("1AC").exchanges[0].answer == "The town."
    assert (first.round.resolution, first.rows[-1].name) == ("Bridges, good or bad", "left out")
    assert (again, len(script.prompts), len(first.guesses)) == (first, 1, 1)


@pytest.mark.parametrize(("text", "model"), [(POLICY, "openai:a"), (UNCLEAR, "local")])
def test_no_model_is_asked_of_a_plain_layout_and_no_small_one_at_all(text, model):
    script = pointing()
    assert (split_round(text, model, answerer=script), script.prompts) == (read_transcript(text), [])


@pytest.mark.parametrize("lines", [[99], [5, 2], [0]])
def test_codes_guess_stands_if_the_model_points_nowhere(lines):
    reply = POINTED | {"beginnings": [{"line": at, "name": "1AC"} for at in lines]}
    read = split_round(UNCLEAR, "openai:a", answerer=pointing(reply))
    assert said(read) == said(read_transcript(UNCLEAR))
    assert read.guesses and any("code's stands" in note for note in read.notes)


def test_text_in_which_the_model_finds_no_debate_either_is_refused():
    with pytest.raises(InputError, match="does not read as a debate"):
        judge(
            "Cream the butter.\nFold in the flour.",
            "openai:a",
            answerer=pointing(POINTED | {"beginnings": []}),
        )


@pytest.mark.slow
def test_a_guess_is_on_the_ballot_in_every_export_and_its_call_is_counted(tmp_path):
    script = pointing()
    verdict = judge(
        split_round(UNCLEAR, "openai:a", answerer=script), "openai:a", flow=False, answerer=script
    )
    assert verdict.round.usage.calls == len(script.prompts) == 2
    for suffix in ("html", "md"):
        assert "split is a guess" in verdict.save(tmp_path / f"a.{suffix}").read_text("utf-8")
    assert "split is a guess" in str(verdict.to_json()["ballots"])
    with zipfile.ZipFile(verdict.save(tmp_path / "a.docx")) as word:
        assert b"split is a guess" in word.read("word/document.xml")


def test_an_estimate_counts_the_split_and_a_flow_of_each_speech():
    cases = [(POLICY, False), (POLICY, True), (UNCLEAR, False)]
    bare, flowed, split = (estimate_ballot(text, "openai:a", flow=flow).calls for text, flow in cases)
    assert (flowed - bare, split - bare) == (3, 1)


@pytest.fixture
def guessed(tmp_path):
    (path := tmp_path / "round.txt").write_text(
        "Ada: One.\nBo: Two.\nAda: Three.\nBo: Four.", encoding="utf-8"
    )
    return path


def test_a_dry_run_shows_the_corrected_split_and_buys_no_ballot(cli, tmp_path):
    (path := tmp_path / "round.txt").write_text(POLICY, encoding="utf-8")
    with MockProviders() as mock:
        run = cli("judge", path, "--judge", mock.compat(), "--dry-run", "--json", "--begins", "2NC=14")
    assert (json.loads(run.out)["split"][-1]["opening"], mock.requests) == ("Gulls.", [])


@pytest.mark.parametrize(
    ("is_terminal", "typed", "speeches"),
    [(True, "no\ndrop Con2\n\n", 3), (True, "quit\n", 0), (False, "quit\n", 4)],
)
def test_a_guess_is_put_to_the_user_only_at_a_terminal(
    cli, guessed, monkeypatch, is_terminal, typed, speeches
):
    judged = []

    def stop(read, *_, **__):
        judged.extend(read.round.speeches)
        raise InputError("Far enough.")

    monkeypatch.setattr("debater.api.judge.judge", stop)
    monkeypatch.setattr("debater.models.check_ready", lambda _: None)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    monkeypatch.setattr("sys.stdin.isatty", lambda: is_terminal)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    run = cli("judge", guessed, "--judge", "local")
    assert (len(judged), "Is the split right?" in run.err) == (speeches, is_terminal)
