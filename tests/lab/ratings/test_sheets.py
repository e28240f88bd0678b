import sys
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater import InputError
from debater.lab.ratings.sheets import Rating, read_sheets

CODES = {"BCDF", "GHJK"}
HEADINGS = "rater,item,quality,factuality,faithfulness,comments\n"
CLEAN = HEADINGS + "ann,BCDF,4,3.5,5,Naïve link\nann,GHJK,2,,1,\n"
EXPECTED = [
    Rating(
        rater="ann",
        item="BCDF",
        scores={"quality": 4, "factuality": 3.5, "faithfulness": 5},
        comments="Naïve link",
    ),
    Rating(rater="ann", item="GHJK", scores={"quality": 2, "faithfulness": 1}),
]


def read(folder, content, name="sheet.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sheets([folder / name], CODES)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("3.5", "3,5"),
        "Ratings, packet 1\n,,,\n" + CLEAN + ",,,,,\n,Average,3,3.5,3,\nThank you!\n",
        CLEAN.replace(",", " , ").replace("BCDF", "bcdf").replace("ann", "ANN"),
        CLEAN.replace("quality", "Quality (1-5)").replace(",4,", ",4/5,").replace(",,1", ",n/a,1.0"),
        CLEAN.replace("\nann,GHJK", "\n" + HEADINGS + ",GHJK"),
        CLEAN + "ann,GHJK,2,,1,\n",
        "Item,Quality notes,Faithfulness,Factuality,Quality,Rater,Comments\n"
        "BCDF,1,5,3.5,4,ann,Naïve link\nGHJK,,1,,2",
    ],
)
def test_a_sheet_reads_the_same_however_it_is_saved(tmp_path, saved):
    assert read(tmp_path, saved) == EXPECTED


def test_without_its_extra_a_workbook_is_refused_with_both_ways_on(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"Save a.xlsx as .csv.*\[excel\]"):
        read(tmp_path, CLEAN, "a.xlsx")
    assert read(tmp_path, CLEAN) == EXPECTED


def test_a_folder_of_workbooks_is_read_without_its_lock_files(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes to self"])
    sheet = book.create_sheet()
    for row in (["Packet 1"], [], HEADINGS.split(","), ["ann", "BCDF", 4, 3.5, 5, "Naïve link"]):
        sheet.append(row)
    sheet.append(["ann", "GHJK", 2, None, "1"])
    book.save(tmp_path / "Ann.XLSX")
    (tmp_path / "~$Ann.xlsx").write_text("lock", encoding="utf-8")
    assert read_sheets([tmp_path], CODES) == EXPECTED


@pytest.mark.parametrize(
    ("saved", "name", "cause"),
    [
        (CLEAN.replace(",4,", ",6,"), "a.csv", "quality in row 2"),
        (CLEAN.replace(",4,", ",good,"), "a.csv", '"good"'),
        (CLEAN.replace(",4,", ",04-May,"), "a.csv", "from 1 to 5"),
        (CLEAN.replace("3.5", "3,5"), "a.csv", "more cells"),
        (CLEAN.replace("BCDF", "BCDX"), "a.csv", "no item of this study"),
        (CLEAN.replace("Naïve", '"Naïve').replace(",,1", ",3,1"), "a.csv", "quotation mark"),
        (CLEAN.replace("Naïve", '"Naïve'), "a.csv", "quotation mark"),
        (CLEAN + "ann,GHJK,3,,1,\n", "a.csv", "twice"),
        (CLEAN.replace("factuality", "truth"), "a.csv", "headings"),
        (CLEAN, "a.ods", "Save a.ods as"),
        (CLEAN, "a.xlsx", "not a workbook"),
        pytest.param(CLEAN + "\n" * 200_000, "a.csv", "limit", id="long"),
        pytest.param("x" * 6_000_000, "a.csv", "limit", id="large"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(tmp_path, saved, name, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, saved, name)


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 51_000_000)
    with pytest.raises(InputError, match="unpacks"):
        read_sheets([tmp_path], CODES)


@given(st.integers(0, len(CLEAN)), st.text(alphabet=',;"\n\t\x00 059.-=é', max_size=6))
def test_a_damaged_sheet_gives_scores_on_the_scale_or_a_message(tmp_path_factory, place, damage):
    try:
        ratings = read(tmp_path_factory.getbasetemp(), CLEAN[:place] + damage + CLEAN[place:])
    except InputError as error:
        assert "sheet.csv" in str(error)
    else:
        assert all(1 <= score <= 5 for rating in ratings for score in rating.scores.values())
