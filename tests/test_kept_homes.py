"""A data folder from each release opens whole, and its work goes on."""

import hashlib
import html
import json
import re
import tarfile
from pathlib import Path

import pytest

import debater
from debater.bench.scripted import ScriptedDebater
from debater.prep.research.saved import TopicState
from tests.fixtures.keep_home import WORDS, read
from tests.fixtures.keep_squad import STUDENT, site_in
from tests.squad import SPEECH
from tests.tournaments import Scripted
from tests.web.served import PASSCODE, classroom, guest, posted

FIXTURES = Path(__file__).parent / "fixtures"


def unpack(path, home):
    with tarfile.open(path) as archive:
        archive.extractall(home, filter="data")
    for file in (*home.rglob("*.json"), *home.rglob("*.jsonl")):
        file.write_text(file.read_text("utf-8").replace("@HOME@", json.dumps(str(home))[1:-1]), "utf-8")


@pytest.fixture(params=sorted(FIXTURES.glob("home-v*.tar.xz")), ids=lambda path: path.name)
def home(request, fresh_home):
    unpack(request.param, fresh_home)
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


@pytest.fixture
def squad(fresh_home):
    unpack(FIXTURES / "squad-v1.tar.xz", fresh_home)
    return fresh_home


def test_a_kept_squad_has_its_records_and_its_assistants_draft(squad):
    record = debater.progress(STUDENT)
    assert [each.points for each in record.attempts] == [28.0, 28.0]
    assert [each.note for each in record.assignments] == ["Weigh the toll."]
    assert len(record.rounds) == 1 and len(record.faults) >= 2
    assert "Finals" in [each.title for each in debater.list_rounds()]
    assistant = debater.Assistant()
    assistant.write_speech("assistants")
    assistant.write_speech("assistants", give="anyway")
    speech = debater.read_round(squad / "rounds" / "assistants").speech("1NC")
    assert "Nobody misses a shift" in speech.text and len(speech.cards) == 1


@pytest.mark.slow
def test_a_kept_student_signs_in_to_her_drafts_and_prep(squad):
    with classroom(site_in(squad)) as coach:
        hers = guest(coach)
        assert (
            hers.post("/class/sign-in", json={"name": STUDENT, "passcode": "another one"}).status_code >= 400
        )
        posted(hers, "/class/sign-in", name=STUDENT, passcode=PASSCODE)
        assert "zebras" in posted(hers, "/speech/edits?slot=1AC&in=practice")["html"]
        assert "zebras" in posted(hers, "/rounds/saved/draft/edits?drill=2AC")["html"]
        attempts = set(
            re.findall(
                r'href="(/students/[^"]*attempt[^"]*)"', hers.get("/students", follow_redirects=True).text
            )
        )
        assert any(SPEECH[:30] in hers.get(html.unescape(url)).text for url in attempts)
        for client, count in ((hers, 3), (coach, 4)):
            work = set(re.findall(r'href="(/prep/[^"]*\d{8}-\d{6}-\w+)"', client.get("/prep").text))
            assert len(work) == count
            assert all("is-done" in client.get(url).text for url in work)
            assert all(client.get(f"{url}/word").content.startswith(b"PK") for url in work)
    (findings,) = squad.glob("research/*/findings.json")
    assert TopicState.model_validate_json(findings.read_bytes()).positions
