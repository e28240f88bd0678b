"""After a day's work, every page is followed link by link, as its student, a classmate and the coach."""

import html
import re
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest

from debater.web import server
from debater.web.visitors import StudentRoute
from tests.render.sample import sample
from tests.team_files import AFF, NEG, RESOLUTION, word_file
from tests.web.served import classroom, page_with, posted, seeded, started, student

pytestmark = pytest.mark.slow

HTML = {"accept": "text/html"}


def pages_of(client):
    """The pages that links lead to from the first. Of those that differ only in a query's values, one."""
    found, kinds, waiting = {}, set(), ["/", "/speech"]
    while waiting:
        url = waiting.pop()
        if (kind := re.sub(r"=[^&]*|/card/\w+", "", url)) in kinds or ".docx" in url:
            continue
        kinds.add(kind)
        found[url] = page = client.get(url, headers=HTML, follow_redirects=True)
        links = (html.unescape(each) for each in re.findall(r'<a [^>]*href="([/?][^"]*)"', page.text))
        waiting += [urldefrag(urljoin(url, each)).url for each in links]
    return found


def coachs_controls_in(page):
    """Where the page's forms and buttons post, among the routes that a student may not use."""
    posts = re.findall(r'(?:method="post"[^>]* action|formaction|data-post|data-upload)="([^"]+)"', page.text)
    routes = [route for route in server.package_routes() if "POST" in route.methods]
    return [
        url
        for url in posts
        if not any(isinstance(it, StudentRoute) and it.path_regex.match(urlsplit(url).path) for it in routes)
    ]


def test_nothing_that_a_student_made_reaches_a_classmate_and_no_link_or_button_is_refused(site, tmp_path):
    with classroom(site) as coach:
        ada, ben = student(coach, "Ada"), student(coach, "Ben")
        finished = seeded(site, sample())
        posted(ada, f"{finished}/draft?drill=2AC", slot="2AC", text="A zebra in a drill's draft.")
        posted(ada, f"{finished}/attempt?drill=1AR", slot="1AR", text="Extend the bridge. A zebra spoke.")
        words = {"id": "one", "do": "write", "piece": "typed", "to": "A zebra outside a round."}
        assert "zebra" in posted(ada, "/speech/edits?slot=1AC", edits=[words])["html"]
        own = started(ada, humans=["aff"])
        posted(ada, f"{own}/draft", slot="1AC", text="A zebra in her own round.")
        judged = posted(ada, "/judge", transcript="1AC\nA zebra crossing saves lives.\n\n1NC\nIt is costly.")
        page_with(ada, judged["go"], 'class="ballot')

        chosen = {}
        for side, name, blocks in (("aff", "zebra", AFF), ("neg", "heron", NEG)):
            content = word_file(tmp_path / f"{name}.docx", blocks).read_bytes()
            chosen[f"{side}_files"] = [coach.post(f"/files?name={name}.docx", content=content).json()["file"]]
        names = {"1A": "Ada", "2A": "Ada", "1N": "Ben", "2N": "Ben"}
        form = {"resolution": RESOLUTION, "humans": ["aff", "neg"], "students": names}
        shared = posted(coach, "/rounds", **form, **chosen)["go"]
        assert "zebra.docx" in ada.get(shared).text and "heron.docx" not in ada.get(f"{shared}?side=neg").text
        assert "heron.docx" in ben.get(shared).text

        seen = {client: pages_of(client) for client in (ada, ben, coach)}
        for pages in seen.values():
            assert {url: page.status_code for url, page in pages.items() if page.status_code != 200} == {}
        for client in (ada, ben):
            assert [each for page in seen[client].values() for each in coachs_controls_in(page)] == []
        assert any(map(coachs_controls_in, seen[coach].values()))

        assert sum("zebra" in page.text for page in seen[ada].values()) >= 5
        hers = (f"{finished}?drill={slot}&student=Ada" for slot in ("2AC", "1AR"))
        for url in {*seen[ada], *seen[coach], *hers, "/speech?slot=1AC&student=Ada", f"{shared}?side=aff"}:
            page = ben.get(url, headers=HTML, follow_redirects=True)
            assert page.status_code < 500 and "zebra" not in page.text, url
