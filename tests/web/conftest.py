import os
import shutil
from urllib.parse import urlsplit

import pytest

from debater.web import Site, signing_in
from tests.mock_providers import MockProviders
from tests.web.prepping import Staff
from tests.web.served import scripted, serving

MICROPHONE = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(signing_in, "HASH_COST", 2)


@pytest.fixture
def mock():
    with MockProviders(scripted) as providers:
        yield providers


@pytest.fixture
def site(mock):
    return Site(model=mock.compat())


@pytest.fixture
def client(site):
    with serving(site) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the journeys need Playwright")
    with playwright.sync_playwright() as driver:
        names = ("chromium", "chromium-browser", "google-chrome", driver.chromium.executable_path)
        path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
        if not path:
            pytest.skip("the journeys need Chromium: install it, or set CHROMIUM to its path")
        yield driver.chromium.launch(executable_path=path, args=MICROPHONE)


@pytest.fixture
def page(browser):
    """A page on which a script's error, a blocked resource or a request to another host fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on(
            "request", lambda it: urlsplit(it.url).hostname in {"127.0.0.1", None} or faults.append(it.url)
        )
        yield page
    assert not faults


@pytest.fixture
def staff():
    staff = Staff()
    yield staff
    staff.going.set()


@pytest.fixture
def expect():
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=60_000)
    return expect
