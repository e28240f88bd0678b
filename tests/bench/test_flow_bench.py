import json

import pytest

from debater.api.example import EXAMPLE
from debater.bench.flow import bench_flow
from debater.bench.flow.scoring import scored
from debater.bench.flow.stripping import bare_words
from debater.core.errors import InputError
from debater.journal import read_round


@pytest.fixture(scope="module")
def round():
    return read_round(EXAMPLE).before("2AC")


def changed(round, change):
    last = round.speeches[-1]
    return round.but(speeches=(*round.speeches[:-1], last.but(moves=[change(move) for move in last.moves])))


def test_a_flow_agrees_with_itself_and_not_with_one_whose_arrows_or_sheets_are_wrong(round):
    same, differing = scored(round, round)
    assert (same.right_target, same.arrows_right, differing) == (same.answers, same.arrows, [])
    unlinked, differing = scored(round, changed(round, lambda move: move.but(target=None, also=())))
    assert (unlinked.right_sheet, unlinked.right_target, len(differing)) == (same.answers, 0, same.answers)
    sheet = round.speeches[-1].positions[0].name
    assert scored(round, changed(round, lambda move: move.but(position=sheet)))[0].right_sheet == 0


def test_bare_words_have_no_ids_and_run_on_by_sheet(round):
    speech = changed(round, lambda move: move.but(text="See 1AC.2 and 1AC 3.")).speeches[-1]
    text = bare_words(speech, round, run_on=True)
    assert text.count("See 1AC and 1AC.") == len(speech.moves)
    assert text.count("\n\n") <= len({move.position for move in speech.moves})


def test_a_model_that_fails_is_scored_as_the_baseline_and_the_report_says_so(round, tmp_path):
    async def answerer(*_):
        return "Happy to help!"

    out = tmp_path / "differing.jsonl"
    report = bench_flow(
        {"a": round}, "openai:any", speed=False, disagreements=out, cap=None, answerer=answerer
    )
    baseline, model = report.rows
    assert model.score == baseline.score
    assert model.notes[0] in report.markdown()
    lines = [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]
    assert len(lines) == model.score.answers - model.score.right_target


def test_a_round_with_no_answers_is_refused(round):
    with pytest.raises(InputError, match="answers another"):
        bench_flow({"a": round.before("1NC")})
