"""A tournament as the first release left it: one round decided, and one stopped before its fourth speech."""

import tarfile
from pathlib import Path

import pytest

from debater import Tournament, read_results, read_round
from debater.core.addresses import without_addresses
from tests.tournaments import Scripted

ARCHIVE = Path(__file__).parents[2] / "fixtures" / "tournament-v1.tar.xz"


@pytest.fixture
def out(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "out"


def test_a_released_tournament_opens_and_resumes_with_only_what_is_missing(out):
    decided, stopped = read_results(out).rounds
    assert (decided.status, stopped.status, stopped.speeches) == ("decided", "failed", 3)
    spoken = read_round(out / "rounds" / stopped.id).speeches
    scripted = Scripted()
    kept, finished = Tournament(out.parent / "plan.toml", out, answerer=scripted).run().rounds
    assert kept.model_dump(mode="json") == without_addresses(decided.model_dump(mode="json"))
    assert (finished.id, finished.status) == (stopped.id, "decided")
    assert read_round(out / "rounds" / stopped.id).speeches[:3] == spoken
    assert finished.usage.calls - stopped.usage.calls == scripted.calls.total()


def test_naming_an_entrants_player_makes_other_rounds(out):
    plan = out.parent / "plan.toml"
    plan.write_text(plan.read_text("utf-8").replace("level =", 'player = "solo", level ='), "utf-8")
    assert Tournament(plan, out).estimate().to_play == 2
