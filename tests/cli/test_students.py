"""`debater students`, `assign`, `drill --student`, `cross-ex` and `progress`."""

import json
import shlex

import pytest

from tests.mock_providers import MockProviders
from tests.squad import SPEECH, files_with, kept_round
from tests.web.served import scripted


@pytest.mark.slow
def test_a_name_that_is_not_on_the_roster_is_refused_with_those_that_are(cli):
    assert (
        "Already there: Ana" in cli("students", "add", "Ana").err + cli("students", "add", "ana", "Ben").err
    )
    for command in (("progress", "Anna"), ("students", "delete", "Anna", "--yes")):
        refused = cli(*command)
        assert refused.code == 1 and "Choose among Ana, Ben" in refused.err
    assert "--yes" in cli("students", "delete", "Ana").err
    assert json.loads(cli("students", "list", "--json").out) == {"students": ["Ana", "Ben"]}
    assert json.loads(cli("progress", "--json").out)["attempts"] == []


@pytest.mark.slow
def test_a_student_does_what_is_assigned_with_the_commands_that_are_printed(cli, tmp_path):
    (speech := tmp_path / "1ar.txt").write_text(SPEECH, "utf-8")
    with MockProviders(scripted) as mock:
        folder = kept_round(model=mock.compat())
        assert cli("assign", folder, "1AR", "--student", "Zoë Quill", "--student", "Ben").code == 0
        assert cli("assign", folder, "1AC", "--all", "--cross-ex", "answer").code == 0
        lines = cli("progress", "zoë quill").out.splitlines()
        drill, cross_ex = (shlex.split(line)[1:] for line in lines if line.lstrip().startswith("debater "))
        assert "on attempt 1" in cli(*(speech if word == "FILE" else word for word in drill)).out
        assert json.loads(cli(*cross_ex, "--json").out)["so_far"] is None
        assert "Q: " in cli(*cross_ex).err
        assert "on attempt 1" in cli(*cross_ex, "--say", "The town pays.", "--end").out
    record = json.loads(cli("progress", "Zoë Quill", "--json", "--csv", tmp_path / "zoe.csv").out)
    assert [each["kind"] for each in record["attempts"]] == ["speech", "answer"]
    assert [each["done"] for each in record["assignments"]] == [True, True]
    assert (tmp_path / "zoe.csv").read_bytes().startswith('\ufeff"student"'.encode())
    assert "still to do: Ben" in cli("progress").out
    assert "Ben, Zoë Quill" in cli("students", "unassign", record["assignments"][0]["id"]).err
    assert "2 attempts, 1 assignment" in cli("students", "delete", "Zoë Quill", "--yes").err
    assert files_with("Quill") == []
