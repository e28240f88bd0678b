"""Both directions with unmodified ducksearch. `.ci/ducksearch` makes the environment that these need."""

import json
import subprocess
import sys
from importlib.util import find_spec

import duckdb
import pytest

from debater.bench.search import measure_speed
from debater.core.errors import InputError
from debater.library import Library, index
from debater.library.catalog import Catalog
from debater.library.database import Database
from tests.library.shelf import BODY, ROWS, card, filler, texts

_CALL = """
import json, pathlib, sys
import duckdb, duckdb_extension_fts as wheel
from ducksearch import search, upload
duckdb.install_extension(str(next(pathlib.Path(wheel.__file__).parent.rglob("fts.duckdb_extension"))))
calls = [eval(name)(**options, tqdm_bar=False) for name, options in json.load(sys.stdin)]
print(json.dumps(calls, default=str))
"""
needs_duckdb_1 = pytest.mark.skipif(not duckdb.__version__.startswith("1."), reason="needs DuckDB 1")


@pytest.fixture
def ducksearch(tmp_path, monkeypatch):
    """Makes calls to ducksearch in a process of its own, which may have an older DuckDB than this one.

    DuckDB's full-text extension comes from a wheel, so that nothing is downloaded.
    """
    pytest.importorskip("duckdb_extension_fts", reason="run .ci/ducksearch")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def call(*calls):
        command = [sys.executable, "-I", "-c", _CALL]
        run = subprocess.run(command, input=json.dumps(calls), capture_output=True, text=True)
        assert not run.returncode, run.stderr
        return json.loads(run.stdout.splitlines()[-1])

    call()
    return call


def searching(path, query):
    return "search.documents", {"database": str(path), "queries": query, "top_k": 10}


@pytest.mark.skipif(bool(find_spec("ducksearch")), reason="ducksearch is installed")
def test_the_engine_says_how_to_install_it():
    with pytest.raises(InputError, match=r"pip install .*\[ducksearch\]"):
        Library(engine="ducksearch")


def test_ducksearch_ranks_our_file_as_we_do(ducksearch, library, monkeypatch):
    monkeypatch.setattr(index, "_ROW_POSTINGS", 20)
    library.add_cards([*filler(300), card("Section 230 shields Peña."), card("Section 702 spies.")], "a")
    queries = ["w1 w2 w3", "the w17", "Section 702", "shielding PEÑA"]
    answers = ducksearch(*(searching(library.path, query) for query in queries))
    for query, theirs in zip(queries, answers, strict=True):
        with Database.at(library.path).reading() as db:
            ours = sorted(filter(None, Catalog(db).scores(db, query)), reverse=True)[:10]
        assert [row["score"] for row in theirs] == pytest.approx(ours, rel=1e-4)
    assert theirs[0]["text"] == "Section 230 shields Peña."
    assert library.add_cards([card("Otters swim.")], "b").new_cards == len(library.search("otters")) == 1


@needs_duckdb_1
def test_ducksearch_is_an_engine(ducksearch, library, cli):
    library.add_cards([*filler(100), card("Otters swim.", side="aff"), card("Otters dive.", side="neg")], "a")
    library.add_cards([card("Otters sleep.")], "b")
    library.remove("b")
    engine = Library(library.path, engine="ducksearch")
    assert texts(engine.search("otters", side="neg")) == ["Otters dive."]
    assert engine.search("w1 w2 w3", 3) == library.search("w1 w2 w3", 3)
    for odd in ("", "the", "zebra", "'; DROP TABLE about; -- {x} \0"):
        assert engine.search(odd) == []
    shown = cli("evidence", "search", "otters", "--engine", "ducksearch", "--library", library.path)
    assert "Otters swim." in shown.out


def test_we_read_a_library_that_ducksearch_built(ducksearch, library, tmp_path):
    rows = [
        *ROWS,
        *({"tag": "More", "fulltext": f"Trams glide {'far ' * n}{chr(97 + n)}x"} for n in range(20)),
    ]
    documents = [dict.fromkeys(ROWS[0]) | row | {"id": number} for number, row in enumerate(rows)]
    path = tmp_path / "theirs.duckdb"
    upload = {"database": str(path), "key": "id", "fields": ["tag", "fulltext"], "documents": documents}
    _, theirs = ducksearch(("upload.documents", upload | {"n_jobs": 1}), searching(path, "gliding trams far"))
    before, foreign = path.read_bytes(), Library(path)
    assert texts(foreign.search("gliding trams far", 1)) == [theirs[0]["fulltext"]]
    (found,) = foreign.search("muller buses")
    assert (found.text, found.read, found.spoken_cite) == (BODY, "Buses cut costs", "Müller 21")
    assert foreign.cuts(found.id) == foreign.beside(found) == [found]
    assert (len(foreign), foreign.latest_year) == (22, 2021)
    assert foreign.search("buses", side="neg") == foreign.search("perm") == foreign.search("'\0") == []
    foreign.close()
    assert path.read_bytes() == before

    if duckdb.__version__.startswith("1."):
        assert Library(path, engine="ducksearch").search("buses") == [found]
    with pytest.raises(InputError, match="only reads it"):
        foreign.add_cards(filler(1), "a")
    assert library.add(path).new_cards == 22
    assert library.search("buses")[0].read == found.read


@needs_duckdb_1
def test_the_benchmark_times_ducksearch_with_the_same_top_ten(ducksearch, tmp_path):
    (timed,) = [row for row in measure_speed(300, 40, tmp_path) if row.name == "ducksearch"]
    assert timed.same_top_ten == 1


def test_cites_and_answers_work_in_a_file_of_ducksearchs_layout(tmp_path):
    rows = [
        (0, "Ferries cause erosion at any price", "Lee 20", "N", "Wakes of ferries bring erosion; price 25."),
        (1, "Ferries do not cause erosion", "Price 25", "A", "Storms, not ferries, are behind erosion."),
    ]
    with duckdb.connect(str(tmp_path / "theirs.duckdb")) as db:
        db.execute("""
            CREATE SCHEMA bm25_tables; CREATE SCHEMA bm25_documents;
            CREATE TABLE bm25_tables.documents (bm25id INT, tag TEXT, cite TEXT, side TEXT, fulltext TEXT);
            CREATE TABLE bm25_documents.docs AS SELECT range AS docid FROM range(2);
            CREATE TABLE bm25_documents.settings AS
                SELECT 'none' AS stemmer, '[^a-z]+' AS "ignore", 1 AS strip_accents, 1 AS lower;
            CREATE TABLE bm25_documents.scores AS
                SELECT unnest(['price', 'ferries', 'erosion']) AS term, [0, 1] AS list_docids,
                    [1.1, 1]::FLOAT[] AS list_scores;
        """)
        db.executemany("INSERT INTO bm25_tables.documents VALUES (?, ?, ?, ?, ?)", rows)
    library = Library(tmp_path / "theirs.duckdb")
    assert [library.search(query)[0].author for query in ("price", "Price 25")] == ["Lee", "Price"]
    assert [each.card.author for each in library.answers("Ferries cause erosion")] == ["Price"]
