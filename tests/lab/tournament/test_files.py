"""Entrants with files: who reads which, and when a round is the same round."""

import shutil

import pytest

from debater import InputError, read_round
from debater.bench.strength import bench_pairs
from debater.lab.tournament import Tournament, replay
from debater.lab.tournament.draw import make_draw
from debater.lab.tournament.plan import read_plan
from tests.playing import practice
from tests.team_files import RESOLUTION, word_file
from tests.tournaments import Scripted, model, short_plan

CUP = """
aff-files = "camp"
[entrants.north]
aff_files = "north/*.docx"
neg_files = "neg.docx"
[entrants.south]
[entrants.west]
aff_files = []
"""


def case(path, tag):
    return word_file(path, f"# 1AC\n### Contention 1: Floods\nC {tag}\nC Floods kill thousands")


def answers(path):
    return word_file(path, "### 1NC — AT: Floods\nC Dikes are enough")


def filed_plan(folder, **settings):
    """A tournament with no library, in which each school has its own case."""
    entrants = {
        name: {
            "model": model(name),
            "player": "solo",
            "aff_files": case(folder / f"{name}.docx", f"{name} sinks"),
        }
        for name in ("North", "South")
    }
    usual = {"resolution": RESOLUTION, "entrants": entrants, "neg_files": answers(folder / "neg.docx")}
    return short_plan(folder, **usual | settings)


@pytest.fixture
def cup(tmp_path):
    case(tmp_path / "cup/camp/aff.docx", "Surges rise")
    case(tmp_path / "cup/north/aff.docx", "Seas rise")
    answers(tmp_path / "cup/neg.docx")
    (tmp_path / "cup/cup.toml").write_text(CUP, encoding="utf-8")
    return tmp_path / "cup/cup.toml"


def ids(cup, **options):
    return {(each.aff, each.neg): each.id for each in make_draw(read_plan(cup, **options)).pairings}


def test_an_entrants_own_files_replace_the_tournaments_and_an_option_replaces_only_those(
    cup, tmp_path, monkeypatch
):
    def tags(**options):
        event = Tournament(cup, tmp_path / "out", **options)
        found = (event.files(name, "aff") for name in ("north", "south", "west"))
        return [each and each.cards[0].tag for each in found]

    monkeypatch.chdir(case(tmp_path / "here/aff.docx", "Rivers rise").parent)
    assert tags() == ["Seas rise", "Surges rise", None]
    assert tags(aff_files="aff.docx") == ["Seas rise", "Rivers rise", None]


def test_only_changed_files_make_new_rounds(cup, tmp_path):
    before = ids(cup)
    moved = shutil.move(cup.parent, tmp_path / "moved") / "cup.toml"
    case(moved.parent / "north/aff.docx", "Seas rise")
    assert ids(moved) == before
    case(moved.parent / "north/aff.docx", "Seas fall")
    assert {pair for pair, id in ids(moved).items() if id != before[pair]} == {
        ("north", "south"),
        ("north", "west"),
    }


def test_keeping_a_side_to_its_files_makes_new_rounds(tmp_path):
    plan = filed_plan(tmp_path)
    assert not set(ids(plan).values()) & set(ids(plan, files_only="neg").values())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"files_only": "both"}, "no side called"),
        ({"neg_files": [], "files_only": "neg", "resolution": ""}, '"North": The neg is kept to its files'),
        ({"neg_files": "gone.docx"}, "no file or folder called"),
        ({"neg_files": "gone/*.docx"}, "No file matches"),
        ({"neg_files": []}, "no cards for this resolution"),
        ({"library": "gone.duckdb"}, "no library at"),
        ({"resolution": [RESOLUTION, "Resolved: Tides."]}, "fits one resolution"),
    ],
)
def test_files_that_cannot_work_are_refused_before_any_round(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        Tournament(filed_plan(tmp_path, **options), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_file_in_the_working_folder_is_not_taken_for_the_plans(cup, tmp_path, monkeypatch):
    shutil.move(cup.parent / "neg.docx", tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="No file matches"):
        read_plan(cup)


@pytest.mark.slow
def test_rounds_with_files_resume_and_then_replay_without_the_originals(tmp_path, cli):
    plan, out = filed_plan(tmp_path, files_only=["aff", "neg"]), tmp_path / "out"
    plan["entrants"]["North"]["require"] = "contention: volcanoes"
    assert Tournament(plan, out, answerer=Scripted(qwen=RuntimeError("down"))).run().counts["failed"] == 2
    for kept in out.glob("rounds/*/files"):
        shutil.rmtree(kept)
    answerer = Scripted()
    results = Tournament(plan, out, answerer=answerer).run()
    assert set(answerer.calls) == {"qwen"} and all(each.counts for each in results.rounds)
    for original in tmp_path.glob("*.docx"):
        original.unlink()
    for outcome, row in zip(results.rounds, results.tables()["rounds"], strict=True):
        round = replay(out / "rounds" / outcome.id)
        assert f"{outcome.aff} sinks" in round.speeches[0].text and f"{outcome.neg} sinks" not in str(round)
        assert "Dikes are enough" in round.speeches[1].text and round.settings.is_kept_to_files("neg")
        assert (row["aff_blocks"], row["neg_blocks"]) == (1, 1)
    assert 'North did not run "contention: volcanoes", which was required, in 1 round.' in results.notes
    assert cli("replay", out).out.count("the same") == 2
    again = Tournament(plan, tmp_path / "again", rejudge=out, judges=model("new"), answerer=Scripted()).run()
    assert all(each.counts for each in again.rounds)


@pytest.mark.slow
def test_in_mirrored_pairs_only_the_player_named_for_files_has_them(tmp_path):
    saved = practice(format="short", playbook=short_plan(tmp_path)["playbook"]).folder
    options = {
        "model": model("debater"),
        "judges": model("judge"),
        "answerer": Scripted(),
        "out": tmp_path / "o",
    }
    report = bench_pairs(
        saved, ["solo+files", "solo"], aff_files=case(tmp_path / "a.docx", "Yaks"), **options
    )
    cases = {
        each.aff: read_round(f"{report.folder}/rounds/{each.id}").speeches[0].text for each in report.rounds
    }
    assert "Yaks" in cases["solo+files"] and "Yaks" not in cases["solo"]
