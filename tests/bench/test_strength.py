import json
import shutil
from collections import Counter

import pytest

from debater import CapReached, Debate, InputError, Move, read_round
from debater.bench.scripted import ScriptedDebater
from debater.bench.strength import bench_pairs, bench_strength
from debater.bench.strength.asking import OrderVerdict
from debater.bench.strength.hearing import heard, with_read_words_marked
from debater.bench.strength.scoring import bout
from debater.core.addresses import without_addresses
from debater.core.rounds import as_events
from debater.journal import Journal
from tests.playing import practice
from tests.tournaments import model, short_plan

WATERMARK = "Zebras outweigh."


class Panel:
    """Scripted debaters, a judge who says `choose(prompt)`, and a grader who faults each first tag."""

    def __init__(self, choose=lambda prompt: "A", tags=0):
        self.choose, self.tags, self.calls = choose, tags, []

    async def __call__(self, model, prompt, schema, seat):
        self.calls.append((model.id, seat, prompt))
        if "better" in schema.model_fields and seat.side is None:
            return json.dumps({"reasons": "Because.", "better": self.choose(prompt.user)})
        if seat.role == "grader":
            labels = [{"tag": n + 1, "reason": "So.", "overclaims": not n} for n in range(self.tags)]
            new = [{"words": "Zebras", "reason": "Unheard."}] * (WATERMARK in prompt.user)
            return json.dumps({"tags": labels, "new_arguments": new})
        return await ScriptedDebater(1)(model, prompt, schema, seat)

    def prompts(self, role):
        return [prompt for _, seat, prompt in self.calls if seat.role == role]

    @property
    def debaters(self):
        return [(seat, prompt) for _, seat, prompt in self.calls if seat.side]


@pytest.fixture
def marked(played, tmp_path):
    """A saved round whose 2NR and 2AR say only the watermark."""
    round = read_round(played)
    late = [each.but(moves=[move.but(text=WATERMARK) for move in each.moves]) for each in round.speeches[6:]]
    round = round.but(speeches=[*round.speeches[:6], *late])
    return Journal.create(tmp_path / "marked", round.settings, as_events(round)).folder


@pytest.fixture
def run(tmp_path):
    def run(rounds, panel, players=("saved", "solo"), **options):
        usual = {"slots": "2NR", "model": model("debater"), "judges": model("judge"), "cap": None}
        usual |= {"out": tmp_path / "out", "grading": False}
        return bench_strength(rounds, players, answerer=panel, **usual | options)

    return run


def test_a_judge_who_always_says_a_yields_only_splits(played, run):
    (against,) = run(played, Panel(), slots=["2NR", "2AR"]).against
    assert (against.wins, against.splits, against.losses) == (0, 2, 0)
    assert (against.states_won.value, against.comparisons_won.value, against.first_shown.value) == (0, 0.5, 1)


def test_a_speech_that_both_orders_prefer_wins_and_its_rival_loses(marked, run):
    report = run(marked, Panel(), judging=False)
    solo = heard(read_round(report.states[0].entries["solo"].folder).speech("2NR"))
    panel = Panel(lambda prompt: "A" if prompt.index(WATERMARK) < prompt.index(solo) else "B")
    (won,) = run(marked, panel).against
    (lost,) = run(marked, panel, players=["solo", "saved"]).against
    assert (won.wins, won.comparisons_won.value, won.first_shown.value) == (1, 1, 0.5)
    assert (lost.wins, lost.losses, len(panel.calls)) == (0, 1, 2)


def test_contestants_speak_in_order_as_their_player_and_never_see_later_speeches(marked, run):
    panel = Panel()
    report = run(marked, panel, players="solo", slots=["2ar", "2NR"], judging=False)
    assert list(dict.fromkeys(seat.slot for seat, _ in panel.debaters)) == ["2NR", "2AR"]
    assert {seat.slot for seat, prompt in panel.debaters if WATERMARK in prompt.user} == {"2AR"}
    fork = read_round(report.states[0].entries["solo"].folder)
    assert (fork.settings.neg.player, fork.speeches[-1].by) == ("solo", model("debater"))
    assert report.contestants[0].calls == len(panel.calls) == len(panel.debaters)


def test_separate_runs_fill_one_folder_and_no_call_is_repeated(played, run, tmp_path):
    for player in ("team", "solo"):
        run(played, Panel(), players=player, model=model(player), judging=False)
    moved, panel = shutil.move(played, tmp_path / "moved"), Panel()
    first = run(moved, panel, players=None, grading=True)
    assert [each.models for each in first.contestants] == [(model("team"),), (model("solo"),)]
    assert Counter(seat.role for _, seat, _ in panel.calls) == {"judge": 2, "grader": 2}
    assert run(moved, panel, players=None, grading=True).states == first.states
    assert len(panel.calls) == 4


def test_a_run_that_the_cap_stops_goes_on_where_it_stopped(played, run, tmp_path):
    whole, parts = Panel(), Panel()
    run(played, whole, out=tmp_path / "whole", at_once=1)
    with pytest.raises(CapReached):
        run(played, parts, cap=1e-9, at_once=1)
    run(played, parts, at_once=1)
    assert len(parts.calls) == len(whole.calls)


def test_two_judges_take_one_order_each_after_the_same_opening(played, run):
    panel = Panel()
    (state,) = run(played, panel, judges=[model("one"), model("two")]).states
    one, two = state.bouts[0].preferences
    assert (one.judge, two.judge, one.shown) == (model("one"), model("two"), two.shown[::-1])
    first, second = panel.prompts("judge")
    opening, round = first.user[: first.shared[0]], read_round(played)
    assert second.user.startswith(opening) and first.user != second.user
    assert heard(round.speech("1AR")) in opening
    assert round.cross_examinations[-1].exchanges[0].answer in opening
    assert heard(round.speech("2AR")) not in first.user and "compat:" not in first.user


