"""The flow in a browser: what stays in view, and the reader's place while the round goes on."""

import pypdfium2
import pytest

from debater.core.events import BallotCast, Noted, Seat, SpeechGiven
from debater.core.moves import Move
from debater.journal import Journal
from debater.render import notebook_html, to_html
from tests.render.sample import ballot
from tests.rounds import card, empty_round, then
from tests.web.served import seeded

pytestmark = pytest.mark.slow

PHONE = {"width": 390, "height": 844}
LINES = 18
LONG_CARD = card(1, read="The bridge shortens the trip. " * 45)
BALLOT = ballot("aff", rfd="I vote on 2AR.1.\n" * 60, deciding=["2NR.9"])


def long_round():
    """One sheet, on which every speech answers each line of the last. The 2AR gives each two answers."""
    first = [{"position": "Bridge", "cards": [LONG_CARD]}, *[{"position": "Bridge"}] * (LINES - 1)]
    round = then(empty_round(), *first, opens={"Bridge": "advantage"})
    while slot := round.next_slot:
        theirs = next(each for each in reversed(round.speeches) if each.side is not slot.side)
        round = then(
            round, *({"target": m.id} for m in theirs.moves for _ in range(1 + (slot.name == "2AR")))
        )
    return round


ROUND = long_round()


def cell(page, id):
    return page.locator(f"a.cell[data-move='{id}']")


def centre(locator):
    locator.evaluate("it => it.scrollIntoView({ block: 'center', inline: 'center' })")
    settle(locator.page)


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def spot(locator):
    box = locator.bounding_box()
    return box["x"], box["y"]


def near(place):
    return pytest.approx(place, abs=2)


def is_on_top(locator):
    """Whether a point near its start is in the window, with nothing over it."""
    return locator.evaluate(
        """it => {
            const box = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(box.left + 12, box.top + box.height / 2));
        }"""
    )


def turn_to(page, name):
    # A real click would first scroll the tab into view.
    page.locator(f"[aria-controls={name}]").dispatch_event("click")
    settle(page)


@pytest.fixture
def watch(page, client, site):
    """Open a round, and return a function that adds events to it and waits for the page to show them."""

    def audited():
        page.locator("#audit", has_text="checks found").wait_for(state="attached")
        settle(page)

    def opened(round):
        page.goto(f"{client.base_url}{seeded(site, round)}")
        page.locator("body[data-events]").wait_for()
        audited()
        journal = Journal(site.folder / "saved")

        def arrive(*events):
            for event in events:
                journal.append(event)
            page.locator(f"body[data-events='{len(journal.events)}']").wait_for()
            audited()

        return arrive

    return opened


@pytest.fixture(params=["page", "export", "notebook"])
def flow(request, page, tmp_path):
    """The page, showing the flow of the long round in each place where it is drawn."""
    if request.param == "page":
        request.getfixturevalue("watch")(ROUND)
        turn_to(page, "flow")
    else:
        shown = to_html(ROUND) if request.param == "export" else f"<!doctype html>{notebook_html(ROUND)}"
        (file := tmp_path / "round.html").write_text(shown, encoding="utf-8")
        page.goto(file.as_uri())
    return page


def test_a_sheets_name_and_column_heads_stay_over_their_cells(flow):
    for size in (flow.viewport_size, PHONE):
        flow.set_viewport_size(size)
        centre(far := cell(flow, "2AR.20"))
        head = flow.locator(".sheet th", has_text="2AR")
        assert is_on_top(far) and is_on_top(head) and is_on_top(flow.locator(".sheet h3"))
        assert head.bounding_box()["x"] == pytest.approx(far.bounding_box()["x"], abs=4)
        assert flow.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize("flow", ["page", "export"], indirect=True)
def test_the_selection_shows_the_whole_move_and_hides_no_column(flow):
    widen = flow.locator("[data-widen]")
    for change in (None, widen.click if widen.count() else None, lambda: flow.set_viewport_size(PHONE)):
        change and change()
        last = cell(flow, f"2AR.{2 * LINES}")
        last.evaluate("it => it.scrollIntoView({ block: 'end', inline: 'end' })")
        last.dispatch_event("click")
        assert ROUND.speeches[-1].moves[-1].text in flow.locator(".peek").inner_text()
        panel, sheet = flow.locator(".peek").bounding_box(), flow.locator(".sheet").bounding_box()
        is_beside = panel["x"] >= sheet["x"] + sheet["width"]
        is_below = panel["x"] <= sheet["x"] and panel["width"] >= sheet["width"]
        assert (is_beside or is_below) and is_on_top(last)
        flow.keyboard.press("Escape")


