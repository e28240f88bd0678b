"""An extension that keeps up further moves of its own side."""

import io
import json
from types import SimpleNamespace

from rich.console import Console

from debater import render
from debater.cli.sparring import corrected
from debater.core.sides import Side
from debater.core.strategy import is_new
from debater.reading.transcripts import read_transcript
from debater.render import labels
from debater.web import corrections
from tests.rounds import empty_round, speech, then

CASE = then(empty_round(), {"position": "Trips"}, {"position": "Trips"}, opens={"Trips": "advantage"})
ANSWERED = then(CASE, {"target": "1AC.1"})
EXTENSION = {"act": "extend", "target": "1AC.1", "also": ["1NC.1"], "keeps": ["1AC.2"]}
ROUND = then(ANSWERED, EXTENSION)


def test_it_points_at_every_move_that_it_extends():
    assert labels.pointers(ROUND.flow.moves["2AC.1"]) == [
        ("extends", ("1AC.1", "1AC.2")),
        ("answers", ("1NC.1",)),
    ]


def test_every_flow_says_where_a_kept_move_is_extended():
    terminal = Console(file=io.StringIO(), width=300)
    render.show_flow(terminal, ROUND)
    for shown in (terminal.file.getvalue(), render.to_html(ROUND), render.to_markdown(ROUND)):
        assert shown.count("extended in 2AC.1") == 1


def test_json_gives_it_and_reads_it_back():
    data = render.to_json(ROUND)
    assert data["speeches"][2]["moves"][0]["keeps"] == ["1AC.2"]
    assert read_transcript(json.dumps(data)).round.speeches == ROUND.speeches


def test_a_person_can_add_and_remove_it_at_the_terminal():
    debate, wanted = SimpleNamespace(round=ANSWERED), ROUND.speeches[-1]
    draft = speech(ANSWERED, {"position": "Trips"})
    assert corrected(debate, draft, "1 extends 1ac.1, 1AC.2 and 1NC.1") == wanted
    assert corrected(debate, wanted, "1 on trips") == draft
    assert corrected(debate, wanted, "1 answers 1NC.1").moves[0].keeps == ()


def test_a_person_can_add_and_remove_it_on_the_page():
    row = {"slot": "2AC", "position": ["Trips"], "act": ["extend"], "target": ["1AC.1"], "attack": [""]}
    draft, wanted = speech(ANSWERED, {"position": "Trips"}), ROUND.speeches[-1]
    assert (
        corrections.corrected(ANSWERED, draft, corrections.Corrections(also=["1ac.2, 1NC.1"], **row))
        == wanted
    )
    assert (
        corrections.corrected(ANSWERED, wanted, corrections.Corrections(also=[""], **row)).moves[0].keeps
        == ()
    )


def test_keeping_up_what_was_let_go_is_a_new_argument():
    let_go = then(then(then(ANSWERED, EXTENSION | {"keeps": []})))
    (move,) = speech(let_go, EXTENSION).moves
    assert is_new(let_go.flow, Side.AFF, move)
    assert not is_new(let_go.flow, Side.AFF, move.but(keeps=()))
