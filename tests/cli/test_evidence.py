import json

from tests.library.shelf import BODY, ROWS, write_jsonl


def test_add_search_export_and_remove_in_your_own_library(cli, tmp_path, fresh_home):
    missing = cli("evidence", "search", "buses")
    assert missing.code == 1 and "debater evidence add" in missing.err
    rows = write_jsonl(
        tmp_path / "rows.jsonl", [*ROWS, {"tag": "\x1b[2J[bold]Trams", "text": "Trams glide."}]
    )
    assert "Found 3 cards in 1 file: 3 new" in cli("evidence", "add", rows).out
    assert (fresh_home / "library.duckdb").exists()
    assert json.loads(cli("evidence", "add", rows, "--json").out)["new_cuts"] == 0

    (found,) = json.loads(cli("evidence", "search", "buses ferries", "--side", "aff", "--json").out)
    assert (found["text"], found["read"], found["tag"]) == (BODY, "Buses cut costs", "Buses are cheap")
    assert "Müller 21 · aff · rows.jsonl" in cli("evidence", "search", "buses").out
    listing = cli("evidence", "search", "trams").out
    assert "[bold]Trams" in listing and "\x1b" not in listing
    nothing = cli("evidence", "search", "lunar mining", "--json")
    assert json.loads(nothing.out) == [] and 'No cards match "lunar mining"' in nothing.err

    assert json.loads(cli("evidence", "export").out.splitlines()[0])["id"] == found["id"]
    assert json.loads(cli("evidence", "sources", "--json").out) == [{"name": "rows.jsonl", "cards": 3}]
    assert "Removed 3 cuts" in cli("evidence", "remove", "rows.jsonl").out
    assert cli("evidence", "export").out == ""


def test_the_practice_packet_is_shown_as_fiction(cli):
    shown = cli("evidence", "search", "village buses", "--practice", "--top", "2")
    assert shown.out.count("FICTION") == 2 and "fiction" in shown.err
    assert "never mixes" in cli("evidence", "search", "a", "--practice", "--library", "x.duckdb").err