def test_every_printed_page_has_the_sheets_name_and_column_heads(page, tmp_path):
    (file := tmp_path / "round.html").write_text(to_html(ROUND), encoding="utf-8")
    page.goto(file.as_uri())
    page.evaluate("print = () => {}, null")
    page.get_by_role("button", name="Print the flow").click()
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    pages = ["".join(each.get_textpage().get_text_range().split()) for each in printed]
    assert len(pages) > 1
    assert all("Bridge" in text and "1ACAFF" in text and "2ARAFF" in text for text in pages)
    assert "…" not in "".join(pages)


@pytest.mark.parametrize("size", [None, PHONE], ids=["laptop", "phone"])
def test_each_tab_opens_where_it_was_left(page, watch, size):
    size and page.set_viewport_size(size)
    watch(ROUND.but(panel={0: BALLOT}))
    marks = {
        "speeches": page.locator("#speeches [data-move='2NC.9']"),
        "flow": cell(page, "2NR.9"),
        "ballot": page.locator(".rfd").nth(30),
    }
    places = {}
    for name, mark in marks.items():
        turn_to(page, name)
        centre(mark)
        places[name] = spot(mark)
    for name, mark in marks.items():
        turn_to(page, name)
        assert spot(mark) == near(places[name]), name


@pytest.mark.parametrize("size", [None, PHONE], ids=["laptop", "phone"])
def test_a_speech_its_marks_and_the_ballot_leave_the_reader_on_the_flow(page, watch, size):
    size and page.set_viewport_size(size)
    arrive = watch(ROUND.before("2AR"))
    turn_to(page, "flow")
    centre(chosen := cell(page, "2NR.9"))
    chosen.click()
    place, last = spot(chosen), ROUND.speeches[-1]
    new = Move(id="2AR.99", act="argue", position="Bridge", text="Otters would nest under the piers.")
    arrive(SpeechGiven(speech=last.but(moves=[*last.moves, new])), BallotCast(ballot=BALLOT))
    assert cell(page, new.id).locator(".flag").count() and "deciding" in page.locator(".peek").inner_text()
    assert chosen.is_visible()
    # On a laptop the new column makes the others narrower, so only the height is kept.
    assert spot(chosen)[1] == near(place[1])
    assert not size or spot(chosen) == near(place)
    assert page.locator("a.cell.chosen").get_attribute("data-move") == "2NR.9"
    assert (
        page.locator(".peek").is_visible() and page.locator("a.cell.related[data-move^='2AR']").count() == 2
    )
    assert page.locator("[aria-controls=ballot].news").count()


def test_open_cards_and_the_speech_being_read_stay_while_the_round_goes_on(page, watch):
    arrive = watch(ROUND.before("2AR"))
    page.locator(".order a", has_text="1AC").click()
    body = page.locator("#speeches .card blockquote")
    assert not body.is_visible()
    page.locator("#speeches .card summary").dispatch_event("click")
    place = spot(body)
    arrive(SpeechGiven(speech=ROUND.speeches[-1]), BallotCast(ballot=BALLOT))
    assert body.is_visible() and spot(body) == near(place)

    page.get_by_role("button", name="Replay").click()
    page.get_by_text("Replay: step 1 of").wait_for()
    assert body.is_visible()
    page.evaluate("scrollBy(0, 500)")
    page.get_by_role("button", name="Leave the replay").click()
    page.locator("#ballot .ballot").wait_for(state="attached")
    assert body.is_visible() and spot(body) == near(place)


def test_a_reader_who_has_not_moved_is_turned_to_each_speech_and_then_the_ballot(page, watch):
    arrive = watch(ROUND.before("2AR"))
    page.get_by_role("button", name="Open all cards").click()
    read = Move(id="2AR.1", act="argue", position="Bridge", text="Trips get shorter.", cards=[LONG_CARD])
    arrive(SpeechGiven(speech=ROUND.speeches[-1].but(moves=[read, *ROUND.speeches[-1].moves[1:]])))
    assert is_on_top(page.locator("[data-slot='2AR'] h2"))
    assert page.locator("[data-slot='2AR'] blockquote").is_visible()
    arrive(BallotCast(ballot=BALLOT))
    assert is_on_top(page.locator("#ballot h2.title"))


def test_the_prep_room_keeps_its_place_through_a_change_of_tab_and_a_break_in_the_stream(page, watch):
    arrive = watch(ROUND.but(panel={0: BALLOT}))
    notes = [Noted(seat=Seat(side=None, role="judge"), text=f"Note {count}.") for count in range(41)]
    arrive(*notes[:-1])
    centre(line := page.get_by_text("Note 12."))
    place = spot(line)
    turn_to(page, "steer")
    turn_to(page, "prep")
    assert spot(line) == near(place)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    arrive(notes[-1])
    assert spot(line) == near(place) and page.get_by_text("Note 40.").count() == 1
