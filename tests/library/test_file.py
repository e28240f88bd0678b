"""The library's file: its versions, its sharing, and what failures leave of it."""

import json
import lzma
import random
import shutil
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from debater.core.errors import InputError
from debater.library import Library, cuts, database
from tests.library.shelf import card, filler, texts, write_jsonl

FIXTURES = Path(__file__).parents[1] / "fixtures"


@contextmanager
def process(code, *arguments):
    """Another Python, once it has printed a line."""
    start = "import sys, time\nfrom debater.library import Library\nlibrary = Library(sys.argv[1])\n"
    command = [sys.executable, "-u", "-c", start + code, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline()
            yield child
        finally:
            child.kill()


@pytest.mark.parametrize("version", range(1, cuts.VERSION + 1))
def test_a_library_of_each_version_opens_whole(library, version):
    """Never remake these fixtures. A new version adds its own."""
    library.path.write_bytes(lzma.decompress((FIXTURES / f"library-{version}.duckdb.xz").read_bytes()))
    kept = [json.loads(line) for line in (FIXTURES / f"library-{version}.jsonl").read_bytes().splitlines()]
    rows = list(library.export())
    assert len(library) == len(rows) == len(kept) == 3
    for row, old in zip(rows, kept, strict=True):
        assert _holds(row, old)
        assert library.search(old["tag"])[0].id == old["id"]
    assert library.is_practice


def _holds(new, old):
    """Whether all the old data is there. A later release may add fields."""
    if isinstance(old, dict):
        return all(_holds(new[name], old[name]) for name in old.keys() - {"version"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(_holds, new, old))
    return new == old


def test_a_newer_releases_library_gets_a_clear_message_and_is_left_alone(library):
    library.add_cards(filler(1), "a")
    with duckdb.connect(library.path) as db:
        db.execute("UPDATE about SET debater_version = 99")
    for call in (lambda: library.search("w1"), lambda: library.add_cards(filler(2), "b")):
        with pytest.raises(InputError, match=r"A newer Debater wrote .* Upgrade Debater"):
            call()


def test_a_newer_duckdbs_file_gets_a_message(library):
    library.add_cards(filler(1), "a")
    data = bytearray(library.path.read_bytes())
    data[12:20] = (9999).to_bytes(8, "little")
    checksum = 5381
    for (word,) in struct.iter_unpack("<Q", data[8:4096]):
        checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
    library.path.write_bytes(checksum.to_bytes(8, "little") + data[8:])
    with pytest.raises(InputError, match="Upgrade Debater and DuckDB"):
        len(library)


@pytest.mark.slow
def test_no_file_is_left_for_a_thread_to_close_while_python_ends(library):
    library.add_cards(filler(1), "a")
    code = f"""
import atexit
atexit.register(lambda: print(library._file.database._reader))
from debater.library import Library
library = Library({str(library.path)!r})
len(library)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "None\n"


def test_a_file_that_is_no_library_is_never_changed(tmp_path):
    rows = write_jsonl(tmp_path / "rows.jsonl", [{"text": "Buses"}])
    with duckdb.connect(tmp_path / "other.duckdb") as db:
        db.execute("CREATE TABLE grades AS SELECT 1")
    for path in (rows, tmp_path / "other.duckdb"):
        before = path.read_bytes()
        with pytest.raises(InputError, match="not a library"):
            Library(path).add_cards(filler(1), "a")
        assert path.read_bytes() == before


def test_a_cut_off_library_gets_a_message(library):
    library.add_cards(filler(5), "a")
    library.path.write_bytes(library.path.read_bytes()[:20_000])
    with pytest.raises(InputError, match="If the file is damaged"):
        library.search("w1")


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_failed_import_leaves_the_library_as_it_was(library, monkeypatch, failure):
    monkeypatch.setattr("debater.library.writing._BATCH_CUTS", 4)
    monkeypatch.setattr("debater.library.index.SEGMENT_POSTINGS", 100)

    def failing(count):
        yield from filler(count, seed=1)
        raise failure

    with pytest.raises(failure):
        library.add_cards(failing(9), "new")
    assert [path.name for path in library.path.parent.iterdir() if path.suffix != ".lock"] == []
    library.add_cards(filler(10), "old")
    before = list(library.export()), library.search("w1 w2 w3")
    for count in random.Random(0).sample(range(20), 2):
        with pytest.raises(failure):
            library.add_cards(failing(count), "new")
        assert (list(library.export()), library.search("w1 w2 w3")) == before


def test_threads_search_while_another_adds(library):
    library.add_cards([card("Storks nest."), *filler(20)], "a")
    with ThreadPoolExecutor(4) as pool:
        work = [pool.submit(library.search, "storks") for _ in range(10)]
        added = pool.submit(Library(library.path).add_cards, [card("Otters swim.")], "b")
        work += [pool.submit(library.search, "storks") for _ in range(10)]
    assert all(texts(each.result()) == ["Storks nest."] for each in work)
    assert added.result().new_cards == len(library.search("otters")) == 1


@pytest.mark.slow
def test_processes_search_at_once_and_make_way_for_a_write(library):
    library.add_cards([card("Storks nest.")], "a")
    busy = """
print(len(library))
while not library.search("otters"):
    assert library.search("storks")
print("seen")
"""
    with process(busy, library.path) as one, process(busy, library.path) as two:
        assert library.search("storks")
        library.add_cards([card("Otters swim.")], "b")
        assert [one.stdout.readline(), two.stdout.readline()] == ["seen\n"] * 2


@pytest.mark.slow
def test_a_write_names_the_program_that_holds_the_file(library, monkeypatch):
    library.add_cards(filler(1), "a")
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.3)
    holder = "import duckdb\ndb = duckdb.connect(sys.argv[1], read_only=True)\nprint()\ninput()"
    with process(holder, library.path) as child, pytest.raises(InputError, match="is in use by") as error:
        library.add_cards(filler(2), "b")
    assert sys.platform != "linux" or f"PID {child.pid}" in str(error.value)
    assert library.add_cards(filler(2), "b").new_cards == 1


@pytest.mark.slow
def test_two_writers_take_turns(library, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.3)
    stalled = "library.add_cards(map(input, ['\\n']), 'a')"
    with process(stalled, library.path), pytest.raises(InputError, match="Another Debater command is adding"):
        library.add_cards(filler(1), "b")
    assert library.add_cards(filler(1), "b").new_cards == 1


@pytest.fixture
def big(tmp_path):
    return write_jsonl(tmp_path / "big.jsonl", ({"text": each.text} for each in filler(5000, 1, words=100)))


@pytest.mark.slow
@pytest.mark.parametrize("old", [0, 10])
def test_an_import_killed_at_any_point_is_all_or_nothing(tmp_path, big, old):
    start, draw = Library(tmp_path / "start.duckdb"), random.Random(old)
    start.add_cards(filler(old), "old")
    adding = "print()\nbegan = time.monotonic()\nlibrary.add(sys.argv[2])\nprint(time.monotonic() - began)"
    with process(adding, tmp_path / "timed.duckdb", big) as child:
        seconds = float(child.stdout.readline())
    for trial in range(5):
        library = Library(
            shutil.copy(start.path, tmp_path / f"{trial}.duckdb") if old else tmp_path / f"{trial}.duckdb"
        )
        with process(adding, library.path, big):
            time.sleep(seconds * (trial + draw.random()) / 5)
        assert len(library) in (old, old + 5000)
        assert len(library.search("claim", 20)) == old
        assert (
            len(library.search("w1", 20)) == 20 if len(library) > old else len(list(library.cards())) == old
        )
        assert (
            library.add_cards([card("Otters swim.")], "next").new_cards == len(library.search("otters")) == 1
        )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="limits a file's size to stand for a full disk")
@pytest.mark.parametrize(("old", "room"), [(0, 1_000_000), (10, 0), (10, 1_000_000), (10, 3_000_000)])
def test_a_full_disk_leaves_the_library_as_it_was(library, big, old, room):
    if old:
        library.add_cards(filler(old), "old")
    before = list(library.export())
    library.close()
    limit = room + (library.path.stat().st_size if old else 0)
    filling = f"""
import resource
from debater.core.errors import InputError
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
print()
try:
    library.add(sys.argv[2])
except InputError as error:
    print(error)
"""
    with process(filling, library.path, big) as child:
        assert "The disk is full" in child.communicate()[0]
    assert list(library.export()) == before
    assert library.add(big).new_cards == 5000


@pytest.mark.slow
def test_a_library_opens_in_a_notebook():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    cell = nbformat.v4.new_code_cell(
        "from debater import Library\nlen(Library.practice().search('buses', 2))"
    )
    nbclient.execute(nbformat.v4.new_notebook(cells=[cell]))
    assert cell.outputs[-1].data["text/plain"] == "2"


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (duckdb.IOException('Could not write file "cards.duckdb.wal": No space left on device'), "is full"),
        (
            duckdb.TransactionException("Failed to commit: Could not write file: Disk quota exceeded"),
            "is full",
        ),
        (duckdb.IOException('Cannot open file "cards.duckdb": Permission denied'), "read-only"),
        (OSError(30, "Read-only file system"), "read-only"),
        (duckdb.OutOfMemoryException("Out of Memory Error: failed to pin a block"), "Memory ran out"),
        (OSError(5, "Input/output error"), "Check the path and the disk"),
    ],
)
def test_a_healthy_library_is_never_to_be_moved_away(library, failure, advice):
    def failing():
        yield from filler(1, seed=1)
        raise failure

    library.add_cards(filler(5), "a")
    with pytest.raises(InputError, match=advice) as refusal:
        library.add_cards(failing(), "b")
    assert "move it" not in str(refusal.value) and len(library) == 5
