"""Showing, browsing, correcting and repairing cards."""

import json
import lzma
import random
from pathlib import Path

import duckdb
import pytest

from debater.core.cards import words_in
from debater.core.errors import InputError
from debater.library import Library
from debater.library.editing import selected
from tests.library.shelf import card, filler, texts, write_jsonl

BODY = "Night ferries do not raise fares. They cut the cost of a crossing by $12, or 40%, in most ports."
FERRY = card(BODY, "Ferries gouge riders", side="neg", headings=("Costs", "Fares"))
GLUED = (
    "Harbour dredging is done each spring, and the port pays for all of it out of mooring fees.\n"
    "Tolls scare off the island's visitors\n"
    'Varga 23 [Ilka Varga, economist at Lakeside College, "Tolls and trips," https://example.org/tolls]\n'
    "Visits to the island fell by a third in the year after the toll began, and they have not come back."
)


def found(library, query, **filters):
    return library.search(query, embeddings=False, **filters)


def test_a_correction_wins_over_every_old_cut_and_outlives_adding_them_again(library, tmp_path):
    popular = FERRY.but(tag="Fares soar", origin=FERRY.origin.but(reads=200))
    for source, cut in (("a", FERRY), ("b", popular)):
        library.add_cards([cut, *filler(2)], source)
    library.edit(FERRY.id[:8], tag="Crossings get cheaper", cite="Okafor 24 (Ada, economist)", side="aff")
    backup = write_jsonl(tmp_path / "backup.jsonl", library.export())
    assert library.add_cards([FERRY], "a").new_cuts == library.add(backup).new_cuts == 0
    library.add_cards([FERRY], "a copy")
    library.replace_source([popular.but(tag="Retagged by a later run")], "b")
    assert len(cuts := library.cuts(FERRY.id)) == 3
    assert {(cut.tag, cut.spoken_cite, cut.origin.side, cut.text) for cut in cuts} == {
        ("Crossings get cheaper", "Okafor 24", "aff", BODY)
    }
    assert texts(found(library, "cheaper", side="aff", since=2024)) == [BODY]
    assert not found(library, "gouge soar") and "gouge" not in json.dumps([*library.export()])


@pytest.mark.slow
def test_edits_are_undone_one_by_one_back_to_the_library_as_it_was(library):
    library.add_cards([FERRY, *filler(3)], "a")
    states = [[*library.export()]]
    for change in (
        {"tag": "Cheaper"},
        {"headings": ["Ports"], "side": "none"},
        {"highlight": "cut the cost"},
    ):
        library.edit(FERRY.id, **change)
        states.append([*library.export()])
    library.replace_source(library.filed("a"), "a")
    assert library.edit(FERRY.id, tag="Cheaper").edits == (("tag",), ("side", "headings"), ("highlight",))
    library.undo(FERRY.id)
    assert [*library.export()] == states[2] != states[3]
    library.undo(FERRY.id, 2)
    assert [*library.export()] == states[0] and texts(found(library, "gouge")) == [BODY]
    with pytest.raises(InputError, match="0 edits to undo"):
        library.undo(FERRY.id)


@pytest.mark.slow
def test_a_large_library_forgets_an_old_tag_before_its_index_is_rewritten(library, monkeypatch):
    monkeypatch.setattr("debater.library.writing._LARGE", 0)
    monkeypatch.setattr("debater.library.writing._STALE_SHARE", 0.25)
    library.add_cards([FERRY, *filler(3)], "a")
    for tag, is_listed in (("Cheaper", True), ("Quicker", False)):
        library.edit(FERRY.id, tag=tag)
        assert not found(library, "gouge") and [cut.tag for cut in found(library, "ferries")] == [tag]
        with library._file.reading() as (db, catalog):
            assert catalog.scores(db, "gouge").any() == is_listed


@pytest.mark.slow
def test_a_heading_or_a_named_source_changes_one_source_and_highlighting_follows_the_words(library):
    library.add_cards([FERRY], "a")
    library.add_cards([FERRY.but(text=f"“{BODY.replace(' ', '  ').upper()}”")], "b")
    library.edit(FERRY.id, tag="Only in b", source="b")
    whole = library.edit(
        FERRY.id, headings="Ports", highlight=["ferries", "raise fares"], source="a", everywhere=True
    )
    assert [(cut.tag, cut.origin.headings, cut.read.lower()) for cut in (whole.card, *whole.other_cuts)] == [
        (FERRY.tag, ("Ports",), "ferries raise fares"),
        ("Only in b", ("Costs", "Fares"), "ferries raise fares"),
    ]
    assert 'skips the negation "not"' in whole.warnings[0]


def test_a_bad_edit_names_its_fault_and_changes_nothing(library):
    library.add_cards([FERRY], "a")
    for change, message in (
        ({}, "nothing to change"),
        ({"tag": " \x00"}, "tag is empty"),
        ({"tag": "Fine", "highlight": "erries do"}, "does not have the words"),
        ({"highlight": [(5, 500)]}, "not within"),
        ({"side": "both"}, "no side called"),
        ({"year": 24}, "four digits"),
        ({"headings": ["a", "b", "c", "d"]}, "up to three"),
        ({"tag": "Fine", "source": "z"}, 'no source "z"'),
    ):
        with pytest.raises(InputError, match=message):
            library.edit(FERRY.id, **change)
    with pytest.raises(InputError, match="has no card"):
        library.show("' OR 1=1 --")
    assert library.show(FERRY.id).edits == ()


