import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.decoding import decode
from debater.core.errors import InputError
from debater.library.filing import filed_rows
from debater.library.report import AddReport
from debater.library.tables import READERS


def read(data, suffix):
    report = AddReport()
    rows = READERS[suffix](io.BytesIO(data), len(data))
    return [cut.card for cut in filed_rows(rows, "rows", "rows", report)], report


def table(bodies, delimiter):
    rows = [("tag", "cite", "text"), *((f"Tag {n}", "Testor 21", body) for n, body in enumerate(bodies))]
    return "".join(delimiter.join(row) + "\n" for row in rows).encode()


STRAY = ['"The mill is shut she said.', 'The gap is 9"', '"No" was her answer.', "The pond is green."]


@given(st.lists(st.sampled_from(STRAY), min_size=1, max_size=8), st.sampled_from("\t,;"))
def test_stray_quotation_marks_cost_no_row_and_no_mark(bodies, delimiter):
    cards, report = read(table(bodies, delimiter), ".csv")
    assert ([card.text for card in cards], report.skipped) == (bodies, [])


def test_a_row_that_a_stray_mark_spoils_is_counted_and_the_rest_are_read():
    bodies = ['"It is shut, she said.', "One.", "Two.", 'The gap is 9"', "Three."]
    cards, report = read(table(bodies, ","), ".csv")
    assert ([card.text for card in cards], report.skipped[0][0]) == (bodies[1:], "1 row of rows")


@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_quoted_body_keeps_its_paragraphs(delimiter):
    bodies = [
        "First.\nRed, green, and blue.",
        "First.\nFrom 1,000 to 2,000.",
        'A "b".\n\t\tIndented; so; far.',
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [("tag", "cite", "text"), *(("T", "C", b) for b in bodies)]
    )
    assert [card.text for card in read(text.getvalue().encode(), ".csv")[0]] == bodies


def test_a_body_that_was_cut_off_is_no_card():
    cards, report = read(table(["Whole.", '"The start of it.\nThen red, green, and bl'], ",")[:-1], ".csv")
    assert [card.text for card in cards] == ["Whole."] and report.skipped


def test_json_cut_off_inside_a_character_loses_only_that_line():
    line = json.dumps(
        {"text": "The miller’s “pond” is green.", "read": "is green"}, ensure_ascii=False
    ).encode()
    cards, report = read(line + b"\n" + line[: line.index("’".encode()) + 1], ".jsonl")
    assert [(card.text, card.read) for card in cards] == [("The miller’s “pond” is green.", "is green")]
    assert report.skipped[0][0] == "1 row of rows"


@pytest.mark.parametrize("repeats", [1, 40])
def test_one_stray_byte_is_refused_with_its_line_and_garbles_nothing(repeats):
    text = "Jürgen’s mill stood idle through the whole of that dry summer.\n" * repeats
    with pytest.raises(InputError, match=f"line {repeats + 1} is not UTF-8"):
        decode(text.encode() + b"The caf\xe9 shut.")


def test_the_report_says_when_windows_1252_was_assumed():
    saved = table(["Jürgen’s mill is shut."], ",").decode()
    cards, report = read(saved.encode("cp1252"), ".csv")
    assert cards[0].text == "Jürgen’s mill is shut." and "Windows-1252 was assumed" in str(report)
    assert "1252" not in str(read(saved.encode(), ".csv")[1])


def test_words_to_read_are_found_in_any_case_or_the_loss_is_counted():
    cards, report = read(b"text,spoken\nThe pond is green.,Pond IS\n   \nThe mill is shut.,open\n", ".csv")
    assert [card.read for card in cards] == ["pond is", "The mill is shut."]
    assert (report.lost_highlighting, report.analytics) == (1, 0)