def test_the_layout_does_not_tell_who_wrote_a_speech(played):
    speech = read_round(played).speech("1AC").but(roadmap="First this. Then that.")
    extra = Move(id="1AC.99", act="claim", position="Another", text="Then that.")
    renamed = [move.but(position="Other", part="", id=f"{move.id}0") for move in speech.moves]
    other = speech.but(by="person", roadmap="First this.", moves=[extra, *renamed], verbatim=speech.text)
    assert heard(other) == heard(speech)
    assert all(card.cite in heard(speech) for card in speech.cards)


def test_the_grader_sees_whole_cards_and_its_labels_are_counted(played, run):
    speech = read_round(played).speech("1AC")
    panel = Panel(tags=len(speech.cards))
    report = run(played, panel, slots="1AC", grading=True, grader=model("grader"))
    saved = report.contestants[0]
    assert (saved.tags, saved.overclaims, saved.late_speeches) == (len(speech.cards), 1, 0)
    flagged = report.states[0].entries["saved"].grade.overclaims[0]
    assert flagged.words == next(move.text for move in speech.moves if move.cards)
    assert {name for name, seat, _ in panel.calls if seat.role == "grader"} == {"grader"}
    for card in speech.cards:
        text = with_read_words_marked(card)
        assert text.replace("⟦", "").replace("⟧", "") == card.text and text in panel.prompts("grader")[0].user
        assert all(f"⟦{card.text[start:end]}⟧" in text for start, end in card.read_spans)


def test_new_arguments_are_counted_where_none_may_be_made(marked, run):
    report = run(marked, Panel(), grading=True)
    assert [(each.late_speeches, each.new_arguments) for each in report.contestants] == [(1, 1), (1, 0)]
    assert "model-labelled" in report.markdown()


def test_unusable_replies_are_unscored_and_ungraded_not_lost_or_clean(played, run):
    report = run(played, Panel(lambda _: "neither"), slots="1AC", grading=True)
    (against,) = report.against
    assert (against.unscored, against.losses, against.states_won) == (1, 0, None)
    assert (report.contestants[0].graded, report.contestants[0].overclaim_rate) == (0, None)
    assert run(played, Panel(), slots="1AC").against[0].splits == 1


def test_an_order_with_more_judges_counts_no_more():
    def choice(*shown):
        return OrderVerdict(judge="j", shown=shown, reasons="", preferred=shown[0])

    found = bout("x", "y", [choice("x", "y"), choice("y", "x"), choice("x", "y")])
    assert (found.result, found.share) == ("split", 0.5)


def test_a_persons_seat_is_played_only_if_named_and_unasked_questions_stay_unasked(run, tmp_path):
    debate = practice(humans="neg", out=tmp_path / "sparring")
    debate.run()
    options = {"players": "solo", "judging": False}
    assert [state.slot for state in run(debate.folder, Panel(), slots=(), **options).states] == ["1AC"]
    fork = read_round(run(debate.folder, Panel(), slots="1NC", **options).states[0].entries["solo"].folder)
    assert fork.speech("1NC").by == model("debater") and not fork.cross_examination("1AC").exchanges
    panel = Panel()
    for wrong, fix in [({"slots": "2AC"}, "earlier --slot"), ({"slots": "1NC"}, "leave out the contestant")]:
        with pytest.raises(InputError, match=fix):
            run(debate.folder, panel, **wrong)
    assert not panel.calls


def test_a_copy_of_a_round_does_not_count_twice(played, run, tmp_path):
    assert len(run([played, shutil.copytree(played, tmp_path / "copy")], Panel()).states) == 1


@pytest.mark.slow
def test_pairs_put_each_player_on_each_side(tmp_path):
    plan, panel = short_plan(tmp_path), Panel()
    source = practice(format="short", playbook=plan["playbook"]).folder
    options = {"model": model("debater"), "judges": model("judge"), "out": tmp_path / "out", "cap": 1000}
    report = bench_pairs(source, answerer=panel, **options)
    rounds = [Debate.resume(folder).round for folder in (tmp_path / "out").glob("pairs/*/rounds/*")]
    seats = {(each.settings.aff.player, each.settings.neg.player) for each in rounds}
    assert seats == {("team", "solo"), ("solo", "team")}
    won = sum(each.settings.team(each.winner).player == "team" for each in rounds)
    (against,) = report.against
    assert (against.pairs, against.ballots_for, against.ballots_against) == (1, won, 2 - won)
    assert bench_pairs(source, answerer=(idle := Panel()), **options) == report and not idle.calls


@pytest.mark.slow
def test_the_command_reports_kept_results_without_a_call(played, run, cli, tmp_path):
    report = run(played, Panel())
    words = ["bench", "strength", played, "--player", "saved", "--player", "solo", "--slot", "2NR"]
    words += ["--judge", model("judge"), "--no-grade", "--out", tmp_path / "out"]
    assert cli(*words).out.strip() == report.markdown()
    shared = without_addresses(report.model_dump(mode="json"))
    assert json.loads(cli(*words, "--json").out)["states"] == shared["states"]


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        (["--player", "duo"], "Choose among team, solo, simple, saved"),
        (["--player", "team"], "--no-judge"),
        (["--slot", "3AR"], "Choose one of 1AC"),
        (["nowhere"], "is not a round"),
        (["--pairs", "1", "--slot", "1AC"], "Leave out --slot"),
        (["--pairs", "1", "--player", "team", "--player", "saved"], "whole round"),
    ],
)
def test_a_mistake_names_its_fix(cli, words, fix):
    result = cli("bench", "strength", *words)
    assert result.code == 1 and fix in result.err
