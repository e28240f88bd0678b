"""A data folder as a squad leaves it after some weeks, and every view of it that the pages have."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from debater import Library
from debater.api.assignments import assign
from debater.api.example import example
from debater.api.progress import progress
from debater.api.roster import student_key
from debater.core.faults import FAULTS
from debater.journal import read_round
from tests.building import waiting_round
from tests.prep.researching import RESOLUTION, articles
from tests.prep.test_scouting import OURS
from tests.web.prepping import CUT, Staff, case_file, ended, ordered, sent
from tests.web.served import page_with, posted, seeded

STUDENTS = ("Ada Okafor", "Ben", "Guadalupe Villanueva-Whitfield")
SPEECH = (
    "On the disadvantage, extend our first answer: the money is already set aside, so there is no trade-off."
    "\n\nOn the case, they concede that the villages have no other way to reach a clinic."
)
TRANSCRIPT = (
    "1AC\nWe affirm the resolution, and the plan builds a bridge. The ferry is slow.\n\n"
    "1NC\nThe order is the disad. The toll is high.\n\n2AC\nThe toll is less than the ferry fare."
)


class CoachingStaff(Staff):
    """Its judge thinks a little better of each attempt, and keeps finding the same few faults."""

    attempts = 0

    async def __call__(self, model, prompt, schema, seat):
        if "comments" not in schema.model_fields:
            return await super().__call__(model, prompt, schema, seat)
        self.attempts += 1
        said = {
            "comments": "You extended 2AC.1 with its warrant, but never said why it outweighs their impact.",
            "fix": "Open with one sentence that compares the two impacts, then go line by line.",
            "points": 27 + self.attempts * 7 % 20 / 10,
            "faults": list(FAULTS)[-3:][: 1 + self.attempts % 3],
            "dropped": ["1NC.1"],
        }
        return json.dumps({name: said[name] for name in schema.model_fields})


def furnish(site, coach, scratch, attempts=2):
    """Fill the site through its coach's client. Returns the addresses that cannot be known beforehand."""
    Library(site.library).add_cards(OURS, "ours")
    round, ada = read_round(example()), STUDENTS[0]
    asked = round.before("2AC").but(cross_examinations=round.cross_examinations[:2])
    waiting_round(site.folder / "turn", site.debater, students={"2AC": ada})
    cx = asked.but(cross_examinations=round.cross_examinations[:1])
    seeded(site, cx, name="asking", humans=["1AC", "1AR"], students={"1AC": ada, "1AR": ada}, note="")
    seeded(site, asked, name="stopped", cap=0, note="")
    posted(coach, "/rounds/stopped/resume")
    page_with(coach, "/rounds/stopped", "Raise the cap")
    posted(coach, "/rounds/stopped/rename", title="Tuesday scrimmage")
    seeded(site, round, name="drilled", note="")
    posted(coach, "/students", names="\n".join(STUDENTS))
    assign(site.folder / "drilled", "1AR", STUDENTS, note="Collapse to one advantage.", rounds=site.folder)
    assign(site.folder / "drilled", "1AC", STUDENTS[:2], kind="ask", due="2040-05-01", rounds=site.folder)
    for name in (*[ada] * attempts, *[STUDENTS[1]] * (attempts - 2)):
        posted(coach, f"/rounds/drilled/attempt?drill=1AR&student={name}", slot="1AR", text=SPEECH)
    posted(coach, f"/rounds/drilled/cross-examination?slot=1AC&student={ada}", text="Who drives the buses?")
    sources = [sent(coach, "research", path) for path in sorted(articles(scratch / "read").iterdir())]
    work = {
        "case": ordered(coach, "case", player="solo"),
        "scout": ordered(coach, "scout", files=[sent(coach, "scout", case_file(scratch))]),
        "research": ordered(coach, "research", resolution=RESOLUTION, files=sources),
        "cut": ordered(coach, "cut", **CUT, authors="Ada Okafor", date="2024"),
        "capped": ordered(coach, "cut", **CUT, cap=0),
    }
    for url in work.values():
        ended(coach, url)
    student = f"/students/{student_key(ada)}"
    attempt = f"{student}/attempts/{progress(ada).attempts[0].id}"
    return work | {"student": student, "attempt": attempt, "card": f"/library/card/{OURS[0].id}"}


