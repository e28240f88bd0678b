"""The squad's page, a student's, and drills that go on a record."""

import pytest

from debater import Drill
from debater.api.attempts import keep
from debater.api.progress import progress
from debater.api.records import RecordLine
from debater.api.roster import add_student, student_key
from debater.web import Site
from debater.web.points_chart import points_chart
from tests.playing import STRONG
from tests.squad import SPEECH, TRANSCRIPT, Judging, files_with, kept_round
from tests.web.served import classroom, posted, serving, student


@pytest.fixture
def judge():
    return Judging(faults=["no signposts"])


@pytest.fixture
def site(judge):
    return Site(model=STRONG, answerer=judge)


def page_of(name):
    return f"/students/{student_key(name)}"


@pytest.mark.parametrize("points", [[25.0], [30.0], [28.4, 28.5], [25.0, 30.0, 27.3] * 20])
def test_every_score_that_is_drawn_lies_on_an_axis_of_at_least_two_points(points):
    about = {"id": "", "student": "", "kind": "round", "at": 0, "slots": (), "title": "", "folder": ""}
    chart = points_chart([RecordLine(points=each, **about) for each in (None, *points)])
    assert len(chart.scores) + chart.left_out == len(points) and chart.scores[-1].line.points == points[-1]
    assert all(0 <= each.x <= 100 and 0 <= each.y <= 100 for each in chart.scores)
    assert len(chart.ticks) >= 3 and set(chart.ticks) <= set(range(25, 31))


@pytest.mark.slow
def test_in_a_classroom_a_student_has_their_own_record_and_nobody_elses(site):
    kept_round()
    with classroom(site) as coach:
        ada, ben = student(coach, "Ada"), student(coach, "<b>Ben</b>")
        posted(coach, "/assignments", round="saved", slot="1AR", students=["Ada", "<b>Ben</b>"])
        posted(ada, "/rounds/saved/attempt?drill=1AR&student=<b>Ben</b>", slot="1AR", text=SPEECH)
        posted(ada, "/rounds/saved/cross-examination?slot=1AC&student=<b>Ben</b>", text="Who swims?")
        (line,), task = progress("Ada").attempts, progress("Ada").assignments[0]
        assert progress("<b>Ben</b>").attempts == ()
        assert ben.get("/students").headers["location"] == page_of("<b>Ben</b>")
        own = ben.get(page_of("<b>Ben</b>")).text
        assert "Give the 1AR" in own and "Ada" not in own and "<b>Ben" not in own
        assert "toll is too small" in ada.get(f"{page_of('Ada')}/attempts/{line.id}").text
        for url in ("?drill=1AR&student=Ada", "/cross-examination?slot=1AC&student=Ada"):
            text = ben.get(f"/rounds/saved{url}").text
            assert "your page" in text and not any(each in text for each in ("Ada", "too small", "Who swims"))
        adas = [page_of("Ada") + end for end in ("", ".csv", f"/attempts/{line.id}")]
        assert {ben.get(url).status_code for url in (*adas, "/students.csv")} == {403}
        assert ben.get(f"{page_of('<b>Ben</b>')}/attempts/{line.id}").status_code == 404
        changes = ("/students", "/assignments", f"/assignments/{task.id}/delete", f"{page_of('Ada')}/delete")
        assert {ada.post(url, json={}).status_code for url in changes} == {403}
        assert {coach.get(url).status_code for url in (*adas, "/students", "/students.csv")} == {200}
        assert "The sign-in" in posted(coach, f"{page_of('Ada')}/delete")["html"]
        assert ada.get(page_of("Ada")).status_code != 200 and files_with('"Ada"') == []


@pytest.mark.slow
def test_a_coach_assigns_a_real_document_and_sees_it_done(page, site, tmp_path):
    (path := tmp_path / "State finals.txt").write_text(TRANSCRIPT, "utf-8")
    with serving(site) as client:
        page.goto(f"{client.base_url}/students")
        page.get_by_label("Names, one to a line").fill("Ana\nBen\n ana ")
        page.get_by_role("button", name="Add to the roster").click()
        page.locator("#assign [type=file]").set_input_files(path)
        page.locator("#assign [name=slot]").select_option("2AC")
        page.get_by_role("button", name="Everyone").click()
        page.get_by_label("What to work on").fill("Answer the helicopters & the fog.")
        page.get_by_role("button", name="Assign", exact=True).click()
        page.get_by_text("0 of 2 done").wait_for()
        page.get_by_role("link", name="Ana", exact=True).click()
        page.get_by_role("link", name="Start: Give the 2AC").click()
        page.get_by_text("Answer the helicopters & the fog.").wait_for()
        page.locator("#desk textarea").first.fill("Fog grounds them for a third of the year.")
        page.get_by_role("button", name="Get feedback").click()
        page.get_by_role("heading", name="Attempt 1").wait_for()
        page.get_by_label("Who is drilling?").fill("ben")
        page.get_by_label("Who is drilling?").blur()
        page.get_by_role("link", name="Ben's page").wait_for()
        assert "Fog grounds" not in page.content() + page.locator("#desk textarea").first.input_value()
        page.goto(f"{client.base_url}/students")
        page.get_by_role("link", name="Ana: done").click()
        page.get_by_text("Is hard to flow").wait_for()


@pytest.mark.slow
def test_a_cross_examination_on_the_page_outlasts_a_reload_and_ends_on_the_record(page, site):
    kept_round()
    with serving(site) as client:
        page.goto(f"{client.base_url}/rounds/saved/cross-examination?slot=1AC&student=Ana")
        question = page.get_by_label("Your question")
        question.fill("Who crosses?")
        question.press("Enter")
        page.get_by_text("1AC.CX1").wait_for()
        question.fill("How many a day?")
        page.reload()
        posted(client, "/rounds/saved/cross-examination?slot=1AC&student=Ana", text="From another tab?")
        page.get_by_role("button", name="Ask", exact=True).click()
        page.get_by_text("moved on in another tab").wait_for()
        assert question.input_value() == "How many a day?"
        page.get_by_role("button", name="Stop, and get feedback").click()
        page.get_by_role("heading", name="Attempt 1").wait_for()
        page.get_by_role("link", name="Ana's page").click()
        page.get_by_role("link", name="Cross-examine the 1AC, attempt 1").wait_for()


@pytest.mark.slow
def test_a_students_page_shows_points_faults_and_notes_and_deleting_says_what_went(page, site, judge):
    folder = kept_round(humans=["1NR"], students={"1NR": add_student("Quillon")}, resolution="Bridges " * 20)
    for points in (27.0, 28.5):
        judge.said["points"] = points
        attempt = Drill(folder, "1AR", student="Quillon", answerer=judge).attempt(SPEECH)
    keep(attempt.but(notes=("One card is not highlighted.",)))
    with serving(site) as client:
        assert "One card is not highlighted." in client.get("/rounds/saved?drill=1AR&student=quillon").text
        page.goto(f"{client.base_url}{page_of('Quillon')}")
        page.get_by_role("img", name="lowest 27.0 and highest 28.5").wait_for()
        fault = page.locator(".fault-found", has_text="Is hard to flow")
        fault.locator("summary").click()
        assert fault.get_by_role("link").all_inner_texts() == [f"Give the 1AR, attempt {n}" for n in (2, 1)]
        page.set_viewport_size({"width": 390, "height": 844})
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete Quillon").click()
        page.get_by_text("The name from 1 round").wait_for()
        assert "Quillon" not in client.get("/rounds/saved").text + client.get("/").text
    assert files_with("Quillon") == []
