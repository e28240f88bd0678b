import hashlib
import io
import json
import shutil
import socket
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from filelock import FileLock
from huggingface_hub import constants

from debater.library import Library
from debater.library.pull import Pull
from tests.library.test_gluing import glued_markup
from tests.loopback import serving
from tests.rounds import card

FIRST, SECOND = "data/train-0.parquet", "data/train-1.parquet"


def row(number, year, event):
    cells = {
        "tag": f"Tag {number}",
        "cite": "Testor 19",
        "fulltext": card(number).text,
        "bucketId": str(number),
    }
    return cells | {
        "year": year,
        "event": event,
        "side": "A",
        "report": "Pat Student",
        "filePath": "Pat.docx",
    }


def parquet(*rows):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(list(rows)), file)
    return file.getvalue()


class Hub:
    """The parts of Hugging Face's API that its client uses to list and download a data set."""

    def __init__(self):
        self.files = {
            "README.md": b"About",
            FIRST: parquet(row(1, "2019", "cx"), row(2, "2020", "ld")),
            SECOND: parquet(row(3, "2020", "cx"), row(4, "2021", "pf") | {"fulltext": None}),
        }
        self.refused, self.listed, self.fetched = {}, [], []
        self.on_fetch = lambda: None

    def __call__(self, request):
        path = request.path.partition("?")[0]
        if status := next((status for part, status in self.refused.items() if part in path), None):
            return status, {}, b""
        if "/tree/" in path:
            self.listed.append(path)
            files = [
                {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                for name, data in self.files.items()
            ]
            return 200, {}, json.dumps([{"type": "directory", "path": "data", "oid": "0"}, *files]).encode()
        name = path.partition("/resolve/main/")[2]
        if name not in self.files:
            return 404, {}, b""
        if request.command == "GET":
            self.fetched.append(name)
            self.on_fetch()
        return (
            200,
            {"ETag": hashlib.sha1(self.files[name]).hexdigest(), "X-Repo-Commit": "a" * 40},
            self.files[name],
        )


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    hub, look_up = Hub(), socket.getaddrinfo

    def loopback_only(host, *others, **options):
        assert host == "127.0.0.1", "the client has left the test's hub"
        return look_up(host, *others, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    with serving(hub) as address:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield hub


def tags():
    return sorted(each.tag for each in Library().cards())


def test_a_pull_states_the_size_first_and_keeps_cards_but_no_names(hub, cli):
    result = cli("evidence", "pull", "--json")
    assert "Deduplicated-Anonymized: 2 files" in result.err.splitlines()[0]
    assert "[2/2] Kept 1 card," in result.err
    assert json.loads(result.out)["download_bytes"] == len(hub.files[FIRST] + hub.files[SECOND])
    assert tags() == ["Tag 1", "Tag 2", "Tag 3"]
    assert "Pat" not in json.dumps(list(Library().export()))
    assert not any(each.origin.own for each in Library().cards())


def test_a_dry_run_of_the_full_set_fetches_and_writes_nothing(hub, cli, fresh_home):
    assert cli("evidence", "pull", "--full", "--dry-run").code == 0
    assert "Yusuf5/OpenCaselist" in hub.listed[0]
    assert (hub.fetched, list(fresh_home.iterdir())) == ([], [])


def test_only_one_file_is_on_the_disk_at_a_time(hub, fresh_home):
    on_disk = []
    hub.on_fetch = lambda: on_disk.append(list(fresh_home.rglob("*.parquet")))
    Pull(Library()).run()
    assert on_disk == [[], []]
    assert not list(fresh_home.glob("*.downloads"))


def test_a_pull_resumes_after_the_last_finished_file(hub, cli):
    hub.refused[SECOND] = 403
    stopped = cli("evidence", "pull")
    assert stopped.code == 1 and "run the command again" in stopped.err
    assert tags() == ["Tag 1", "Tag 2"]
    hub.refused.clear()
    assert "Added 1 card." in cli("evidence", "pull").out
    assert "The library has them all" in cli("evidence", "pull", "--season", 2020).err
    assert hub.fetched == [FIRST, SECOND]


def test_filters_keep_their_cards_and_a_wider_pull_fetches_the_rest(hub, cli):
    cli("evidence", "pull", "--season", 2020, "--event", "Policy")
    assert tags() == ["Tag 3"]
    cli("evidence", "pull", "--event", "cx")
    assert tags() == ["Tag 1", "Tag 3"]


def test_policy_keeps_camp_cards_which_name_no_event(hub, cli):
    hub.files[SECOND] = parquet(row(3, "2020", "pf"), row(4, "2020", None))
    cli("evidence", "pull", "--event", "ld")
    assert tags() == ["Tag 2"]
    cli("evidence", "pull", "--event", "cx")
    assert tags() == ["Tag 1", "Tag 2", "Tag 4"]


def test_a_pull_splits_glued_rows_and_counts_every_row_that_it_leaves_out(hub, cli):
    glued = row(1, "2019", "cx") | {"markup": glued_markup(), "fulltext": None}
    rows = [glued, row(2, "2019", "ld"), row(3, "2019", "cx") | {"fulltext": None}]
    hub.files = {"cards.jsonl": "\n".join([*map(json.dumps, rows), '{"tag": "torn']).encode()}
    result = cli("evidence", "pull", "--event", "cx", "--json")
    report = json.loads(result.out)
    assert [report[name] for name in ("found", "split_rows", "unwanted", "analytics")] == [2, 1, 1, 1]
    assert "Skipped 1 row of cards.jsonl" in result.err and "Split 1 row" in result.err
    assert sorted(each.author for each in Library().cards()) == ["Testor", "Varga"]


def test_a_removed_source_or_a_changed_file_is_fetched_again(hub):
    Pull(Library()).run()
    hub.files[FIRST] = parquet(row(5, "2019", "cx"))
    assert [file.path for file in Pull(Library()).files] == [FIRST]
    Library().remove("OpenDebateEvidence")
    assert Pull(Library()).run().new_cards == 2


def test_a_damaged_file_is_named_and_tried_again_next_time(hub, cli):
    hub.files[FIRST] = b"PAR1 torn"
    assert f"Skipped {FIRST}: it is damaged" in cli("evidence", "pull").err
    assert tags() == ["Tag 3"]
    assert cli("evidence", "pull").code == 1


def test_a_set_with_markup_alone_is_read_but_cannot_be_filtered(hub, cli):
    markup = "<h4>Tag 9</h4><p>Testor 19</p><p><mark>Bridges</mark> help.</p>"
    hub.files = {"cards.jsonl": json.dumps({"markup": markup}).encode()}
    assert 'no "year" column' in cli("evidence", "pull", "--season", 2019).err
    cli("evidence", "pull")
    assert [(each.tag, each.read) for each in Library().cards()] == [("Tag 9", "Bridges")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("--season", 2025), "no season 2025"), (("--event", "chess"), "cx, ld or pf"), ((), "Free some space")],
)
def test_a_bad_filter_or_a_full_disk_stops_it_before_any_download(hub, cli, monkeypatch, arguments, message):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    result = cli("evidence", "pull", *arguments)
    assert (result.code, hub.fetched) == (1, [])
    assert message in result.err


def test_a_refused_listing_says_what_to_do(hub, cli):
    hub.refused["/tree/"] = 401
    assert "(HTTP 401). Set HF_TOKEN" in cli("evidence", "pull").err


def test_two_pulls_do_not_share_a_library(hub, cli, fresh_home):
    with FileLock(fresh_home / "library.duckdb.pulled.lock"):
        assert "Another pull" in cli("evidence", "pull").err
