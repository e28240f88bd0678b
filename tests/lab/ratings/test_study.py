import csv
import json
import re
from random import Random
from statistics import fmean

import pytest

from debater import CapReached, Card, InputError, Move, Speech, read_round, write_case
from debater.bench.scripted import ScriptedDebater
from debater.core.positions import Position
from debater.core.spreadsheets import to_csv
from debater.journal import Playbook
from debater.lab.ratings import make_packets
from debater.lab.ratings.advantages import advantages_in, advantages_in_file, distinct
from debater.lab.ratings.scoring import analyse
from debater.lab.ratings.sheets import Rating
from debater.lab.ratings.study import MEASURES, Item, Key
from debater.render import round_document
from tests.tournaments import Scripted, model


@pytest.mark.slow
def test_packets_hide_the_source_and_their_sheets_reveal_it(tmp_path, cli):
    write_case(model=model("gpt"), out=tmp_path / "theirs", answerer=ScriptedDebater(7))
    (tmp_path / "secret-team.docx").write_bytes(round_document(read_round(tmp_path / "theirs")))
    study = {"human": tmp_path / "*.docx", "model": model("gpt"), "advantages": 1, "packets": 2, "raters": 3}
    out = tmp_path / "out"
    with pytest.raises(InputError, match="needs 40"):
        make_packets(study | {"advantages": 20}, out, answerer=Scripted())
    with pytest.raises(CapReached):
        make_packets(study, out, cap=0.01, answerer=Scripted())
    packets = make_packets(study, out, answerer=Scripted())
    with pytest.raises(InputError, match="already has packets"):
        make_packets(study, out, answerer=Scripted())
    assert "No sheet has a score" in cli("rating", "score", out).err

    items = {
        item["code"]: item for item in json.loads((out / "key.json").read_text(encoding="utf-8"))["items"]
    }
    for sheet in packets.glob("*/*.csv"):
        page = sheet.with_suffix(".html").read_text(encoding="utf-8")
        rows = list(csv.DictReader(sheet.read_text(encoding="utf-8").splitlines()))
        assert re.findall(r"<h2>Item (\w+)", page) == [row["item"] for row in rows]
        assert sorted(items[row["item"]]["author"] for row in rows) == ["human", "ours"]
        assert "Fiction" in page and not re.search(r"secret-team|gpt|Advantage \d|Debater", page)
        marks = {"ours": 4, "human": 2}
        filled = [row | dict.fromkeys(MEASURES, marks[items[row["item"]]["author"]]) for row in rows]
        sheet.write_text(to_csv(filled).replace('""', "=1+1"), encoding="utf-8")
    scores = json.loads(cli("rating", "score", out, "--json").out)
    assert (scores["raters"], len(scores["ratings"])) == (3, 12)
    assert [(each["ours"]["mean"], each["difference"]["value"]) for each in scores["measures"]] == [
        (4, 2)
    ] * 3
    assert "'=1+1" in (out / "tables" / "ratings.csv").read_text(encoding="utf-8")
    assert "<circle" in (out / "results.html").read_text(encoding="utf-8")
    assert "4.00 ± 0.00" in cli("rating", "score", out, packets).out


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1. Buses fail---villages empty", "Buses fail — villages empty."),
        ("A] it’s “too late”.", 'It\'s "too late".'),
        ("Buses fail. Okafor ’24", "Buses fail."),
        ("2.5 million ride low-cost buses", "2.5 million ride low-cost buses."),
        ("U.S. buses fail", "U.S. buses fail."),
    ],
)
def test_tags_from_both_sources_are_set_in_one_style(typed, shown):
    cards = [Card(tag=typed, cite="Okafor 2024", author="Okafor", year=2024, text=text) for text in "ab"]
    speech = Speech(
        slot="1AC",
        side="aff",
        speaker="1A",
        seconds_allowed=60,
        positions=[Position(name="Buses", kind="advantage", side="aff")],
        moves=[Move(id="1AC.1", act="argue", position="Buses", signpost="First,", text=typed, cards=cards)],
    )
    assert advantages_in(speech, "", Playbook().position_kinds())[0].claims[0].text == shown


@pytest.mark.slow
def test_an_advantage_that_a_team_read_twice_is_rated_once(shared):
    book = Playbook()
    files = [shared / "word" / "nuclear" / f"pro-0{number}.docx" for number in (2, 3)]
    found = [each for file in files for each in advantages_in_file(file, book.format("hs-policy"), book)]
    assert (len(found), len(distinct(found))) == (6, 3)


@pytest.mark.parametrize(("advantages", "raters"), [pytest.param(3, 5, marks=pytest.mark.slow), (9, 5)])
def test_the_interval_holds_a_known_difference(advantages, raters):
    """Advantages differ, raters differ in harshness and in taste, and ours are half a point up."""
    rng, found = Random(advantages), []
    items = [
        Item(code=f"{author}{count}", author=author, packet=1, origin="", words=1, cards=2)
        for author in ("ours", "human")
        for count in range(advantages)
    ]
    for _ in range(200):
        worth = {item: 2.75 + 0.5 * (item.author == "ours") + rng.gauss(0, 0.5) for item in items}
        ratings = []
        for rater in range(raters):
            harshness, taste = rng.gauss(0, 0.4), rng.gauss(0, 0.3)
            for item in items:
                score = worth[item] + harshness + taste * (item.author == "ours") + rng.gauss(0, 0.5)
                ratings.append(Rating(rater=str(rater), item=item.code, scores={"quality": score}))
        key = Key(resolution="", models=(), fiction=False, items=items)
        found.append(analyse(key, ratings).measures[0].difference)
    held = fmean(each.low <= 0.5 <= each.high for each in found)
    print(f"{advantages} advantages a source: {held:.1%}")
    assert 0.93 <= held <= 0.995
    assert fmean(each.value for each in found) == pytest.approx(0.5, abs=0.08)
