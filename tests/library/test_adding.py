import csv
import io
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import words_in
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.library import Library, tables
from debater.library.gluing import split_card
from debater.library.rows import MAX_CARD_CHARACTERS, card_from_row
from tests.library.shelf import BODY, ROWS, card, filler, texts, write_jsonl

FULL = [dict.fromkeys(ROWS[0]) | row for row in ROWS]
CLEAN = [card_from_row(row, "s") for row in ROWS]


def as_csv(delimiter=",", heading=str):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([map(heading, FULL[0]), *map(dict.values, FULL)])
    return text.getvalue()


def as_parquet(rows=FULL, **types):
    table, file = pa.Table.from_pylist(rows), io.BytesIO()
    columns = {name: table[name].cast(types.get(name, pa.string())) for name in table.column_names}
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
WORDED = {"fulltext": "Full Text", "fullcite": "full_cite", "duplicateCount": " Duplicate count "}
SAVED = {
    "plain.parquet": as_parquet(),
    "numbers.parquet": as_parquet(year=pa.int64(), bucketId=pa.float64()),
    "bytes.parquet": as_parquet(fulltext=pa.binary()),
    "plain.jsonl": LINES.encode(),
    "windows.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "list.json": ("\n" + json.dumps(FULL, indent=1)).encode(),
    "paragraphs.json": json.dumps([ROWS[0] | {"fulltext": BODY.split("\n")}, *ROWS[1:]]).encode(),
    "plain.csv": as_csv().encode(),
    "EXCEL.CSV": ("sep=;\r\n" + as_csv(";")).encode("cp1252"),
    "tabs.tsv": as_csv("\t", str.upper).encode("utf-16"),
    "titled.csv": ("Our cards, by text\nText\n\n" + as_csv()).encode("utf-8-sig"),
    "worded.csv": as_csv(heading=lambda name: WORDED.get(name, name)).encode(),
    "thousands.csv": as_csv(";").replace(";1200;", ";1.200;").encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_rows_read_alike_however_they_were_saved(name):
    data = SAVED[name]
    rows = tables.READERS["." + name.lower().split(".")[1]](io.BytesIO(data), len(data))
    assert [card_from_row(row, "s") for row in rows if isinstance(row, dict) and row] == CLEAN


def test_a_row_keeps_its_marks_and_filing_but_no_students_name(library, tmp_path):
    report = library.add(write_jsonl(tmp_path / "rows.jsonl", ROWS))
    assert (report.files, report.found, report.new_cards, report.analytics) == (1, 2, 2, 1)
    found = library.search("buses")[0]
    assert (found.text, found.read, found.spoken_cite) == (BODY, "Buses cut costs", "Müller 21")
    assert [words_in(BODY, spans) for spans in (found.underline, found.emphasis)] == [
        "Buses cut costs by",
        "Buses",
    ]
    origin = found.origin
    assert (origin.side, origin.event, origin.season, origin.reads) == (Side.AFF, "cx", 2021, 1200)
    assert (origin.source, origin.headings, origin.own) == ("rows.jsonl", ("Costs",), False)
    library.close()
    assert b"Student" not in library.path.read_bytes()


def test_duplicates_merge_and_each_keeps_its_own_cut(library):
    first = card("Buses cut costs.", "One").but(highlight=((0, 5),))
    second = card("BUSES  cut costs", "Two").but(highlight=((7, 10),))
    report = library.add_cards([first, second, first], "a")
    assert (report.found, report.new_cards, report.new_cuts, len(library)) == (3, 1, 2, 1)
    assert {(cut.tag, cut.read) for cut in library.cuts(first.id)} == {("One", "Buses"), ("Two", "cut")}
    assert len(library.search("buses")) == 1


def test_adding_twice_changes_nothing(library, tmp_path):
    path = write_jsonl(tmp_path / "rows.jsonl", ROWS)
    library.add(path)
    before = list(library.export())
    assert library.add(path, path).new_cuts == 0
    assert list(library.export()) == before


def test_removing_a_source_keeps_cards_that_another_has(library):
    library.add_cards([card("Trams glide."), card("Buses rattle.")], "it's a.docx")
    library.add_cards([card("Buses rattle.")], "b.docx")
    assert library.remove("folder/IT'S A.docx") == 2
    assert (library.sources(), library.search("trams")) == ([("b.docx", 1)], [])
    assert texts(library.search("buses")) == ["Buses rattle."]
    with pytest.raises(InputError, match='no source "c"'):
        library.remove("c")
    library.remove("b.docx")
    assert (len(library), library.search("buses"), list(library.export()), library.latest_year) == (
        0,
        [],
        [],
        None,
    )
    assert library.add_cards([card("Trams glide.")], "a").new_cards == len(library.search("trams")) == 1


def test_an_export_reads_back_unchanged(library, tmp_path):
    library.add(write_jsonl(tmp_path / "rows.jsonl", ROWS))
    library.add_cards([card(BODY.upper(), own=True), card("Line\u2028break")], "mine.docx")
    rows = list(library.export())
    for number, source in enumerate([write_jsonl(tmp_path / "export.jsonl", rows), library.path]):
        copy = Library(tmp_path / f"{number}.duckdb")
        copy.add(source)
        assert list(copy.export()) == rows


def test_an_edited_export_cannot_keep_the_originals_id(library, tmp_path):
    original = card("Buses are safe.")
    row = original.model_dump(mode="json") | {"text": "Buses are not safe."}
    library.add(write_jsonl(tmp_path / "edited.jsonl", [row]))
    assert library.cuts(original.id) == []


def test_folders_and_zips_are_read_and_each_skip_is_explained(library, tmp_path):
    write_jsonl(tmp_path / "good.jsonl", [ROWS[0], {"text": "?!"}, {"text": "x" * (MAX_CARD_CHARACTERS + 1)}])
    with zipfile.ZipFile(tmp_path / "camp.zip", "w") as archive:
        archive.writestr("neg/rows.jsonl", json.dumps(ROWS[2]) + '\n{"text": "cut of')
        archive.writestr("__MACOSX/._rows.jsonl", "litter")
    with zipfile.ZipFile(tmp_path / "huge.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("rows.jsonl", b" " * 20_000_000)
    bad = {
        "bad.parquet": ("PAR1", "not Parquet"),
        "comma.json": ('[\n{"text": "a"},\n]', "not valid JSON at line"),
        "deep.json": ("[" * 200_000, "nested too deeply"),
        "empty.csv": ("", "it is empty"),
        "other.csv": ("name,age\nAl,3\n", "no column for the body"),
        "other.jsonl": ('{"name": "Al"}\n', "no column for the body"),
        "old.doc": ("x", "save it as .docx"),
    }
    for name, (text, _) in bad.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    report = library.add(tmp_path)
    assert (report.files, report.found, report.analytics) == (2, 2, 0)
    reasons = {name: reason for name, (_, reason) in bad.items()} | {"huge.zip": "over the limit for a zip"}
    reasons |= {"neg/rows.jsonl": "(at 2)", "good.jsonl": "over the limit of 2,000,000 characters"}
    for name, reason in reasons.items():
        assert any(shown.endswith(name) and reason in why for shown, why in report.skipped), name
    assert len(report.skipped) == len(reasons) + 1


@pytest.mark.parametrize(
    ("suffix", "data", "message"),
    [
        (".json", json.dumps(ROWS, indent=1).encode(), "save it as JSON Lines"),
        (".jsonl", b'{"text": "' + b"x" * 6000, "one card on each line"),
        (".csv", as_csv().encode("cp1252"), "must be UTF-8"),
        (".parquet", as_parquet([{"text": "x" * 6000}]), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_too_large_to_hold_is_refused(monkeypatch, suffix, data, message):
    monkeypatch.setattr(tables, "_WHOLE_BYTES", 100)
    monkeypatch.setattr(tables, "_LINE_CHARACTERS", 5000)
    with pytest.raises(InputError, match=message):
        list(tables.READERS[suffix](io.BytesIO(data), len(data)))


@given(st.sampled_from(list(SAVED)), st.integers(0, 10**6), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_gives_rows_or_a_message(name, place, noise, cut_off):
    data = SAVED[name]
    place %= len(data)
    data = data[:place] + noise + (b"" if cut_off else data[place + len(noise) :])
    try:
        rows = list(tables.READERS["." + name.lower().split(".")[1]](io.BytesIO(data), len(data)))
    except InputError as error:
        assert str(error).startswith("it")
    else:
        assert all(row is None or isinstance(row, dict | tables.Guess) for row in rows)


def test_nothing_to_add_makes_no_library(library, tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        library.add(tmp_path / "missing.csv")
    with pytest.raises(InputError, match="No cards were found"):
        library.add(write_jsonl(tmp_path / "analytics.jsonl", [ROWS[1]]))
    assert not library.path.exists()


def test_a_file_that_fails_midway_adds_nothing(library, tmp_path, monkeypatch):
    library.add_cards(filler(3), "old")
    before = list(library.export())
    monkeypatch.setattr(tables, "_WHOLE_BYTES", 100)
    with zipfile.ZipFile(tmp_path / "camp.zip", "w") as archive:
        archive.writestr("rows.csv", as_csv().encode() * 100 + b"\xff")
    with pytest.raises(InputError, match=r"^Cannot read all of \S+rows.csv: [^:]+ Nothing was added.$"):
        library.add(tmp_path / "camp.zip")
    assert list(library.export()) == before


def test_the_practice_packet_never_mixes_with_a_real_library(library, tmp_path):
    practice = Library.practice()
    assert practice.is_practice and len(practice) >= 120
    invented = next(practice.cards())
    library.add_cards(filler(1), "real")
    pasted = {"tag": invented.tag, "cite": invented.cite, "text": invented.text}
    exported = write_jsonl(tmp_path / "export.jsonl", practice.export())
    for path in (practice.path, exported, write_jsonl(tmp_path / "pasted.jsonl", [pasted])):
        with pytest.raises(InputError, match="fiction"):
            library.add(path)
    assert library.add_cards([invented], "s").found == 0
    assert (len(library), library.is_practice) == (1, False)
    with pytest.raises(InputError, match="cannot change"):
        practice.add_cards(filler(1), "real")
    with pytest.raises(InputError, match="cannot change"):
        practice.remove(invented.origin.source)


@pytest.mark.slow
def test_real_rows_keep_every_body_and_highlight(library, shared):
    path = shared / "opendebate" / "cards.parquet"
    report = library.add(path)
    rows = [row for row in pq.read_table(path).to_pylist() if row["fulltext"]]
    parts = [split_card(card_from_row(row, path.name)) for row in rows]
    assert (len(rows), report.analytics, report.skipped) == (3271, 184, [])
    assert report.found == sum(map(len, parts)) > len(rows)

    def marked(cut):
        return cut.id, "".join(words_in(cut.text, cut.highlight).split())

    kept = {marked(cut) for each in library.cards() for cut in library.cuts(each.id)}
    assert kept == {marked(cut) for cuts in parts for cut in cuts}
    whole = [row for row, cuts in zip(rows, parts, strict=True) if cuts[0].text == row["fulltext"].strip()]
    assert len(whole) > 0.95 * len(rows)
    assert kept >= {(card(row["fulltext"]).id, "".join((row["spoken"] or "").split())) for row in whole}
    assert library.latest_year == 2025
