"""The pages under /prep, through a real server."""

import io
import json
import re
from dataclasses import replace

import docx
import pytest

from debater import InputError, Library, estimate_round, estimate_scouting
from debater.api.cutting import estimate_cut
from debater.api.prep_work import PrepWork, all_prep, forget_prep
from debater.bench.scripted import SCRIPTED
from debater.library import practice_packet
from debater.web import Site
from debater.web.prep_running import MOST_FOR_A_STUDENT
from tests import loopback
from tests.prep.researching import RESOLUTION, articles
from tests.prep.test_scouting import OURS
from tests.render.sample import sample
from tests.web.prepping import ARTICLE, CUT, case_file, ended, ordered, sent, until
from tests.web.served import classroom, page_with, posted, seeded, serving, student, updates

JUNK = SCRIPTED.replace("scripted", "junk")
slow = pytest.mark.slow


@pytest.fixture
def site(staff, tmp_path):
    return Site(model=SCRIPTED, answerer=staff, library=tmp_path / "cards.duckdb")


def words_of(response):
    return "\n".join(each.text for each in docx.Document(io.BytesIO(response.content)).paragraphs)


def state(page):
    return re.search(r"progress-state is-(\w+)", page)[1]


def refusal(client, url, **fields):
    response = client.post(url, json=fields)
    assert response.status_code >= 400, response.text
    return response.text


def test_a_cut_card_outlasts_a_restart_and_joins_the_library_only_when_asked(site):
    with serving(site) as client:
        url = ordered(client, "cut", **CUT, authors="Ada Okafor", date="2024")
        assert "Okafor 24" in ended(client, url)
    with serving(replace(site)) as client:
        assert url in client.get("/prep").text
        assert "Storms stopped the ferry on 40 days" in words_of(client.get(f"{url}/word"))
        assert not len(Library(site.library))
        assert posted(client, f"{url}/add")["say"] == "Added it to the library."
        assert "Open it in the library" in client.get(url).text
        posted(client, f"{url}/delete")
        assert client.get(url).status_code == 404
    assert not list(all_prep())
    assert len(Library(site.library)) == 1


def test_no_form_can_name_a_path_on_the_server_and_a_refusal_leaves_no_work(client, staff, tmp_path):
    (private := tmp_path / "private.txt").write_text(ARTICLE)
    for kind, fields in [
        ("cut", {"source": "address", "address": str(private)}),
        ("cut", {"source": "address", "address": private.as_uri()}),
        ("cut", {"source": "file", "files": [str(private)]}),
        ("cut", {"source": "file", "files": ["earlier:../../private.txt"]}),
        ("research", {"addresses": str(private)}),
        ("research", {"files": [str(tmp_path)]}),
        ("scout", {"files": [str(private)]}),
        ("case", {"files": [str(private)]}),
        ("cut", {"text": ARTICLE, "model": f"local:{private}"}),
    ]:
        for step in ("", "/estimate"):
            refusal(client, f"/prep/{kind}{step}", claim="Storms", resolution=RESOLUTION, **fields)
    assert "no password" in refusal(
        client,
        "/prep/cut",
        claim="Storms",
        source="address",
        address=str(client.base_url).replace("//", "//ada:secret@"),
    )
    assert not staff.asked
    assert not list(PrepWork.new().folder.parent.glob("*"))


def test_failed_work_says_why_and_can_be_tried_with_another_model(client):
    url = ordered(client, "cut", **CUT, model=JUNK)
    page = ended(client, url)
    assert state(page) == "failed"
    assert "no usable reply" in page
    assert client.get(f"{url}/word").status_code == 400
    posted(client, f"{url}/again", model=SCRIPTED)
    page = ended(client, url)
    assert state(page) == "done"
    assert "no usable reply" not in page
    assert "finished" in refusal(client, f"{url}/again")


