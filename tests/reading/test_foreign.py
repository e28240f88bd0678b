"""The source of an RTF, PDF or web page is never judged as if it were a debate."""

import pytest

from debater import judge, split_round
from debater.core.errors import InputError

ROUND = "1AC\nNight ferries bring nurses home.\n\n1NC\nThe harbour dues are too dear.\n"
RTF = "{\\rtf1\\ansi{\\fonttbl\\f0 Helvetica;}\n" + ROUND.replace("\n", "\\\n") + "}"
PDF = f"%PDF-1.7\n1 0 obj\n<< /Length 70 >>\nstream\n{ROUND}endstream\n%%EOF\n"
SOURCES = {"RTF": RTF, "PDF": PDF, "a web page": f"<!DOCTYPE html>\n<pre>\n{ROUND}</pre>"}
SAVED = {
    "as it is": lambda text: text.encode(),
    "after a blank line": lambda text: b"\r\n " + text.encode(),
    "with a byte order mark": lambda text: text.encode("utf-8-sig"),
    "with bytes that are no text": lambda text: text.encode() + b"\x00\x9c\xff",
}


@pytest.mark.parametrize("name", ["round.txt", "round.md", "round.docx", "round.vtt", "round.json", "round"])
@pytest.mark.parametrize("kind", SOURCES)
def test_a_file_is_known_by_what_it_holds_whatever_its_name_says(tmp_path, kind, name):
    for save in SAVED.values():
        (path := tmp_path / name).write_bytes(save(SOURCES[kind]))
        with pytest.raises(InputError, match=rf"{name} is really {kind}.* as Word"):
            split_round(path, "local")


@pytest.mark.parametrize(
    "text", [*SOURCES.values(), f"1AC\n{RTF}", f"\ufeff\n\n{PDF}", RTF.replace("\n", " ")]
)
def test_pasted_source_is_refused_before_any_model_is_asked(text):
    with pytest.raises(InputError, match=r"source code of .* as Word"):
        judge(text, "local", answerer=lambda *_: pytest.fail("A model was asked."))


def test_the_command_says_to_save_it_as_word(cli, tmp_path):
    (path := tmp_path / "round.txt").write_text(f"\n{RTF}", encoding="utf-16")
    ran = cli("judge", path, "--dry-run", "--judge", "local")
    assert ran.code and "as Word" in " ".join(ran.err.split())


def test_a_debate_that_speaks_of_those_formats_is_read():
    said = "Their source is a %PDF-1.4 file, with {\\rtf1 and <html> in it."
    assert split_round(f"{ROUND}{said}", "local").round.speech("1NC").text.endswith(said)
