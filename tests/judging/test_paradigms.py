import pytest

from debater.core.errors import InputError
from debater.journal import Playbook
from debater.judging import load_paradigm, paradigm_names
from debater.judging.paradigms import parse_paradigm
from tests.judging.scripted import Script, ballot_from, decision

BOOK = Playbook()


def test_each_shipped_paradigm_has_its_own_settings():
    names = paradigm_names(BOOK)
    assert names == ["kritik-friendly", "lay", "policymaker", "stock-issues", "tabula-rasa"]
    assert len({parse_paradigm(name, BOOK).settings.model_dump_json() for name in names}) == len(names)


@pytest.mark.parametrize("typed", ["Stock Issues", "stock_issues", " STOCK-ISSUES "])
def test_a_name_may_be_typed_any_way(typed):
    assert load_paradigm(typed, BOOK) == "stock-issues"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "my judge.txt"
    path.write_bytes("I don’t vote on theory.\r\nBe clear.".encode(encoding))
    assert load_paradigm(str(path), BOOK) == "I don’t vote on theory.\nBe clear."


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("policymakr", "Choose one of kritik-friendly"),
        ("my old judges paradigm.txt", "Cannot read"),
        ("word " * 9000, "limit is 40,000"),
        ('+++\njudge_kick = "maybe"\n+++\nI judge.', "judge_kick"),
    ],
    ids=["misspelt", "missing", "long", "setting"],
)
def test_a_bad_paradigm_is_refused_early(given, message):
    with pytest.raises(InputError, match=message):
        load_paradigm(given, BOOK)


def test_a_stored_paradigm_cannot_make_the_judge_open_a_file(tmp_path):
    (tmp_path / "private.txt").write_text("The password is swordfish.", encoding="utf-8")
    assert "swordfish" not in parse_paradigm(str(tmp_path / "private.txt"), BOOK).text


def test_pasted_text_becomes_settings_that_the_judge_and_the_user_see():
    read = parse_paradigm("", BOOK).settings.model_dump()
    read |= {"judge_kick": "by default", "order": ["presumption", "framework", "framework"]}
    script = Script(lambda _, schema: read if "order" in schema.model_fields else decision(schema))
    ballot = ballot_from(script, paradigm="The status quo is always an option.")
    assert ballot.settings["Judge kick"] == "by default"
    assert ballot.settings["Order"] == "framework, then substance, then presumption"
    assert "Judge kick: by default" in script.prompts[1].user
    assert all("always an option" in prompt.user for prompt in script.prompts)


def test_settings_written_at_the_top_need_no_call():
    script = Script()
    ballot = ballot_from(script, paradigm='+++\npresumption = "aff"\n+++\nI like change.')
    assert (ballot.settings["Presumption"], len(script.prompts)) == ("aff", 1)


def test_real_paradigms_load_whole(shared):
    files = sorted((shared / "paradigms").glob("*.txt"))
    assert files
    for path in files:
        assert parse_paradigm(load_paradigm(path, BOOK), BOOK).text == path.read_text("utf-8").strip()


def test_a_terminals_colours_leave_nothing_in_a_saved_or_pasted_paradigm(tmp_path):
    coloured = "\x1b[1;32mI vote\x1b[0m on the flow.\x1b[K"
    (path := tmp_path / "judge.txt").write_text(coloured, encoding="utf-8")
    assert load_paradigm(path, BOOK) == parse_paradigm(coloured, BOOK).text == "I vote on the flow."