@slow
def test_a_stopped_scouting_resumes_without_paying_twice(client, staff, tmp_path):
    staff.held = {"GamePlan"}
    url = ordered(client, "scout", files=[sent(client, "scout", case_file(tmp_path))])
    until(lambda: "GamePlan" in staff.asked)
    assert any("Done" in line for line in client.get(f"{url}/progress").json()["lines"])
    assert "running already" in refusal(client, f"{url}/again")
    posted(client, f"{url}/stop")
    assert state(ended(client, url)) == "stopped"
    staff.going.set()
    posted(client, f"{url}/again")
    page = ended(client, url)
    assert state(page) == "done"
    assert staff.asked.count("Readings") == 1
    assert "They skip" in page
    assert not re.search(r" --\w", page)
    assert "Amsel gives a range" in words_of(client.get(f"{url}/word"))
    handed = client.get(f"{url}/round").json()
    assert [each["side"] for each in handed["files"]] == ["neg"]
    assert client.get(handed["cases"][0]["url"]).content == (tmp_path / "lakeside.docx").read_bytes()


@slow
def test_work_that_a_restart_cut_short_says_so_and_goes_on(site, staff):
    staff.held = {"CardCut", "CitedCardCut"}
    with serving(site) as client:
        url = ordered(client, "cut", **CUT)
        until(lambda: staff.asked)
        with serving(replace(site)) as other:
            assert state(other.get(url).text) == "running"
            assert "Another Debater server" in refusal(other, f"{url}/stop")
    with serving(replace(site)) as client:
        assert state(ended(client, url)) == "interrupted"
        staff.going.set()
        posted(client, f"{url}/again")
        assert state(ended(client, url)) == "done"


@slow
def test_deleting_work_that_is_running_stops_it_and_leaves_nothing(client, staff):
    staff.held = {"CardCut", "CitedCardCut"}
    url = ordered(client, "cut", **CUT)
    until(lambda: staff.asked)
    posted(client, f"{url}/delete")
    assert not list(PrepWork.new().folder.parent.glob("*"))


@slow
@pytest.mark.parametrize("kind", ["case", "scout", "research", "cut"])
def test_every_kind_of_work_obeys_its_own_cap_and_counts_against_the_servers(site, staff, tmp_path, kind):
    site = replace(site, total_cap=1e-6)
    with serving(site) as client:
        source = articles(tmp_path / "read") / "ferries.txt" if kind == "research" else case_file(tmp_path)
        fields = {"resolution": RESOLUTION * (kind == "research"), **CUT}
        fields["files"] = [sent(client, kind, source)] if kind in {"scout", "research"} else []
        url = ordered(client, kind, **fields, cap=0)
        assert state(ended(client, url)) == "capped"
        assert not staff.asked
        posted(client, f"{url}/again", cap=5)
        page = ended(client, url)
        assert site.gate.usage.calls == len(staff.asked) > 0
        assert kind == "cut" or "--total-cap" in page
        assert "--total-cap" in refusal(client, f"/prep/{kind}", **fields)


@slow
def test_the_page_estimates_as_python_does_and_fetches_nothing_for_it(client, staff, tmp_path):
    case = case_file(tmp_path)
    asked = posted(client, "/prep/scout/estimate", files=[sent(client, "scout", case)], effort="high")
    assert asked["charged"] == list(estimate_scouting(case, model=SCRIPTED, effort="high").charged)
    asked = posted(client, "/prep/case/estimate", player="solo")
    assert asked["calls"] == estimate_round(model=SCRIPTED, case_only=True, aff={"player": "solo"}).calls
    fetched = []
    with loopback.serving(fetched.append) as unread:
        one, two = (
            posted(client, "/prep/research/estimate", resolution=RESOLUTION, addresses=" ".join(addresses))
            for addresses in ([f"{unread}/a"], [f"{unread}/a", f"{unread}/b"])
        )
    assert 0 < one["calls"] < two["calls"]
    assert not fetched
    assert any("has been fetched" in each for each in two["warnings"])
    assert not staff.asked


