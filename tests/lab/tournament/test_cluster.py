"""The command against a mock provider: here, and on a real Dask scheduler with two worker processes."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from debater import InputError
from debater.bench.scripted import scripted_answer
from debater.bench.tournament import Workload, bench_tournament
from debater.core.events import BallotCast, Called, SpeechGiven
from debater.journal import read_events
from debater.lab.tournament import Tournament, replay
from tests.lab.tournament.test_files import filed_plan
from tests.mock_providers import MockProviders
from tests.tournaments import model, other_library, short_plan

pytestmark = pytest.mark.slow


def scripted(request):
    return scripted_answer(request.user, request.schema)


def until(happened, seconds=180):
    deadline = time.monotonic() + seconds
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def spawn(tmp_path):
    with ExitStack() as stack:

        def spawn(*arguments, **environment):
            log = stack.enter_context((tmp_path / "processes.log").open("ab"))
            command = [sys.executable, "-m", *map(str, arguments)]
            process = subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        yield spawn


@pytest.fixture
def scheduler(spawn, tmp_path):
    pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    options = ("--host", "127.0.0.1", "--port", 0, "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    process = spawn("distributed.cli.dask_scheduler", *options, "--scheduler-file", file)
    until(lambda: file.exists() and file.read_text(encoding="utf-8").rstrip().endswith("}"))
    process.address = json.loads(file.read_text(encoding="utf-8"))["address"]
    return process


def test_the_command_survives_being_killed(tmp_path, spawn, cli):
    with MockProviders(scripted, delay=0.1) as mock:
        plan = short_plan(tmp_path)
        (tmp_path / "cup.toml").write_text(
            f'format = "short"\nplaybook = "playbook"\njudges = ["{mock.compat("judge")}"]\nrepeats = 2\n'
            f'[entrants]\nfirst = "{mock.compat("a")}"\nsecond = "{mock.compat("b")}"\n',
            encoding="utf-8",
        )
        command = ("tournament", tmp_path / "cup.toml", "--out", tmp_path / "out")
        assert cli(*command, "--cap", 0).code == 1 and not mock.requests
        process = spawn("debater", *command)
        until(lambda: len(mock.requests) > 20)
        process.kill()
        process.wait()
        before = len(mock.requests)
        result = cli(*command, "--json")
        printed = json.loads(result.out)
        assert result.code == 0 and "Estimated cost" in result.err and "[4/4]" in result.err
        assert [(each["aff"], each["neg"]) for each in printed["rounds"]] == [
            tuple(plan["entrants"]),
            tuple(plan["entrants"])[::-1],
        ] * 2
        assert all(each["winner"] in ("aff", "neg") for each in printed["rounds"])
        assert len(mock.requests) - before < printed["usage"]["calls"] <= len(mock.requests)
        assert "Win rate" in cli(*command).out


def test_killing_a_worker_loses_no_round_and_counts_none_twice(tmp_path, spawn, scheduler):
    library = other_library(tmp_path / "cards.duckdb")
    (tmp_path / "case.md").write_text(
        "# Contention 1: Buses\n\nVillages lose their buses each year.\n", encoding="utf-8"
    )
    entrants = {
        "first": "openai:gpt",
        "second": {"model": "openai:gpt", "cases": {"1AC": tmp_path / "case.md"}},
    }
    settings = {
        "resolutions": "Resolved: Fund village buses.",
        "library": library.path,
        "judges": "openai:gpt",
    }
    plan = short_plan(tmp_path, entrants=entrants, repeats=3, calls_at_once=2, **settings)
    event, said = Tournament(plan, tmp_path / "out"), []
    # The workers alone have the key, and find the library in their own data folder.
    (tmp_path / "theirs").mkdir()
    library.close()
    shutil.move(library.path, tmp_path / "theirs")
    with MockProviders(scripted, delay=0.15) as mock, ThreadPoolExecutor() as pool:
        options = ("--no-nanny", "--nthreads", 2, "--host", "127.0.0.1", "--no-dashboard")
        options += ("--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path / "scratch")
        environment = mock.environment | {"DEBATER_HOME": str(tmp_path / "theirs")}
        victim, _ = (
            spawn("distributed.cli.dask_worker", scheduler.address, *options, **environment) for _ in range(2)
        )
        with pytest.importorskip("distributed").Client(scheduler.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=180)
        running = pool.submit(event.run, scheduler.address, notify=said.append)
        try:
            until(lambda: len(list(event.folder.rglob("journal.jsonl"))) >= 4 or running.done())
            victim.kill()
            results = running.result(timeout=300)
        finally:
            scheduler.kill()
    assert [(each.status, each.error) for each in results.rounds] == [("decided", "")] * 6
    assert len({each.id for each in results.rounds}) == len(list((event.folder / "rounds").iterdir())) == 6
    assert sum(each.wins + each.losses for each in results.entrants) == 12
    assert any("Lost the worker" in line for line in said)
    for outcome in results.rounds:
        events = read_events(event.folder / "rounds" / outcome.id)
        assert [each.speech.slot for each in events if isinstance(each, SpeechGiven)] == ["1AC", "1NC", "1AR"]
        assert sum(isinstance(each, BallotCast) for each in events) == 1
        keys = [each.key for each in events if isinstance(each, Called) and each.accepted]
        assert len(keys) == len(set(keys))
    # Only calls that were in flight at the kill are paid for twice; the mock goes on serving those.
    assert 0 <= len(mock.requests) - results.usage.calls <= 3
    assert mock.most_at_once <= 4
    replay(event.folder / "rounds" / results.rounds[1].id, tmp_path / "theirs" / "cards.duckdb")


def test_files_go_to_the_workers_with_each_round_and_when_it_is_resumed(tmp_path, spawn, scheduler):
    options = ("--no-nanny", "--nthreads", 2, "--host", "127.0.0.1", "--no-dashboard")
    options += ("--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path / "scratch")
    spawn("distributed.cli.dask_worker", scheduler.address, *options, DEBATER_HOME=str(tmp_path / "theirs"))
    with MockProviders(scripted) as mock:
        plan = filed_plan(tmp_path, judges=mock.compat(), calls_at_once=1)
        for entrant in plan["entrants"].values():
            entrant["model"] = mock.compat("debater")
        capped, whole = (Tournament(plan, tmp_path / "out", cap=cap) for cap in (1e-6, 10))
        for original in tmp_path.glob("*.docx"):
            original.unlink()
        assert capped.run(scheduler.address).counts["unfinished"] == 2 and list(
            tmp_path.glob("out/*/*/files")
        )
        results = whole.run(scheduler.address)
    for outcome in results.rounds:
        round = replay(tmp_path / "out" / "rounds" / outcome.id)
        assert f"{outcome.aff} sinks" in round.speeches[0].text and "Dikes" in round.speeches[1].text


def test_workers_share_one_cap_and_one_limit(tmp_path, spawn, scheduler):
    options = ("--no-nanny", "--nthreads", 2, "--host", "127.0.0.1", "--no-dashboard")
    options += ("--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path / "scratch")
    spawn("distributed.cli.dask_worker", scheduler.address, *options)
    with MockProviders(scripted, delay=0.05) as mock:
        entrants = {"first": mock.compat("a"), "second": mock.compat("b")}
        plan = short_plan(tmp_path, entrants=entrants, judges=mock.compat(), calls_at_once=1)
        results = Tournament(plan, tmp_path / "out", cap=1e-6).run(scheduler.address)
        assert results.counts["unfinished"] == 2 and len(mock.requests) == results.usage.calls == 1
        results = Tournament(plan, tmp_path / "out").run(scheduler.address)
    assert results.counts["decided"] == 2 and mock.most_at_once == 1
    assert len(mock.requests) == results.usage.calls


def test_losing_the_scheduler_is_an_error_and_not_a_wait(tmp_path, scheduler):
    def kill_it(line):
        if "no workers" in line:
            scheduler.kill()

    event = Tournament(short_plan(tmp_path, judges=model("judge")), tmp_path / "out")
    with pytest.raises(InputError, match="Lost the Dask scheduler"):
        event.run(scheduler.address, notify=kill_it)


def test_the_benchmark_compares_three_runs():
    figures = bench_tournament(Workload(format="lincoln-douglas", delay=0), rounds=2, at_once=2)
    assert [run.rounds for run in (figures.one_by_one, figures.one_wave, figures.whole)] == [3, 2, 2]
    assert figures.speed_up == pytest.approx(figures.one_by_one.seconds / 3 * 2 / figures.whole.seconds)
