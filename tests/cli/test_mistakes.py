"""The slips that people make at a terminal, and what they are told."""

import io
import os
import subprocess
import sys

import pytest

from debater import Drill, InputError, read_round
from debater.bench.scripted import scripted_answer
from debater.cli.sparring import read_speech, typed_speech
from tests.mock_providers import MockProviders

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes, links or a terminal of POSIX's kind")


@pytest.mark.parametrize("command", ["round Resolved: We should", "evidence search nuclear We should"])
def test_missing_quotes_are_named(cli, command):
    result = cli(*command.split())
    assert result.code == 2
    assert "left over: We should. Put quotes" in result.err


def test_the_placeholder_resolution_is_not_blamed_on_the_library(cli):
    assert "has no topic" in cli("round", "Resolved: ...").err


@pytest.mark.parametrize(
    "command",
    ["round --today", "evidence search bus --practice --since", "evidence search bus --practice --until"],
)
def test_a_year_of_two_digits_is_refused(cli, command):
    result = cli(*command.split(), 22)
    assert (result.code, "all four digits" in result.err) == (1, True)


def test_json_is_not_passed_off_as_a_pdf(cli, played, tmp_path):
    assert "does not write .pdf" in cli("export", played, "--out", tmp_path / "r.pdf").err
    assert not (tmp_path / "r.pdf").exists()
    assert cli("export", played, "--to", "md", "--out", tmp_path / "r.txt").code == 0


@posix
def test_an_export_replaces_neither_a_pipe_nor_a_link(cli, played, tmp_path):
    pipe, link, file = tmp_path / "pipe", tmp_path / "link.md", tmp_path / "file.md"
    os.mkfifo(pipe)
    assert "a device or a pipe" in cli("export", played, "--out", pipe).err
    assert pipe.is_fifo()
    file.touch()
    link.symlink_to(file)
    cli("export", played, "--out", link)
    assert link.is_symlink()
    assert file.read_text(encoding="utf-8").startswith("# Resolved")


def test_a_rounds_page_is_read_as_the_round(cli, played):
    (played / "round.html").touch()
    result = cli("audit", played / "round.html", "--json")
    assert (result.code, result.out) == (0, cli("audit", played, "--json").out)


def test_a_files_name_is_not_judged_as_a_speech(played):
    drill = Drill(played, "1AR")
    with pytest.raises(InputError, match="name of a file"):
        drill.attempt("my-1ar.docx")
    assert drill.attempts == []


def test_a_mistyped_path_is_asked_for_again_and_a_dragged_one_is_found(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my 1ar.txt").touch()
    typed = iter(["my 1ra.txt", "", "my\\ 1ar.txt "])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    assert read_speech([]).name == "my 1ar.txt"
    assert "There is no file my 1ra.txt" in capsys.readouterr().err


@posix
def test_a_long_pasted_paragraph_arrives_whole():
    pytest.importorskip("readline")
    ours, theirs = os.openpty()
    program = (
        "from debater.cli.sparring import typed; import sys; print(len(typed('Ready')), file=sys.stderr)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=theirs, stdout=theirs, stderr=subprocess.PIPE, text=True
    ) as child:
        os.close(theirs)
        shown = b""
        while b"Ready" not in shown:
            shown += os.read(ours, 4096)
        for _ in range(60):
            os.write(ours, b"word " * 20)
            os.read(ours, 4096)
        os.write(ours, b"\n")
        assert child.communicate(timeout=30)[1].split()[-1] == "6000"
    os.close(ours)


def test_the_example_is_drilled_by_name_with_keys_set_since(cli, fresh_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("drill", "example", "1AR", "--json").code == 0
    folder = fresh_home / "rounds" / "example"
    (tmp_path / "1ar.txt").write_text("Extend our advantage.", encoding="utf-8")
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        assert cli("drill", folder, "1AR", "--json").code == 0
        assert read_round(folder).settings.judges[0].startswith("openai:")
        assert "on attempt 1 at the 1AR" in cli("drill", "example", "1AR", "1ar.txt").out


def test_an_answer_in_cross_examination_is_shown_once(cli, tmp_path, monkeypatch):
    typed = ["Which card says that?"]

    def type_then_stop(prompt):
        if not typed:
            raise KeyboardInterrupt
        return typed.pop()

    monkeypatch.setattr("builtins.input", type_then_stop)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        result = cli("round", "--model", mock.compat(), "--human", "2N", "--out", tmp_path / "r")
    answer = read_round(tmp_path / "r").questioning.cross_examination.exchanges[0].answer
    assert " ".join((result.out + result.err).split()).count(answer) == 1


def test_a_speech_that_is_interrupted_while_it_is_typed_is_saved(monkeypatch, fresh_home):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Extend the link.\nIt outweighs.\n"))
    with pytest.raises(EOFError), typed_speech():
        pass
    (saved,) = (fresh_home / "typed").iterdir()
    assert saved.read_text() == "Extend the link.\nIt outweighs."