@slow
def test_research_files_its_cards_and_names_a_bad_source_without_its_path(client, site, tmp_path, fresh_home):
    (folder := articles(tmp_path / "read")).joinpath("torn.pdf").write_text("Not a PDF.")
    files = [sent(client, "research", path) for path in sorted(folder.iterdir())]
    url = ordered(client, "research", resolution=RESOLUTION, files=files)
    page = ended(client, url)
    assert state(page) == "done"
    assert "Budget DA" in page
    assert "Skipped torn.pdf" in page
    assert str(fresh_home) not in page
    assert len(Library(site.library)) == 5
    browse = re.search(r'href="(/library/browse[^"]+)"', page)[1].replace("&amp;", "&")
    assert "Neg" in client.get(browse).text
    assert "The budget balances now" in words_of(client.get(f"{url}/word?side=neg"))
    posted(client, "/library/remove", source=Library(site.library).sources()[0].name)
    assert "since been removed" in client.get(url).text


@slow
def test_a_scouting_with_a_step_missing_is_not_called_done(client, staff, tmp_path):
    usual = staff.coach.reply
    staff.coach.reply = lambda task, *rest: {} if task == "QuestionList" else usual(task, *rest)
    url = ordered(client, "scout", files=[sent(client, "scout", case_file(tmp_path))])
    page = ended(client, url)
    assert state(page) == "partial"
    assert "They skip" in page
    staff.coach.reply = usual
    posted(client, f"{url}/again")
    assert "It may be 3 times?" in ended(client, url)


def test_in_a_classroom_work_is_its_students_own_and_only_the_coach_researches_fetches_or_adds(
    site, tmp_path
):
    with classroom(site) as coach:
        ada, ben = student(coach, "Ada"), student(coach, "Ben")
        (article := tmp_path / "ferries.txt").write_text(ARTICLE)
        url = ordered(ada, "cut", claim="Storms", source="file", files=[sent(ada, "cut", article)])
        assert "Add it to the library" not in ended(ada, url)
        name, coachs = url.rpartition("/")[2], ordered(coach, "cut", **CUT)
        assert [url in each.get("/prep").text for each in (ada, ben, coach)] == [True, False, True]
        assert coachs not in ada.get("/prep?student=").text
        forms = [ada.get(f"/prep/{kind}") for kind in ("case", "scout", "cut", "research")]
        assert [each.status_code for each in forms] == [200, 200, 200, 403]
        assert 'value="address"' not in forms[2].text
        for path in (coachs, url, f"{url}/progress", f"{url}/word", f"{url}/round", f"/prep/cut?like={name}"):
            assert ben.get(path).status_code == 404
        for step in ("stop", "again", "delete"):
            assert ben.post(f"{url}/{step}", json={}).status_code == 404
        earlier = {"claim": "Storms", "source": "file", "files": [f"earlier:{name}/000"]}
        assert ben.post("/prep/cut/estimate", json=earlier).status_code == 404
        assert posted(ada, "/prep/cut/estimate", **earlier)["calls"] == 1
        address = {"claim": "Storms", "source": "address", "address": str(coach.base_url)}
        for path in (
            f"{url}/add",
            "/prep/cut",
            "/prep/cut/estimate",
            "/prep/research",
            "/prep/research/files",
        ):
            assert ada.post(path, json=address).status_code == 403
        assert "classroom" in refusal(ada, "/prep/cut", **CUT, cap=site.cap + 1)
        assert "classroom" in refusal(ada, "/prep/cut", **CUT, model=JUNK)
        assert posted(coach, f"{url}/add")["say"] == "Added it to the library."
        assert forget_prep("ada") == 1
        assert [coach.get(each).status_code for each in (url, coachs)] == [404, 200]


@slow
def test_one_student_cannot_take_all_of_the_servers_room(site, staff):
    staff.held = {"CardCut", "CitedCardCut"}
    with classroom(site) as coach:
        ada = student(coach, "Ada")
        for _ in range(MOST_FOR_A_STUDENT):
            ordered(ada, "cut", **CUT)
        assert "Wait for one" in refusal(ada, "/prep/cut", **CUT)
        ordered(student(coach, "Ben"), "cut", **CUT)


