import io
import json

import pytest

from debater.models import Gate
from tests.mock_providers import MockProviders

BELIEFS = """
[proponent]
beliefs = ["airbag", "airbag -> safe"]

[opponent]
beliefs = { newspaper = 2, "newspaper -> not safe" = 2 }
"""


def reply(request):
    """Accepts everything, and votes for the first letter."""
    known = {"claims": ["No.", "Never."], "best": "A", "verdict": "accept", "stance": "opposes"}
    parts = request.schema["properties"].items()
    return {name: known.get(name, [] if part["type"] == "array" else f"The {name}.") for name, part in parts}


def test_counter_prints_json_alone_which_can_be_edited_and_run_again(cli, tmp_path):
    with MockProviders(answer=reply) as mock:
        options = ("--model", mock.compat(), "--json")
        first = json.loads(cli("counter", "Cats rule.", *options, "--out", tmp_path / "a.docx").out)
        (tmp_path / "a.json").write_text(json.dumps(first | {"claim": "Dogs rule."}), encoding="utf-8")
        second = json.loads(cli("counter", "--from", tmp_path / "a.json", "--until-satisfied", *options).out)
    assert [first[part] for part in ("claim", "reasoning", "concession", "argument")] == [
        "No.",
        "The warrant.",
        "The concession.",
        "The argument.",
    ]
    assert (second["claim"], second["satisfied"]) == ("Dogs rule.", True)
    assert [each["by"] for each in second["drafts"][0]["feedback"]] == ["evaluator", "judge"]
    assert (tmp_path / "a.docx").read_bytes().startswith(b"PK")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["counter"], "one thing to answer"),
        (["counter", "my case.docx"], "my case.docx"),
        (["counter", "Cats rule.", "--out", "block.pdf"], ".docx"),
        (["counter", "Cats rule.", "--out", "kept.docx"], "does not exist yet"),
        (["counter", "Cats rule.", "--words", "3"], "20 to 1,000"),
        (["counter", "Cats rule.", "--cards"], "has no cards"),
        (["counter", "word " * 400], "limit of 300 words"),
        (["counter", "--from", "kept.docx"], "not valid JSON"),
        (["dialogue", " "], "one sentence"),
        (["dialogue", "safe", "--protocol", "pwa"], "--knowledge"),
        (["dialogue", "safe", "--knowledge", "kept.docx"], "not valid TOML"),
        (["dialogue", "safe", "--max-moves", "0"], "1 to 200"),
        (["dialogue", "safe", "--moves", "kept.docx"], "line 1. Refused by the notation rule"),
    ],
)
def test_bad_input_names_the_fix(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.docx").write_text("my work", encoding="utf-8")
    result = cli(*arguments)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_a_file_of_moves_is_refereed_and_drawn_without_a_model(cli, tmp_path):
    moves = "# Car\r\nwhy P1\r\nargue O1 since airbag\r\nconcede P2.1\r\nrebut P2 since speed\r\nretract O1"
    (tmp_path / "moves.txt").write_bytes(moves.encode("utf-16"))
    result = cli("dialogue", "safe", "--moves", tmp_path / "moves.txt")
    assert result.out.splitlines()[:6] == [
        "P1 [out] claim safe",
        "└─ O1 [in] why safe",
        "   ├─ P2 [out] safe since airbag",
        "   │  ├─ O2 [out] concede airbag",
        "   │  └─ O3 [in, rebut] not safe since speed",
        "   └─ P3 [out] retract safe",
    ]
    assert result.out.endswith("The opponent wins.\n")


def test_piped_moves_get_no_prompt_and_an_illegal_one_stops_them(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n\n1 since airbag\n"))
    result = cli("dialogue", "safe", "--human", "both", "--json")
    assert json.loads(result.out)["status"] == {"P1": "in", "O1": "out", "P2": "in"}
    assert "Type" not in result.err
    monkeypatch.setattr("sys.stdin", io.StringIO("why P1\nwhy O1\nretract O1\n"))
    result = cli("dialogue", "safe", "--human", "both")
    assert result.code == 1
    assert "reply rule" in result.err
    assert "2. retract O1 safe" in result.err


def test_a_knowledge_file_plays_itself_out(cli, tmp_path):
    (tmp_path / "car.toml").write_text(BELIEFS, encoding="utf-8")
    record = json.loads(cli("dialogue", "safe", "--knowledge", tmp_path / "car.toml", "--json").out)
    assert (record["protocol"], record["winner"]) == ("pwa", "opponent")


@pytest.mark.parametrize("command", [["counter"], ["dialogue"], ["bench", "counter"]])
def test_spending_is_capped_unless_another_cap_is_given(cli, command, monkeypatch, tmp_path):
    monkeypatch.setattr(Gate, "spent", property(lambda _: 10.0, lambda *_: None), raising=False)
    (tmp_path / "one.txt").write_text("Voting should be mandatory.", encoding="utf-8")
    with MockProviders() as mock:
        given = tmp_path / "one.txt" if "bench" in command else "Voting should be mandatory."
        result = cli(*command, given, "--model", mock.compat())
    assert "cap of $10" in result.out + result.err and not mock.requests
