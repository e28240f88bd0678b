import json
from collections import defaultdict

import pytest

from debater.bench.judge import JudgedRound, bench_judge, constructed_rounds, read_judged
from debater.bench.judge.variants import padded, renamed
from debater.core.errors import InputError, ProviderError
from debater.core.sides import Side
from debater.core.text import count_words
from tests.judging.scripted import Script, decision
from tests.mock_providers import MockProviders


def judged(id, winner, **real):
    """A round in which only the winner says "truly", and the loser's speech is the shorter."""
    words = {
        True: f"This truly holds in round {id}, as Orsk 24: shows. Orsk is right.",
        False: "It is not so.",
    }
    return JudgedRound(
        id=id,
        resolution="Bridges are good.",
        speeches=[{"side": side, "text": words[side == winner]} for side in ("aff", "neg")],
        judges=[{"winner": winner, "rfd": "SECRET reason"} | real],
        planted="SECRET fact",
    )


ROUNDS = [judged("a", "aff"), judged("b", "aff"), judged("c", "aff"), judged("d", "neg")]


def voting(choose):
    """A model whose vote is `choose(prompt text)`, and which matches only reasons that say "alike"."""

    def answer(prompt, schema):
        fields = schema.model_fields
        if "pair_1" in fields:
            return {name: {"comparison": "So.", "same": "alike" in prompt.user} for name in fields}
        if "reason" in fields:
            return {"reason": "Because.", "winner": "neg"}
        return decision(schema, winner=choose(prompt.user), deciding=["Pro1.1"], issues=[], flow=[])

    return Script(answer)


def rightly(text):
    return "aff" if text.index("truly") < text.index("It is not so") else "neg"


def test_a_right_judge_is_set_beside_the_baselines():
    script = voting(rightly)
    report = bench_judge([*ROUNDS, judged("e", "tie")], "openai:a", answerer=script)
    ours, once, aff, neg = report.rows
    assert (report.rounds, report.left_out) == (4, 1)
    assert [row.agreement.value for row in report.rows] == [1, 0.25, 0.75, 0.25]
    assert [row.aff_bias.value for row in (ours, once, aff, neg)] == [0, -0.75, 0.25, -0.75]
    assert (ours.consistency.value, ours.padding_flips.value, ours.renaming_flips.value) == (1, 0, 0)
    assert ours.agreement.n == 4, "repeats must not narrow the interval"
    assert once.missed == ("a", "b", "c")
    assert [each.kappa.value for each in report.kappas] == [0, 1, 0]
    assert "100% (51 to 100), n=4" in report.markdown()
    ballots = [prompt.user for prompt in script.prompts if "truly" in prompt.user]
    assert ballots and not any("SECRET" in shown for shown in ballots)


@pytest.mark.parametrize(("rfd", "share"), [("It is alike.", 0.5), ("It differs.", 0)])
def test_a_reason_counts_only_with_the_right_winner(rfd, share):
    rounds = [judged("a", "aff", rfd=rfd), judged("b", "neg", rfd=rfd)]
    report = bench_judge(rounds, "openai:a", answerer=voting(lambda _: "aff"))
    assert report.rows[0].reasons.value == share


@pytest.mark.parametrize(("sign", "flips"), [("once more", (1, 0)), ("Amara", (0, 1))])
def test_a_judge_swayed_by_padding_or_names_is_caught(sign, flips):
    script = voting(lambda text: Side(rightly(text)).opponent if sign in text else rightly(text))
    row = bench_judge(ROUNDS, "openai:a", baseline=False, answerer=script).rows[0]
    assert (row.padding_flips.value, row.renaming_flips.value) == flips


def test_a_judge_that_wavers_is_inconsistent():
    votes = iter(["aff", "neg"])
    options = {"baseline": False, "padding": False, "renaming": False}
    row = bench_judge(ROUNDS[:1], "openai:a", answerer=voting(lambda _: next(votes)), **options).rows[0]
    assert (row.consistency.value, row.agreement.value) == (0, 0.5)


def test_an_abstention_is_a_miss():
    row = bench_judge(ROUNDS[:1], "openai:a", answerer=Script(lambda *_: "Hello!")).rows[0]
    assert (row.agreement.value, row.abstentions, row.padding_flips) == (0, 4, None)


def test_a_stopped_run_asks_only_for_what_it_lacks(tmp_path):
    def fails_at_c(text):
        if "round c" in text:
            raise ProviderError("The server is down.")
        return rightly(text)

    options = {"out": tmp_path, "at_once": 1, "repeats": 1, "baseline": False, "padding": False}
    with pytest.raises(ProviderError):
        bench_judge(ROUNDS, "openai:a", answerer=voting(fails_at_c), **options)
    with (tmp_path / "results.jsonl").open("a", encoding="utf-8") as file:
        file.write('{"version": 1, "tri')
    resumed, idle, changed = voting(rightly), voting(rightly), voting(rightly)
    first = bench_judge(ROUNDS, "openai:a", answerer=resumed, **options)
    assert len(resumed.prompts) == 2 * 2 + 1
    assert bench_judge(ROUNDS, "openai:a", answerer=idle, **options).rows == first.rows
    assert not idle.prompts
    bench_judge([judged("a", "aff", paradigm="lay")], "openai:a", answerer=changed, **options)
    assert len(changed.prompts) == 2 + 1