def test_a_damaged_record_is_listed_as_that_and_can_be_deleted(client):
    url = ordered(client, "cut", **CUT)
    ended(client, url)
    (next(all_prep())[0].folder / "work.json").write_text("{")
    assert "is damaged" in client.get("/prep").text
    posted(client, f"{url}/delete")
    assert not list(all_prep())


@slow
def test_an_uploaded_case_is_seated_as_the_speech_chosen_for_it(client, tmp_path):
    case = case_file(tmp_path)
    kept = client.post("/cases", params={"name": case.name}, content=case.read_bytes()).json()
    assert kept["about"].startswith("2 cards")
    fields = {"resolution": practice_packet().resolution, "humans": ["1NC", "2NC", "1NR", "2NR"]}
    assert "two documents" in refusal(
        client, "/rounds", case_files=[kept["file"]] * 2, case_slots=["1AC"] * 2
    )
    assert "cannot name a file" in refusal(client, "/rounds", case_files=[str(case)], case_slots=["1AC"])
    url = posted(client, "/rounds", **fields, case_files=[kept["file"]], case_slots=["1AC"])["go"]
    page_with(client, url, "Slow ambulances kill forty islanders")


@slow
def test_a_models_doubts_of_the_tags_join_the_audit_and_outlast_a_restart(site, staff):
    def wait_for(client, words):
        with updates(client, url) as sent:
            next(each for each in sent if words in str(each))

    url = seeded(site, sample())
    with serving(site) as client:
        assert "model call" in posted(client, f"{url}/tags/estimate")["say"]
        assert "too small" in refusal(client, f"{url}/tags", model="local")
        assert not staff.asked
        posted(client, f"{url}/tags")
        wait_for(client, "In the opinion of a model")
    assert site.gate.usage.calls == len(staff.asked)
    with serving(replace(site)) as client:
        wait_for(client, "In the opinion of a model")


@slow
def test_an_address_is_read_if_the_coach_gave_it_but_not_if_it_is_private_and_in_an_uploaded_list(
    client, tmp_path
):
    fetched = []

    def answer(request):
        fetched.append(request.path)
        return 200, {"Content-Type": "text/plain"}, ARTICLE.encode()

    with loopback.serving(answer) as place:
        url = ordered(client, "cut", claim="Storms", source="address", address=f"{place}/given")
        assert "Storms stopped the ferry on 40 days" in ended(client, url)
        (listed := tmp_path / "links.txt").write_text(f"{place}/listed")
        files = [sent(client, "research", listed)]
        page = ended(client, ordered(client, "research", resolution=RESOLUTION, files=files))
    assert state(page) == "failed"
    assert "private address" in page
    assert fetched == ["/given"]


@slow
def test_the_cutters_estimate_is_the_same_on_the_page_and_the_command_line(client, cli, tmp_path):
    (article := tmp_path / "ferries.txt").write_text(ARTICLE)
    asked = posted(client, "/prep/cut/estimate", **CUT)
    told = cli("evidence", "cut", article, "--claim", "Storms", "--model", SCRIPTED, "--estimate", "--json")
    assert json.loads(told.out)["charged"] == asked["charged"] != [0, 0]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b"{\\rtf1 Storms stop it.}"), ("a.docx", b"Storms.")]
)
def test_no_card_is_cut_from_the_source_code_of_a_document(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="save it as"):
        estimate_cut(tmp_path / name, SCRIPTED)


@slow
def test_a_refusal_names_no_flag_and_no_path_on_the_server(client, site, tmp_path):
    Library(site.library).add_cards(OURS, "ours")
    for kind, fields in [("case", {}), ("research", {}), ("research", {"web": True})]:
        told = refusal(client, f"/prep/{kind}", resolution="Resolved: zebras should vote", **fields)
        assert " --" not in told.replace("(", " ")
        assert str(tmp_path) not in told
