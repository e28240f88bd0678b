"""A contestant has files only if it is named for them, and no judge is told."""

import pytest

from debater import InputError, Team, read_round
from debater.bench.strength import bench_strength
from tests.bench.test_strength import Panel
from tests.playing import practice
from tests.team_files import word_file
from tests.tournaments import model

BOTH = ("solo+files", "solo")


def shell(folder, tag):
    return word_file(
        folder / "dossier.docx", f"### 1NC — Budget DA\nN Hush.\nC {tag}\nC It spends\nC Debt kills"
    )


def opened(**options):
    debate = practice(aff=Team(player="solo"), **options)
    debate.step()
    return debate.folder


@pytest.fixture
def run(tmp_path):
    def run(rounds, panel=None, players=BOTH, **options):
        usual = {"slots": "1NC", "model": model("debater"), "judges": model("judge"), "cap": None}
        usual |= {"out": tmp_path / "out", "grading": False, "judging": False}
        return bench_strength(rounds, players, answerer=panel or Panel(), **usual | options)

    return run


def spoken(state, name):
    return read_round(state.entries[name].folder).speech("1NC").text


@pytest.mark.slow
def test_separate_runs_bring_their_own_files_and_are_judged_blind_without_them(run, tmp_path):
    rounds = {"Zebras are solvent": opened(), "Yaks are solvent": opened()}
    for tag, round in rounds.items():
        run(round, neg_files=shell(tmp_path, tag))
    panel = Panel()
    report = run(list(rounds.values()), panel, judging=True, grading=True)
    for tag, state in zip(rounds, report.states, strict=True):
        assert tag in spoken(state, "solo+files") and tag not in spoken(state, "solo")
    assert not panel.debaters and report.against[0].splits == 2
    assert "solo+files read 2 blocks, in 2 of 2 speeches." in report.markdown()
    shown = " ".join(prompt.system + prompt.user for _, _, prompt in panel.calls)
    assert not [tell for tell in ("+files", "solo", "dossier", "Hush", "1NC — Budget") if tell in shown]
    again = run(rounds["Zebras are solvent"], neg_files=tmp_path / "dossier.docx")
    assert "had other files" in again.notes[0]


@pytest.mark.slow
def test_a_plain_contestant_has_no_files_even_if_the_saved_round_had(run, tmp_path):
    round, panel = opened(neg_files=shell(tmp_path, "Zebras are solvent"), files_only="neg"), Panel()
    run(round, panel, "solo")
    assert panel.debaters and not any("Zebras" in prompt.user for _, prompt in panel.debaters)
    (state,) = run(round).states
    assert "Zebras" in spoken(state, "solo+files") and "Zebras" not in spoken(state, "solo")


def test_a_contestant_named_for_files_that_it_lacks_is_refused_before_any_call(run):
    played, panel = opened(), Panel()
    with pytest.raises(InputError, match="Give them with --neg-files"):
        run(played, panel, BOTH[::-1])
    with pytest.raises(InputError, match="no player called"):
        run(played, panel, "saved+files")
    assert not panel.calls
