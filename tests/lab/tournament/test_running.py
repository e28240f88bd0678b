import csv
import json
import shutil
import time

import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from debater import InputError, ProviderError, read_round
from debater.core.events import Called
from debater.journal import read_events
from debater.lab.tournament import Tournament, read_results, replay
from tests.tournaments import Scripted, model, other_library, short_plan

CASE = "# Contention 1: Buses\n\nVillages lose their buses each year, and people cannot reach {}.\n"


@pytest.fixture
def run(tmp_path):
    def run(answerer=None, out="out", options=None, **settings):
        plan = short_plan(tmp_path, **settings)
        return Tournament(plan, tmp_path / out, answerer=answerer or Scripted(), **options or {}).run()

    return run


def statuses(results):
    return [outcome.status for outcome in results.rounds]


@pytest.mark.slow
def test_a_tournament_is_played_once_and_saved_in_every_form(run, tmp_path, cli):
    names = {"=cmd()": model("claude"), "<script>x</script>": model("gpt")}
    scripted, out = Scripted(), tmp_path / "out"
    results = run(scripted, entrants=names)
    assert [(each.aff, each.neg) for each in results.rounds] == [tuple(names), tuple(names)[::-1]]
    assert results.usage.calls == scripted.calls.total()
    assert sum(each.usage.calls for each in results.entrants) == results.usage.calls - scripted.calls["qwen"]
    for outcome in results.rounds:
        saved = read_round(out / "rounds" / outcome.id)
        assert outcome.winner == saved.winner is not None
        assert (outcome.seed, outcome.prompts) == (saved.settings.seed, saved.settings.prompts)
        assert saved.settings.aff.model == names[outcome.aff]
    assert read_results(out) == results
    with (out / "tables" / "rounds.csv").open(newline="", encoding="utf-8") as file:
        assert [row["aff"] for row in csv.DictReader(file)] == ["'=cmd()", "<script>x</script>"]
    assert pq.read_table(out / "tables" / "rounds.parquet")["aff"].to_pylist() == list(names)
    page = (out / "results.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "<circle" in page and "Fiction" in page
    shared = (out / "results.html", out / "results.json", *(out / "tables").glob("*.csv"))
    assert "@http" in names["=cmd()"] and not any(b"@http" in each.read_bytes() for each in shared)

    again = Scripted()
    assert run(again, entrants=names) == results
    (out / "rounds" / results.rounds[0].id / "outcome.json").write_text("{", encoding="utf-8")
    assert run(again, entrants=names) == results
    assert not again.calls
    assert cli("replay", out).out.count("the same") == 2


@pytest.mark.slow
def test_a_replay_notices_a_changed_speech(run, tmp_path):
    folder = tmp_path / "out" / "rounds" / run().rounds[0].id
    assert replay(folder).speeches == read_round(folder).speeches
    events = [json.loads(line) for line in (folder / "journal.jsonl").read_bytes().splitlines()]
    [event for event in events if event["event"] == "speech"][1]["speech"]["moves"][0]["text"] = "Altered."
    (folder / "journal.jsonl").write_text(
        "".join(json.dumps(event) + "\n" for event in events), encoding="utf-8"
    )
    with pytest.raises(InputError, match=r"The 1NC in .* does not replay"):
        replay(folder)


@pytest.mark.parametrize("error", [ProviderError("It is down."), ZeroDivisionError("It is down.")])
@pytest.mark.slow
def test_a_failed_round_is_no_loss_and_is_taken_up_again(run, error):
    first = Scripted(gpt=error)
    results = run(first)
    assert statuses(results) == ["failed", "failed"]
    assert all(each.winner is None and "It is down." in each.error for each in results.rounds)
    assert [(each.losses, each.failed, each.rating) for each in results.entrants] == [(0, 2, None)] * 2
    second = Scripted()
    results = run(second)
    assert statuses(results) == ["decided", "decided"]
    assert results.usage.calls == first.calls.total() + second.calls.total()


@pytest.mark.parametrize("fault", [ProviderError("No such model."), "Lovely weather."])
@pytest.mark.slow
def test_a_round_with_no_vote_is_failed_and_only_its_judge_is_asked_again(run, fault):
    assert statuses(run(Scripted(qwen=fault))) == ["failed", "failed"]
    again = Scripted()
    assert statuses(run(again, judges=[model("mistral")])) == ["decided", "decided"]
    assert set(again.calls) == {"mistral"}


@pytest.mark.slow
def test_a_panel_may_grow_but_a_new_one_needs_a_new_folder(run, tmp_path):
    before = run()
    grown = Scripted(llama=ProviderError("It is down."))
    results = run(grown, judges=[model("qwen"), model("llama")])
    assert statuses(results) == ["decided", "decided"] and results.judges[1].abstained == 2
    grown = Scripted()
    assert run(grown, judges=[model("qwen"), model("llama")]).judges[1].votes == 2
    assert set(grown.calls) == {"llama"}
    with pytest.raises(InputError, match="--rejudge"):
        run(judges=[model("mistral")])

    journals = {path: path.read_bytes() for path in (tmp_path / "out").rglob("journal.jsonl")}
    panel = Scripted()
    results = run(panel, "again", judges=[model("mistral"), model("grok")], rejudge=str(tmp_path / "out"))
    assert set(panel.calls) == {"mistral", "grok"} and results.usage.calls == panel.calls.total()
    assert [each.id for each in results.rounds] == [each.id for each in before.rounds]
    assert results.agreement[0].same.n == 2
    assert journals == {path: path.read_bytes() for path in journals}
    folders = [tmp_path / out / "rounds" / results.rounds[0].id for out in ("out", "again")]
    assert replay(folders[1]).speeches == read_round(folders[0]).speeches


@pytest.mark.slow
def test_one_cap_covers_every_round_and_every_run(run, tmp_path):
    whole = sum(each.charged for each in run(out="whole", repeats=2).rounds)
    results = run(repeats=2, cap=whole * 0.4)
    spent = sum(each.charged for each in results.rounds)
    assert whole * 0.4 <= spent < whole * 0.55
    assert results.counts["failed"] == 0 and results.counts["decided"] == 1
    assert all("cap" in each.error for each in results.rounds if not each.counts)
    idle = Scripted()
    run(idle, repeats=2, cap=whole * 0.4)
    assert not idle.calls
    forecast = Tournament(short_plan(tmp_path, repeats=2), tmp_path / "out").estimate()
    assert (forecast.to_play, forecast.spent) == (3, pytest.approx(spent))
    assert sum(each.charged for each in run(repeats=2).rounds) == pytest.approx(whole)


@pytest.mark.slow
def test_rounds_share_a_providers_limits(run, tmp_path):
    scripted = Scripted(delay=0.005)
    results = run(scripted, calls_at_once={"compat": 1}, calls_per_minute=3000)
    assert scripted.most_at_once == 1
    events = [event for each in results.rounds for event in read_events(tmp_path / "out/rounds" / each.id)]
    times = [event.at for event in events if isinstance(event, Called)]
    assert max(times) - min(times) > (len(times) - 3) * 60 / 3000


@pytest.mark.slow
def test_fixed_cases_are_read_in_turn_on_their_own_side(run, tmp_path):
    for name in ("work", "school"):
        (tmp_path / f"{name}.md").write_text(CASE.format(name), encoding="utf-8")
    entrants = {
        "ours": model("gpt"),
        "human": {"model": model("gpt"), "cases": {"1ac": str(tmp_path / "*.md")}},
    }
    results = run(entrants=entrants, repeats=2)
    firsts = [read_round(tmp_path / "out/rounds" / each.id).speeches[0] for each in results.rounds]
    assert [speech.by == "person" for speech in firsts] == [False, True, False, True]
    assert "school" in firsts[1].text and "work" in firsts[3].text
    replay(tmp_path / "out/rounds" / results.rounds[1].id)


@pytest.mark.slow
def test_a_changed_entrant_is_never_mixed_with_its_old_rounds(run):
    before = run()
    after = run(entrants={"first": model("claude"), "second": {"model": model("gpt"), "without": "flow"}})
    assert not {each.id for each in before.rounds} & {each.id for each in after.rounds}
    assert any("2 saved rounds" in note for note in after.notes)


@pytest.mark.slow
def test_an_interrupted_run_keeps_its_calls_even_if_the_folder_moves(run, tmp_path):
    def interrupt(progress):
        if progress.spent:
            raise KeyboardInterrupt

    first, second = Scripted(delay=0.3), Scripted()
    with pytest.raises(KeyboardInterrupt):
        Tournament(short_plan(tmp_path), tmp_path / "old", answerer=first).run(on_progress=interrupt)
    asked = first.calls.total()
    time.sleep(0.4)
    assert first.calls.total() == asked
    shutil.move(tmp_path / "old", tmp_path / "out")
    results = run(second)
    assert statuses(results) == ["decided", "decided"]
    assert second.calls.total() < results.usage.calls


@pytest.mark.slow
def test_a_folder_takes_one_run_one_library_and_no_other_files(run, tmp_path):
    (tmp_path / "out").mkdir()
    with FileLock(tmp_path / "out" / ".lock"), pytest.raises(InputError, match="Another process"):
        run()
    with pytest.raises(InputError, match="holds no tournament"):
        run(out="playbook")
    resolution = run().rounds[0].resolution
    other = other_library(tmp_path / "other.duckdb")
    with pytest.raises(InputError, match="another library"):
        run(resolutions=resolution, library=other.path)
    (tmp_path / "out" / "results.json").write_text('{"version": 99}', encoding="utf-8")
    with pytest.raises(InputError, match="newer Debater"):
        read_results(tmp_path / "out")


@pytest.mark.slow
def test_a_damaged_journal_fails_its_own_round_alone(run, tmp_path):
    with (tmp_path / "out/rounds" / run().rounds[0].id / "journal.jsonl").open("a") as journal:
        journal.write("nonsense\n")
    results = run()
    assert statuses(results) == ["failed", "decided"] and "damaged" in results.rounds[0].error


def test_a_missing_key_stops_it_before_anything_is_written(tmp_path):
    with pytest.raises(ProviderError, match="ANTHROPIC_API_KEY"):
        Tournament(short_plan(tmp_path, judges="anthropic:claude"), tmp_path / "out").run()
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_replay_checks_speeches_that_took_searches_and_no_call(run, tmp_path):
    small = {"first": model("smollm"), "second": model("smollm")}
    journal = tmp_path / "out/rounds" / run(entrants=small).rounds[0].id / "journal.jsonl"
    events = [json.loads(line) for line in journal.read_bytes().splitlines()]
    events = [event for event in events if event["event"] != "called" or not event["seat"]["side"]]
    next(event for event in events if event["event"] == "speech")["speech"]["moves"][0]["text"] = "Altered."
    journal.write_text("".join(json.dumps(event) + "\n" for event in events), encoding="utf-8")
    with pytest.raises(InputError, match="The 1AC in"):
        replay(journal.parent)
