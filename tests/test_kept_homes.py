"""A data folder from each release opens whole, and its work goes on."""

import hashlib
import json
import tarfile
from pathlib import Path

import pytest

import debater
from debater.bench.scripted import ScriptedDebater
from tests.fixtures.keep_home import WORDS, read
from tests.tournaments import Scripted

ARCHIVES = sorted((Path(__file__).parent / "fixtures").glob("home-v*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def home(request, fresh_home):
    with tarfile.open(request.param) as archive:
        archive.extractall(fresh_home, filter="data")
    for path in (*fresh_home.rglob("*.json"), *fresh_home.rglob("*.jsonl")):
        text = path.read_text("utf-8").replace("@HOME@", json.dumps(str(fresh_home))[1:-1])
        path.write_text(text, "utf-8")
    # Every release has named a drill's folder after the path of its round, which is another one here.
    source = fresh_home / "rounds" / "finished"
    key = f"{source}\0{[speech.text for speech in debater.read_round(source).before('1AR').speeches]}"
    (drill,) = fresh_home.glob("drills/*-1AR")
    drill.rename(drill.with_name(f"{hashlib.sha256(key.encode()).hexdigest()[:12]}-1AR"))
    return fresh_home


def test_everything_reads_as_it_did_in_the_release_that_wrote_it(home):
    kept = json.loads((home / "kept.json").read_text("utf-8"))
    assert all(kept.values()) and read(home) == kept


@pytest.mark.slow
def test_its_round_its_drill_and_its_tournament_go_on(home):
    given = debater.read_round(home / "rounds" / "stopped").speeches
    round = debater.Debate.resume(home / "rounds" / "stopped", answerer=ScriptedDebater()).run()
    assert round.speeches[:1] == given and round.winner
    drill = debater.Drill(home / "rounds" / "finished", "1AR", answerer=ScriptedDebater())
    assert drill.attempt(WORDS).number == 2
    scripted = Scripted()
    results = debater.Tournament(home / "plan.toml", home / "tournament", answerer=scripted).run()
    assert [each.status for each in results.rounds] == ["decided"] * 2 and not scripted.calls
