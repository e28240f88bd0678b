import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from debater.bench.search import measure_quality
from debater.bench.search.cards import write_rows
from debater.bench.search.quality import half_of
from debater.bench.search.speed import same_ranking
from debater.core.cards import words_in
from debater.library.rows import card_from_row
from tests.library.shelf import filler, write_jsonl


def test_generated_cards_have_the_length_and_underlining_of_real_ones(tmp_path):
    write_rows(tmp_path / "rows.parquet", 300, seed=0)
    cards = [card_from_row(row, "s") for row in pq.read_table(tmp_path / "rows.parquet").to_pylist()]
    words = sum(len(each.text.split()) for each in cards)
    underlined = sum(len(words_in(each.text, each.underline).split()) for each in cards)
    assert len({each.id for each in cards}) == 300
    assert (words / 300, underlined / words) == pytest.approx((650, 0.4), rel=0.06)


def test_the_same_top_ten_allows_only_ties_to_move():
    scores = np.array([3, 2, 2, 1, 0], np.float32)
    assert same_ranking(scores, [0, 2, 1, 3])
    assert not any(same_ranking(scores, other) for other in ([1, 0, 2, 3], [0, 1, 2], [0, 1, 2, 4]))


def test_duplicates_fall_in_one_half():
    assert len({half_of(each.but(origin=each.origin.but(group="7"))) for each in filler(20)}) == 1
    assert {half_of(each) for each in filler(20)} == {"tune", "report"}


@pytest.mark.slow
@pytest.mark.parametrize("in_body", [True, False])
def test_a_tag_finds_its_card_only_through_the_body(tmp_path, in_body):
    pytest.importorskip("bm25s")
    rows = [
        {"tag": f"key{n}", "text": f"{each.text} {f'key{n}' * in_body}"} for n, each in enumerate(filler(40))
    ]
    results = measure_quality([write_jsonl(tmp_path / "rows.jsonl", rows)], tmp_path)
    # With no match at all, bm25s still returns ten cards, and now and then the right one.
    assert [row.mrr for row in results] == pytest.approx([float(in_body)] * 3, abs=0.1)


@pytest.mark.slow
def test_the_command_times_the_peers_and_leaves_nothing(cli, tmp_path):
    pytest.importorskip("bm25s")
    run = cli("bench", "search", "--cards", 500, "--scale", 300, "--scratch", tmp_path, "--json")
    report = json.loads(run.out)
    assert [row["cards"] for row in report["scale"]] == [30, 400]
    assert {row["name"]: row["same_top_ten"] for row in report["speed"]}["bm25s"] == 1
    assert {(row["cards"], row["found"] > 0) for row in report["whole"]} == {(500, True)}
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_kept_library_is_searched_again_without_a_build(cli, tmp_path):
    command = ("bench", "search", "--cards", 0, "--keep", tmp_path, "--json", "--scale")
    first, again = (json.loads(cli(*command, 100).out) for _ in range(2))
    assert first["scale"] and not again["scale"]
    assert [row["found"] for row in again["whole"]] == [row["found"] for row in first["whole"]]
    assert "not 5,000" in cli(*command, 5000).err
