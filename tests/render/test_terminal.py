import io

import pytest
from rich.console import Console

from debater.core.events import Called, Noted, Questioned, Searched, Seat, Usage
from debater.core.sides import Side
from debater.render import LiveView, labels, show_card, show_flow
from tests.render.sample import MARK, events_of, sample

SEAT = Seat(side="neg", role="researcher", slot="1NC", chat="Secret DA")
WORK = [
    Searched(seat=SEAT, query="secret query", offered=("a", "b")),
    Noted(seat=SEAT, text="secret note", warning=True),
    Called(key="k", seat=SEAT, model="m", reply="{}", usage=Usage(calls=1, input_tokens=1500, cost=0.5)),
]


def console(terminal=False, width=200):
    return Console(file=io.StringIO(), force_terminal=terminal, width=width, _environ={"TERM": "xterm"})


def watched(events, terminal=False, **options):
    screen = console(terminal)
    with LiveView(screen, **options) as view:
        for event in events:
            view.on_event(event)
    return screen.file.getvalue()


def test_a_file_gets_plain_lines_with_each_speech_the_ballot_and_the_cost():
    shown = watched([*WORK, *events_of(sample())])
    assert "\x1b" not in shown
    for words in ("secret query", "Trips get shorter", "Who pays", "The affirmative wins.", "1,500", "$0.50"):
        assert words in shown
    assert labels.FICTION in shown


@pytest.mark.parametrize("terminal", [False, True])
def test_a_hidden_sides_preparation_never_shows(terminal):
    assert "secret" in watched(WORK, terminal, hide=Side.AFF).lower()
    assert "secret" not in watched(WORK, terminal, hide=Side.NEG).lower()


@pytest.mark.parametrize("width", [60, 400])
def test_untrusted_text_cannot_steer_the_terminal(width):
    round = sample("[/b]\x1b]0;x\x07\x1b[2J\x9b")
    screen = console(True, width)
    show_flow(screen, round, [MARK])
    show_card(screen, round.cards[0], full=True)
    for shown in (screen.file.getvalue(), watched(events_of(round), True)):
        assert "[/b]" in shown
        assert not any(code in shown for code in ("\x1b]", "\x07", "\x1b[2J", "\x9b"))


def test_an_exchange_is_printed_once_though_the_journal_repeats_it():
    cx = sample().cross_examinations[0]
    shown = watched([Questioned(cross_examination=cx, finished=False), Questioned(cross_examination=cx)])
    assert shown.count("Who pays") == 1


def test_a_resumed_view_goes_on_from_the_rounds_cost():
    assert "$0.75" in watched(WORK, round=sample())


def test_a_pause_gives_the_cursor_back_until_it_ends():
    screen = console(True)
    with LiveView(screen) as view:
        with view.pause():
            paused = screen.file.getvalue()
        resumed = screen.file.getvalue()
    assert paused.rfind("\x1b[?25h") > paused.rfind("\x1b[?25l")
    assert resumed.rfind("\x1b[?25l") > resumed.rfind("\x1b[?25h")
