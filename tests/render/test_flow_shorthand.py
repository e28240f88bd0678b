"""Who writes a move's shorthand, who sees it, and who never does."""

import io
import re

import pytest
from rich.console import Console

from debater import Debate, Team, read_round
from debater.api.example import EXAMPLE
from debater.core.shorthand import shorthand_of
from debater.render import notebook_html, show_flow, to_html, to_json, to_markdown
from tests.playing import Listening, lines_in, practice
from tests.reading.test_flowing import REPLIES, at, reply, run
from tests.rounds import card, empty_round, then

LONG = "Trips get shorter for everyone; the bridge replaces a ferry that takes an hour."
ROUND = then(
    empty_round(),
    {"position": "Bridge", "text": LONG},
    {
        "position": "Bridge",
        "text": "Fog keeps helicopters down.",
        "shorthand": "<b>Otters",
        "cards": [card(1)],
    },
    opens={"Bridge": "advantage"},
)


def in_a_terminal(round):
    console = Console(file=io.StringIO(), width=200)
    show_flow(console, round)
    return console.file.getvalue()


@pytest.mark.parametrize(
    "flow_of",
    [
        lambda round: to_html(round).partition('id="flow"')[2],
        lambda round: notebook_html(round).partition('flow"')[2].partition("<table")[2],
        lambda round: to_markdown(round).partition("## Flow")[2],
        in_a_terminal,
    ],
    ids=["page", "notebook", "markdown", "terminal"],
)
def test_every_flow_shows_shorthand_and_authors_in_place_of_the_words(flow_of):
    flow = flow_of(ROUND)
    assert all(words in flow for words in ("Trips get shorter for everyone", "Otters", "Testor 25"))
    assert "replaces a ferry" not in flow and "helicopters" not in flow


def test_shorthand_stays_text_and_the_speech_keeps_its_words():
    assert all("<b>Otters" not in view and LONG in view for view in (to_html(ROUND), to_markdown(ROUND)))
    assert [move["shorthand"] for move in to_json(ROUND)["speeches"][0]["moves"]] == ["", "<b>Otters"]


def test_a_drill_in_a_terminal_shows_whole_what_there_is_to_answer(cli, played):
    round = read_round(played)
    shown = " ".join(cli("drill", played, "1AR").out.split())
    assert all(move.text in shown for slot in ("2NC", "1NR") for move in round.speech(slot).moves)
    assert not all(move.text in shown for move in round.speech("2AC").moves)


def otters(seat, schema, given):
    writing = given.get("writing", given)
    for line in lines_in(writing) if schema in {"Writing", "SoloTurn"} else ():
        line["shorthand"] = "Otters swim"


@pytest.mark.parametrize("player", [pytest.param("team", marks=pytest.mark.slow), "solo"])
def test_a_writers_shorthand_is_kept_with_its_move_and_not_spoken(player):
    debate = practice(Listening(otters), aff=Team(player=player), case_only=True)
    speech = debate.step()
    assert {move.shorthand for move in read_round(debate.folder).speeches[0].moves} == {"Otters swim"}
    assert "Otters" not in speech.text


def test_no_opponent_or_judge_is_shown_shorthand(played):
    heard = Listening(otters)
    debate = Debate.resume(played, answerer=heard)
    debate.redo("2NR")
    assert "Otters swim" in {move.shorthand for move in debate.run().speech("2NR").moves}
    assert {"judge", "writer"} <= {seat.role for seat, _ in heard.calls}
    assert not [seat for seat, prompt in heard.calls if seat.side != "neg" and "Otters" in str(prompt)]


def test_the_flowing_model_writes_it_for_a_persons_speech_once_for_each_pointer():
    answers = reply(at(1, "Budget", theirs=["1NC.1"]) | {"shorthand": "Tolls pay"}, at(4, "", "signpost"))
    off = reply(at(1, "Budget") | {"shorthand": "Helicopters solve"}, Budget="DA")
    round, *_ = run(replies=REPLIES | {"1NC": off, "2AC": answers})
    assert [move.shorthand for move in round.speech("2AC").moves] == ["Tolls pay"]
    shown = [(bool(move.cards), move.shorthand) for move in round.speech("1NC").moves]
    assert shown == [(False, ""), (True, "Helicopters solve")]


def test_the_example_has_shorthand_for_every_move_and_says_who_added_it():
    round = read_round(EXAMPLE)
    assert all(move.shorthand == shorthand_of(move) for move in round.flow.moves.values())
    assert re.search("model added .*shorthand afterwards", round.settings.note)