@pytest.mark.parametrize(
    ("quoted", "read"),
    [
        (["NIGHT ferries", "cut ... crossing"], "Night ferries cut the cost of a crossing"),
        (["by 12, or 40"], "by $12, or 40%"),
        (["in most ports", "They"], "They in most ports"),
        ([""], ""),
    ],
)
def test_a_quotation_picks_out_whole_words_with_their_signs(quoted, read):
    assert words_in(BODY, selected(BODY, quoted)) == read


def test_any_run_of_a_bodys_words_can_be_quoted():
    draw = random.Random(4)
    for _ in range(100):
        words = [f"{draw.choice(['ﬁn', 'Straße', 'café', '港', 'a'])}{at}" for at in range(12)]
        text = "".join(word + draw.choice([" ", ", ", "\n", " 🚢 ", "—"]) for word in words)
        first, last = sorted(draw.choices(range(12), k=2))
        span = text.index(words[first]), text.index(words[last]) + len(words[last])
        assert selected(text, " ".join(words[first : last + 1])) == (span,)


def test_browsing_pages_through_a_source_in_its_order_and_narrows_by_heading(library):
    paths = [("Costs", "Fares"), ("Costs", "Fares"), ("Costs", "It's / odd"), ("Air",), ()]
    cards = [
        each.but(origin=each.origin.but(headings=path)) for each, path in zip(filler(5), paths, strict=True)
    ]
    library.add_cards(cards, "https://example.org/a/file")
    assert library.browse().sections == (("https://example.org/a/file", 5),)
    pages = [library.browse("file", page=number, per_page=2) for number in (1, 2, 3)]
    assert [text for page in pages for text in texts(page.cards)] == texts(cards)
    assert (pages[0].sections, pages[0].pages) == ((("Costs", 3), ("Air", 1)), 3)
    assert texts(library.browse("file", "costs", "It's / odd").cards) == [cards[2].text]
    for arguments, page, message in ((["file"], 2, "no page 2"), (["file", "Fares"], 1, "no heading")):
        with pytest.raises(InputError, match=message):
            library.browse(*arguments, page=page)


@pytest.mark.slow
def test_a_repair_splits_glued_cards_in_place_with_their_corrections_and_only_when_asked(library):
    glued, (first, last) = card(GLUED, "Dredging is free"), filler(2)
    library.add_cards([first, glued, last], "old rows")
    library.edit(
        glued.id, tag="Dredging is paid for", side="neg", highlight=["the port pays", "Visits … third"]
    )
    before = library.path.read_bytes()
    assert [each.cites for each in library.repair(dry_run=True).split] == [("Lee 20", "Varga 23")]
    assert library.path.read_bytes() == before
    library.repair()
    _, own, other, _ = cards = library.filed("old rows")
    assert texts(library.cards()) == texts(cards) == [first.text, *GLUED.split("\n")[::3], last.text]
    assert (own.tag, own.read) == ("Dredging is paid for", "the port pays")
    assert (other.tag, other.origin.side) == ("Tolls scare off the island's visitors", "neg")
    assert other.read == "Visits to the island fell by a third"
    assert library.undo(own.id).card.tag == "Dredging is free" and not library.repair().split


@pytest.mark.slow
def test_a_released_library_is_read_without_a_write_and_can_then_be_corrected(library):
    released = Path(__file__).parents[1] / "fixtures" / "library-1.duckdb.xz"
    library.path.write_bytes(lzma.decompress(released.read_bytes()))
    with duckdb.connect(library.path) as db:
        db.execute("UPDATE bm25_tables.documents SET fiction = false")
    before, rows = library.path.read_bytes(), [*library.export()]
    shown = library.show(library.browse(library.sources()[0].name).cards[0].id).card
    assert library.path.read_bytes() == before
    assert library.edit(shown.id, tag="Zebras").card.tag == found(library, "zebras")[0].tag == "Zebras"
    library.undo(shown.id)
    assert [*library.export()] == rows


def test_the_practice_packet_can_be_read_but_never_changed(tmp_path):
    packet = Library.practice()
    shown = packet.show(next(packet.cards()).id).card
    for change in (
        lambda: packet.edit(shown.id, tag="Real"),
        lambda: packet.undo(shown.id),
        lambda: packet.sync(tmp_path),
        lambda: packet.replace_source([], shown.origin.source),
        packet.repair,
    ):
        with pytest.raises(InputError, match="fiction and cannot change"):
            change()


def test_a_file_that_ducksearch_built_can_be_paged_through_but_never_changed(library, tmp_path):
    with duckdb.connect(library.path) as db:
        db.execute("""
            CREATE SCHEMA bm25_tables; CREATE SCHEMA bm25_documents;
            CREATE TABLE bm25_tables.documents AS
                SELECT 1 AS bm25id, 'Trams' AS tag, 'They glide.' AS fulltext;
            CREATE TABLE bm25_documents.docs AS SELECT 1 AS docid;
            CREATE TABLE bm25_documents.scores (term VARCHAR);
            CREATE TABLE bm25_documents.settings AS
                SELECT 'none' AS stemmer, '' AS "ignore", 1 AS strip_accents, 1 AS lower;
        """)
    before = library.path.read_bytes()
    (listed,) = library.browse(library.path.name).cards
    assert library.filed(library.path.name) == [listed] and library.repair(dry_run=True).checked == 1
    for change in (lambda: library.edit(listed.id, tag="x"), lambda: library.sync(tmp_path), library.repair):
        with pytest.raises(InputError, match="only reads it"):
            change()
    assert library.path.read_bytes() == before
