import time
from dataclasses import replace

import pytest

from debater.bench.scripted import ScriptedDebater
from debater.bench.serve import measure_delays
from debater.journal import read_events, read_round
from debater.render.word import cards_document
from debater.web.agent_lines import line_of
from tests.render.sample import sample
from tests.rounds import card, empty_round
from tests.web.served import before, page_with, posted, seeded, serving, started

pytestmark = pytest.mark.slow


def saved_round(site, url):
    return read_round(site.folder / url.rpartition("/")[2])


def test_a_round_that_a_restart_stopped_resumes_to_its_ballot(site, mock):
    mock.delay = 0.05
    with serving(site) as client:
        page_with(client, url := started(client), 'data-slot="1AC"')
    first, mock.delay = saved_round(site, url).speeches[0], 0
    with serving(site) as client:
        assert "Paused" in client.get(url).text
        posted(client, f"{url}/resume")
        page_with(client, url, "Reason for decision")
    assert saved_round(site, url).speeches[0] == first


def test_a_round_at_its_cap_goes_on_once_the_cap_is_raised(client):
    page_with(client, url := started(client, cap=0), "Raise the cap")
    posted(client, f"{url}/step", cap=5)
    page_with(client, url, "Paused at the cross-examination of the 1AC")


def test_the_total_cap_stops_rounds_transcripts_and_drills(site, mock):
    with serving(replace(site, total_cap=0)) as client:
        page_with(client, started(client), "spending cap")
        judged = posted(client, "/judge", transcript="1AC\nBuses help.\n\n1NC\nThey cost too much.")["go"]
        page_with(client, judged, "spending cap")
        drill = f"{seeded(site, sample())}/attempt?drill=1AR"
        assert "spending cap" in client.post(drill, json={"slot": "1AR", "text": "Extend it."}).text
    assert not mock.requests


def test_a_coach_can_step_in(client, site):
    url = started(client, stepwise=True)
    page_with(client, url, "Paused at")
    carded = next(move for move in saved_round(site, url).speeches[0].moves if move.cards)
    posted(client, f"{url}/swap", move=carded.id, query="island ferries hospital")
    posted(client, f"{url}/plan", text="Dalmora should run night buses.")
    posted(client, f"{url}/direct", side="neg", veto="kritik")
    round = saved_round(site, url)
    assert round.flow.moves[carded.id].cards[0].id != carded.cards[0].id
    assert "night buses" in round.speeches[0].text and round.directions[-1].veto == ("kritik",)
    posted(client, f"{url}/redo", slot="1AC")
    page_with(client, url, "Paused at")
    again = saved_round(site, url)
    assert (again.rewinds, len(again.speeches)) == (round.rewinds + 1, 1)


def test_cross_examination_is_live_in_both_directions(client, site):
    url = seeded(site, before("1NC").but(cross_examinations=()), humans=["1AC", "1AR"])
    posted(client, f"{url}/resume")
    page_with(client, url, "Your turn to answer")
    posted(client, f"{url}/answer", slot="1AC", text="The town pays.")
    page_with(client, url, "Your turn to answer")
    posted(client, f"{url}/end-questions", slot="1AC")
    page_with(client, url, "Your turn to cross-examine")
    posted(client, f"{url}/ask", slot="1NC", text="What is the status of the counterplan?")
    round = saved_round(site, url)
    assert round.cross_examinations[0].exchanges[0].answer == "The town pays."
    (said,) = round.questioning.cross_examination.exchanges
    assert said.question.startswith("What is the status") and said.answer


def test_an_uploaded_word_file_is_flowed_with_its_cards_and_a_wrong_target_is_refused(client, site):
    url = seeded(site, empty_round(), humans=["1AC"])
    cut = card(7, cite="Testor 25, a test's invention", origin={})
    document = cards_document("1AC", [cut])
    assert client.post(f"{url}/document?name=1AC.docx", content=document).status_code == 200
    flow = {"slot": "1AC", "position": ["Span"], "act": ["argue"], "also": [""], "attack": [""]}
    assert "not an argument on the flow" in client.post(f"{url}/give", json=flow | {"target": ["2NR.9"]}).text
    posted(client, f"{url}/give", **flow, target=[""])
    (move,) = saved_round(site, url).speeches[0].moves
    assert (move.position, move.cards[0].read) == ("Span", cut.read)


def test_taking_over_makes_a_copy_and_leaves_the_original(client, site):
    url = seeded(site, sample())
    original = (site.folder / "saved" / "journal.jsonl").read_bytes()
    copy = posted(client, f"{url}/fork", slot="2NR")["go"]
    page_with(client, copy, "Your turn to give the 2NR")
    assert (site.folder / "saved" / "journal.jsonl").read_bytes() == original


def test_the_opponent_researches_while_a_person_writes_and_stops_when_they_speak(client, site):
    url = started(client, humans=["1AC"])
    page_with(client, url, "Your turn to give the 1AC")
    folder = site.folder / url.rpartition("/")[2]
    for _ in range(300):
        if cut := [event for event in read_events(folder) if event.event == "cut"]:
            break
        time.sleep(0.1)
    assert {event.seat.slot for event in cut} == {"1NC"}
    assert cut[0].cut.tag not in client.get(url).text
    posted(client, f"{url}/flow", slot="1AC", text="Plan: Dalmora should run night buses. They carry nurses.")


def test_the_page_seats_a_chosen_player_and_shows_its_stage_and_the_librarians_posts(client, site, mock):
    mock.delay = 0.5
    url = started(client, stepwise=True, aff_player="solo")
    page_with(client, url, "Preparing the 1AC: working alone")
    page_with(client, url, "Paused at")
    events = read_events(site.folder / url.rpartition("/")[2])
    entries = filter(None, (line_of(event, empty_round().format) for event in events))
    assert "OPEN" in str([entry.fields for entry in entries if entry.seat and entry.seat.role == "librarian"])
    assert saved_round(site, url).settings.aff.player == "solo"


def test_the_benchmark_counts_deliveries_to_every_viewer():
    delays = measure_delays(ScriptedDebater(1, delay=0.01), rounds=1, viewers=2)
    assert delays.deliveries > 100 and 0 <= delays.median <= delays.worst
