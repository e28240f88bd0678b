"""Keeping a library from the command line."""

import json

import pytest

from tests.library.shelf import ROWS, write_jsonl


@pytest.mark.slow
def test_sync_browse_show_edit_and_undo(cli, tmp_path):
    (squad := tmp_path / "squad").mkdir()
    write_jsonl(squad / "aff.jsonl", [ROWS[0], {"tag": "\x1b[2JTrams", "text": "Trams do not crash."}])
    assert "Added aff.jsonl: 2 cards new." in cli("evidence", "sync", squad).out
    buses, trams = json.loads(cli("evidence", "browse", "aff.jsonl", "--json").out)["cards"]
    assert "Page 1 of 2" in cli("evidence", "browse", "aff.jsonl", "--per-page", 1).out
    assert "__[[Buses]]__ __[[cut costs]] by__ 1,200" in cli("evidence", "show", buses["id"]).out

    edited = cli("evidence", "edit", trams["id"], "--highlight", "trams", "--highlight", "crash")
    assert "Read aloud: Trams crash" in edited.out and 'skips the negation "not"' in edited.err
    assert cli("evidence", "edit", trams["id"], "--undo", "--tag", "Both").code == 1
    undone = json.loads(cli("evidence", "edit", trams["id"], "--undo", "--json").out)
    assert (undone["read"], undone["edits"]) == (trams["text"], [])
    assert json.loads(cli("evidence", "repair", "--dry-run", "--json").out)["checked"] == 2
    assert "Name the folder" in cli("evidence", "sync", "").err
