import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater import InputError
from debater.lab.tournament import Tournament
from debater.lab.tournament.draw import idle_switches, make_draw
from debater.lab.tournament.plan import read_plan

FILE = """judges = ["anthropic:claude-opus-5-5"]
repeats = 2   # café
[entrants]
first = "openai:gpt-6.2-sol"
"Zoë" = { model = "local", without = "flow" }
"""
TWO = '\n[entrants]\na = "local"\nb = "local"\n'


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r").encode(),
        FILE.replace("[entrants]", "[Entrants]")
        .replace("repeats", "REPEATS")
        .replace("model", "Model")
        .encode(),
        FILE.replace('["anthropic:claude-opus-5-5"]', '" Anthropic:claude-opus-5-5 "').encode(),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, saved):
    (tmp_path / "saved.toml").write_bytes(saved)
    plan = read_plan(tmp_path / "saved.toml")
    assert (plan.judges, plan.repeats) == (("anthropic:claude-opus-5-5",), 2)
    assert list(plan.entrants) == ["first", "Zoë"] and plan.entrants["Zoë"].without == ("flow",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "two entrants"),
        ("repeats = 0" + TWO, "repeats"),
        ("repeat = 2" + TWO, "no such setting"),
        (TWO + "repeats = 2", "above"),
        (TWO + 'judges = "local"', "above"),
        ("title = “Cup”" + TWO, "straight quotes"),
        ('library = "C:\\Users\\me.duckdb"' + TWO, "in place of"),
        ('library = "cards\\new.duckdb"' + TWO, "in place of"),
        ('baseline = "c"' + TWO, "no entrant"),
        ("cap = nan" + TWO, "cap"),
        ("calls_at_once = { antropic = 2 }" + TWO, "antropic"),
        ("repeats = 1000000" + TWO, "limit"),
        (TWO + 'c = ""', "not a model's name"),
        (TWO + 'c = "gpt-4"', "not a model's name"),
        (TWO + 'c = { without = ["judge"] }', "reviewer"),
        (TWO + 'c = { cases = { 1AC = "none/*.docx" } }', "No file matches"),
        (TWO + 'c = { cases = { 9AC = "bad.toml" } }', "no speech called"),
        ('resolutions = ["a", "b"]' + TWO + 'c = { cases = { 1AC = "bad.toml" } }', "one resolution"),
        ('rejudge = "."', "no judges"),
        ('rejudge = "."\njudges = "local"', "no tournament.json"),
        pytest.param("a = " + "[" * 5000, "nested", id="deep"),
        pytest.param("#" * 1_100_000, "limit", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        Tournament(tmp_path / "bad.toml", tmp_path / "out")
    assert not (tmp_path / "out").exists()


KEYS = st.sampled_from(
    ["judges", "resolutions", "library", "entrants", "model", "cases", "paradigm", "a", "b"]
)


@given(
    st.dictionaries(
        KEYS,
        st.recursive(
            st.text() | st.integers() | st.just("local"), lambda it: st.lists(it) | st.dictionaries(KEYS, it)
        ),
    )
)
def test_any_settings_give_a_plan_or_a_message(settings):
    try:
        plan = read_plan({"entrants": {"a": "local", "b": "local"}} | settings)
    except InputError as error:
        assert str(error)
    else:
        assert len(plan.entrants) >= 2


def test_paths_start_from_the_file(tmp_path):
    folder = tmp_path / "season [1]"
    (folder / "cases").mkdir(parents=True)
    for name in ("b.docx", "a.docx", "~$a.docx"):
        (folder / "cases" / name).touch()
    (folder / "cup.toml").write_text(
        "library = 'c.duckdb'" + TWO + "c.cases.1AC = 'cases\\*.docx'", encoding="utf-8"
    )
    plan = read_plan(folder / "cup.toml")
    assert plan.library == str(folder / "c.duckdb")
    assert plan.entrants["c"].cases["1AC"] == tuple(str(folder / "cases" / n) for n in ("a.docx", "b.docx"))


def test_every_pair_meets_on_both_sides_and_more_repeats_keep_the_earlier_rounds():
    entrants = dict.fromkeys(["a", "A", "甲"], "local")
    one, two = (make_draw(read_plan({"entrants": entrants, "repeats": n})).pairings for n in (1, 2))
    assert Counter((each.aff, each.neg) for each in two) == {
        (a, b): 2 for a in entrants for b in entrants if a != b
    }
    assert two[:6] == one
    assert len({each.id for each in two}) == len({each.seed for each in two}) == 12


def test_a_required_position_binds_only_the_side_that_can_run_it():
    draw = make_draw(read_plan({"entrants": {"a": {"require": "kritik"}, "b": {}}}))
    assert (draw.pairings[0].teams["aff"].require, draw.pairings[1].teams["neg"].require) == ((), ("kritik",))


def test_the_ready_files_play_what_they_say(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DEBATER_ENCODERS", "on")
    ablations = read_plan("ablations", model="local").but(resolutions=())
    assert all("full" in (each.aff, each.neg) for each in make_draw(ablations).pairings)
    assert len(make_draw(ablations).pairings) == 30
    assert len(idle_switches(ablations)) == 2 and not idle_switches(
        read_plan("ablations", model="openai:gpt")
    )
    assert len(read_plan("judges").judges) == 3
    assert "human/1ac" in cli("tournament", "human-cases", "--out", "out").err.replace("\\", "/")
    for slot in ("1ac", "1nc"):
        (tmp_path / "human" / slot).mkdir(parents=True)
        (tmp_path / "human" / slot / "case.docx").touch()
    assert list(read_plan("human-cases").entrants["human"].cases) == ["1AC", "1NC"]


def test_the_estimate_calls_no_model_and_writes_nothing(tmp_path, cli):
    (tmp_path / "cup.toml").write_text(FILE, encoding="utf-8")
    ask = ("tournament", tmp_path / "cup.toml", "--out", tmp_path / "out", "--estimate", "--json")
    four, eight = (json.loads(cli(*ask, "--repeats", repeats).out) for repeats in (2, 4))
    assert four["to_play"] == 4 and 0.5 < four["cost"] < 40
    assert eight["cost"] == pytest.approx(2 * four["cost"])
    assert not (tmp_path / "out").exists()
