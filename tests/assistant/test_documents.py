"""What an assistant may read and write, and how long results are paged."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.api.assistant import Assistant
from debater.api.assistant.paging import paged
from debater.core.errors import InputError
from debater.library import Library
from debater.models.prompts import block, quote
from tests.assistant.chat import caller, ids_in
from tests.mock_providers import MockProviders

FARES = "Free fares did not raise ridership in Port Ellis. Riders said that buses came too seldom."
ARTICLE = f"Buses and fares\n\nBy Ida Marsh\n\nMarch 3, 2021\n\nThe town has nine routes.\n\n{FARES}\n"


def cut_fares(call, source="fares.txt", tag="Free fares did not raise ridership"):
    number = re.search(r"\((\d+)\) Free fares did not", call("read_source", source=source))[1]
    return call("cut_from_source", source=source, read=[f"{number}: raise ridership"], tag=tag)


def test_a_card_from_a_source_is_its_whole_paragraph_and_keeps_its_not(call, files, tmp_path):
    (files / "fares.txt").write_text(ARTICLE)
    id = cut_fares(call).split()[1]
    caller(Assistant(folders=[files]))("write_word_file", name="block", entries=[{"card": id}])
    library = Library(tmp_path / "back.duckdb")
    library.add(files / "block.docx")
    (card,) = library.cards()
    assert (card.text, card.spoken_cite) == (FARES, "Marsh 21")
    assert "not raise ridership" in card.read
    with pytest.raises(InputError, match="do not have 40"):
        cut_fares(call, tag="Ridership fell 40 percent")


def test_words_offered_for_a_cite_are_used_or_said_not_to_be(call, files):
    (files / "fares.txt").write_text(ARTICLE)
    number = re.search(r"\((\d+)\) Free fares did not", call("read_source", source="fares.txt"))[1]
    cite = {"authors": ["Ida Marsh"], "standing": "Nobel laureate", "date": "", "title": ""}
    told = call("cut_from_source", source="fares.txt", read=[number], tag="Fares did not matter", cite=cite)
    assert 'does not use "Nobel laureate".' in told


def test_an_assistant_cannot_cut_its_own_words_or_file_a_false_quotation(call, files):
    call("write_word_file", name="study.docx", entries=[{"analytic": FARES}])
    (files / "study.docx").rename(files / "real.docx")
    with pytest.raises(InputError, match="You wrote that file"):
        cut_fares(call, "real.docx")
    with pytest.raises(InputError, match="word for word"):
        call("write_word_file", name="block", entries=[{"analytic": 'They say "buses cure all ills".'}])


def test_a_scouted_cases_cards_can_be_opened(call, files):
    ids = ids_in(call("search_cards", query="fares buses ridership"))[:2]
    call("write_word_file", name="their case", title="1AC", entries=[{"card": id} for id in ids])
    fresh = caller(Assistant(folders=[files]))
    assert (
        re.findall(r"Card ([0-9a-f]{16})", fresh("read_source", source="their case.docx", to="scout")) == ids
    )
    assert "fiction" in fresh("open_cards", cards=ids).lower()


def test_a_word_file_never_replaces_one_or_leaves_the_folder(call, files, tmp_path):
    (files / "kept.docx").write_text("mine")
    (files / "out").symlink_to(tmp_path)
    (files / "dangling.docx").symlink_to(tmp_path / "planted.docx")
    for name in ("kept", "../up", "out/through", "dangling.docx", str(tmp_path / "whole"), ".hidden", "a\0b"):
        with pytest.raises(InputError):
            call("write_word_file", name=name, entries=[{"analytic": "No link."}])
    assert (files / "kept.docx").read_text() == "mine"
    assert not list(tmp_path.glob("*.docx"))


def test_the_data_folder_rounds_and_hidden_files_stay_shut_inside_a_named_folder(tmp_path, monkeypatch):
    named = tmp_path / "named"
    monkeypatch.setenv("DEBATER_HOME", str(named / "data"))
    shut = [
        *("data/uploads/files/aff.txt", "data/students/ana/notes.md", "data/rounds/one/drafts/2AC.txt"),
        *("saved/cases/1AC.txt", ".keys/key.txt", "../outside.txt", "settings.json"),
    ]
    for name in (*shut, "saved/journal.jsonl", "open.txt", "data/assistant/own.txt"):
        (named / name).parent.mkdir(parents=True, exist_ok=True)
        (named / name).write_text(ARTICLE)
    for count, name in enumerate(shut):
        (named / f"link{count}.txt").symlink_to(named / name)
    call = caller(Assistant(folders=[named]))
    listed = {Path(line).name for line in call("read_source").splitlines() if line.startswith(str(named))}
    assert listed == {"open.txt", "own.txt"}
    assert "nine routes" in call("read_source", source="own.txt")
    for name in (*shut, *(str(named / each) for each in shut), *(f"link{n}.txt" for n in range(len(shut)))):
        for tool, field in (("read_source", "source"), ("read_for_ballot", "file")):
            with pytest.raises(InputError, match=r"is open to you|files are read"):
                call(tool, **{field: name})


def test_an_address_on_this_machine_is_not_fetched(call):
    with MockProviders(lambda request: pytest.fail("it was fetched")) as server:
        address = server.compat().partition("@")[2]
        with pytest.raises(InputError, match="private"):
            call("read_source", source=address)


def pages_of(text, room):
    pages = [paged(text, 1, room)]
    while "Call again" in pages[-1]:
        pages.append(paged(text, len(pages) + 1, room))
    return [re.sub(r"\n\n\[Page \d+ of .*\]$", "", page) for page in pages]


@given(st.lists(st.sampled_from(["evil ", "evil\n", "\n```\n", '"', "evil " * 30]), min_size=1, max_size=30))
def test_untrusted_text_stays_fenced_or_quoted_on_every_page(pieces):
    text = "".join(pieces)
    pages = pages_of(f"Ours.\n{block(text)}\n[1AC.1] {quote(text)}\nOurs.", 100)
    assert sum(page.count("evil") for page in pages) == 2 * text.count("evil")
    for page in pages:
        bare = re.sub(r"(?ms)^(`{3,})\n.*?^\1$", "", page)
        assert "evil" not in re.sub(r'"[^"\n]*"', "", bare)


def test_setup_prints_settings_that_each_app_can_parse(cli, files, fresh_home):
    (folder := files / 'Zoë\'s "cases"').mkdir()
    shared, code, codex, terminal = json.loads(cli("setup", "--assistant", "--folder", folder, "--json").out)
    servers = [
        json.loads(shared["text"])["mcpServers"]["debater"],
        json.loads(code["text"])["servers"]["debater"],
        tomllib.loads(codex["text"])["mcp_servers"]["debater"],
    ]
    for server in servers:
        assert Path(server["command"]).is_absolute() and Path(server["command"]).is_file()
        assert server["args"][-3:] == ["mcp", "--folder", str(folder)]
        assert server["env"] == {"DEBATER_HOME": str(fresh_home)}
    assert servers[0]["command"] in terminal["text"]
    assert "There is no folder" in cli("setup", "--assistant", "--folder", files / "none").err
    assert '"mcpServers"' in cli("setup").out


def test_without_the_extra_the_command_says_how_to_add_it(cli, monkeypatch):
    monkeypatch.setattr("debater.extras.find_spec", lambda name: None)
    ran = cli("mcp")
    assert (ran.code, ran.out) == (1, "")
    assert "install" in ran.err and "[mcp]" in ran.err