def press(*selectors):
    return lambda page: [page.locator(f"{each} >> visible=true").first.click() for each in selectors]


def tab(name, *then):
    return lambda page: (
        page.keyboard.press("Escape"),
        press(f"[role=tab][aria-controls={name}]", *then)(page),
    )


def unfold(page):
    page.evaluate("document.querySelectorAll('details.more-options').forEach((it) => (it.open = true))")


def write(page):
    page.keyboard.press("Escape")
    if not page.is_visible(".writing"):
        press("[data-show=write]")(page)
    page.get_by_label("Your speech").fill(SPEECH)


def add_a_block(page):
    write(page)
    if not page.locator(".piece[data-kind=block]").count():
        press("[data-show=blocks]", ".offer .add")(page)
        page.wait_for_selector(".piece[data-kind=card]", state="attached")
        press("[data-show=write]")(page)


def open_a_card(page):
    write(page)
    press("[data-show=heard]", ".offer button:has-text('Open')")(page)
    page.wait_for_selector("dialog.opened blockquote:not(:empty)")


def flow_it(page):
    if not page.is_visible(".checking"):
        write(page)
        press("button:text-is('Flow it')")(page)
    page.wait_for_selector(".drafted")


def search(page):
    if page.is_visible("[data-show=cards]"):
        press("[data-show=cards]")(page)
    page.get_by_label("Search for cards").fill("buses")
    page.keyboard.press("Enter")
    page.wait_for_selector(".offer")


def split(page):
    page.fill("#transcript", TRANSCRIPT)
    page.wait_for_selector("table.split")


@dataclass(frozen=True)
class Sight:
    """A page in one state. `{name}` in its address is one that `furnish` returns."""

    url: str
    then: Callable = lambda _: None
    who: str = "coach"
    status: int = 200


SIGHTS = {
    "rounds": Sight("/", unfold),
    "speeches": Sight("/rounds/example", tab("speeches")),
    "flow": Sight("/rounds/example", tab("flow", "a.cell:has(.who)")),
    "ballot": Sight("/rounds/example", tab("ballot")),
    "audit": Sight("/rounds/example", tab("audit")),
    "step in": Sight("/rounds/example", tab("steer", "#steer summary:has-text('Swap')")),
    "stopped": Sight("/rounds/stopped"),
    "files": Sight("/rounds/turn", tab("files")),
    "seats": Sight("/rounds/turn/seats"),
    "building": Sight("/rounds/turn", add_a_block, "student"),
    "a card whole": Sight("/rounds/turn", open_a_card, "student"),
    "corrections": Sight("/rounds/turn", flow_it, "student"),
    "cross-ex": Sight("/rounds/asking", who="student"),
    "drill": Sight("/rounds/drilled?drill=1AR", tab("attempts"), "student"),
    "cross-ex drill": Sight("/rounds/drilled/cross-examination?slot=1AC", who="student"),
    "speech": Sight("/speech?in=practice&slot=2AC", search, "student"),
    "prep": Sight("/prep"),
    **{f"{kind} form": Sight(f"/prep/{kind}", unfold) for kind in ("case", "scout", "research", "cut")},
    **{f"{kind} work": Sight(f"{{{kind}}}") for kind in ("case", "scout", "research", "cut", "capped")},
    "library": Sight("/library", unfold),
    "found": Sight("/library?in=practice&q=buses", press("[data-tick]")),
    "source": Sight("/library/browse?source=ours"),
    "card": Sight("{card}", unfold),
    "judge": Sight("/judge", split),
    "squad": Sight("/students"),
    "student": Sight("{student}"),
    "attempt": Sight("{attempt}", who="student"),
    "class": Sight("/class"),
    "account": Sight("/class", who="student"),
    "sign in": Sight("/", who="guest", status=401),
    "refused": Sight("/students.csv", who="student", status=403),
}