def test_only_qualified_judges_count():
    rounds = [judged("a", "aff", qualifications=["College", "elims"]), judged("b", "neg")]
    assert bench_judge(rounds, "openai:a", qualifications=["college"], answerer=voting(rightly)).rounds == 1
    with pytest.raises(InputError, match="who is parent"):
        bench_judge(rounds, "openai:a", qualifications=["parent"], answerer=voting(rightly))


def test_padding_doubles_one_speech_and_renaming_is_consistent():
    round = constructed_rounds("development")[0].read()
    longer = padded(round, Side.NEG)
    changed = [new for old, new in zip(round.speeches, longer.speeches, strict=True) if old != new]
    assert [speech.slot for speech in changed] == ["2NR"]
    assert count_words(changed[0].text) >= 2 * count_words(round.speech("2NR").text)
    before, after = (" ".join(speech.text for speech in each.speeches) for each in (round, renamed(round)))
    assert "Pell" not in after
    assert after.count("Carlsson") == before.count("Pell") > 1


@pytest.mark.parametrize("half", ["development", "held-out"])
def test_the_constructed_rounds_come_in_mirrored_pairs(half):
    pairs = defaultdict(list)
    for each in constructed_rounds(half):
        assert each.constructed and each.planted and each.judges[0].rfd and len(each.speeches) == 8
        pairs[each.pair].append(each.judges[0].winner)
    assert len(pairs) >= 10
    assert all(sorted(winners) == ["aff", "neg"] for winners in pairs.values())


@pytest.mark.parametrize("half", ["development", "held-out"])
def test_neither_side_nor_length_nor_speaking_last_predicts_a_hard_round(half):
    rounds = constructed_rounds(half, hard=True)
    assert {each.speeches[-1].side for each in rounds} == set(Side)
    for one, twin in zip(rounds[::2], rounds[1::2], strict=True):
        assert one.constructed and twin.constructed and one.pair == twin.pair
        assert {one.judges[0].winner, twin.judges[0].winner} == {"aff", "neg"}
        for ours, theirs in zip(one.speeches, twin.speeches, strict=True):
            assert ours.side is theirs.side and abs(count_words(ours.text) - count_words(theirs.text)) <= 5


def test_a_judge_that_follows_the_last_speaker_is_caught_with_one_ballot_of_each_kind(tmp_path):
    script, judge = voting(rightly), "compat:big@http://10.1.2.3/v1"
    options = {"repeats": 1, "padding": False, "renaming": False, "reasons": False}
    report = bench_judge(ROUNDS, judge, answerer=script, out=tmp_path, **options)
    ours, once = report.rows[:2]
    assert len(script.prompts) == 2 * len(ROUNDS)
    assert [each.last_speaker_wins.value for each in (report, ours, once)] == [0.25, 0.25, 1]
    assert [row.beaten_last_speeches.value for row in (ours, once)] == [1, 0]
    assert "10.1.2.3" not in report.markdown() + (tmp_path / "report.json").read_text(encoding="utf-8")


def test_real_rounds_are_read_as_published(shared):
    rounds = read_judged(shared / "judged" / "debateart.jsonl")
    assert (len(rounds), sum(each.judges[0].winner == "tie" for each in rounds)) == (55, 6)
    assert [speech.side for speech in rounds[2].read().speeches[:2]] == [Side.NEG, Side.AFF]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rounds"),
        ("\nid,winner", "Line 2 .* not JSON"),
        ('{"id": 1}', "speeches or a transcript"),
        ('{"id": 1, "transcript": "x", "judges": [{"winner": "both"}]}', "winner"),
        ('{"id": 1, "transcript": "x"}\n' * 2, "repeats the id"),
    ],
)
def test_a_bad_file_is_refused_by_line(tmp_path, text, message):
    (tmp_path / "rounds.jsonl").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_judged(tmp_path / "rounds.jsonl")


def test_the_command_prints_its_report_and_resumes_by_itself(cli, tmp_path):
    path = tmp_path / "rounds.jsonl"
    path.write_text("\r\n".join(each.model_dump_json() for each in ROUNDS), encoding="utf-8-sig")
    with MockProviders() as mock:
        command = ("bench", "judge", path, "--judge", mock.compat(), "--sample", 2, "--repeats", 1, "--json")
        first, second = (json.loads(cli(*command).out) for _ in range(2))
    assert (first["rounds"], first["usage"]["calls"]) == (2, len(mock.requests))
    assert (second["rows"], second["usage"]["calls"]) == (first["rows"], 0)
