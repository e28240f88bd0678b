import json
import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import debater.models
from debater.core.errors import InputError
from debater.core.folding import fold
from debater.core.stems import STOPWORDS, stem_each
from debater.library import Library, index
from debater.library.catalog import Catalog, latest
from debater.library.database import Database
from debater.library.postings import CARD_WEIGHTING, best, card_fields
from debater.library.terms import query_terms
from tests.library.shelf import card, filler, texts

LONG = (
    "Tidal lagoons store power for calm nights and need no fuel, so the coast can close its last coal plant"
)
CARDS = {
    "230": card("Section 230 shields hosts.", year=2019, side="aff", event="cx"),
    "702": card("Section 702 allows spying.", year=2022, side="neg", event="ld"),
    "undated": card("A section of track.", year=None),
    "accents": card("Peña Nieto’s café reforms were ﬁnal. Реформа прошла."),
    "plurals": card("Buses burn gas."),
    "long": card(LONG),
    "longer": card(f"{LONG} by spring."),
    "rare": card("Otters swim north.", reads=1),
    "popular": card("Otters swim south.", reads=90),
    "public": card("Herons wade east."),
    "own": card("Herons wade west.", own=True),
    "in body": card("The levee holds water.", tag="Walls work"),
    "in tag": card("The wall holds rain.", tag="Levees work"),
    "unread": card("Quartz glows. Basalt sinks.").but(highlight=((14, 27),)),
    "read": card("Quartz shines. Granite sinks.").but(highlight=((0, 14),)),
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("search") / "cards.duckdb")
    library.add_cards([*CARDS.values(), *filler(200)], "main")
    library.add_cards([card("A section of pipe.", year=2010)], "Mine.docx")
    return library


def names(cards):
    known = {each.id: name for name, each in CARDS.items()}
    return [known.get(each.id, "pipe") for each in cards]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Section 230", "230"),
        ("section 702", "702"),
        ("pena cafe", "accents"),
        ("PEN\u0303A", "accents"),
        ("final", "accents"),
        ("реформа", "accents"),
        ("shielding", "230"),
        ("bus", "plurals"),
        ("gases", "plurals"),
        ("otters", "popular"),
        ("herons", "own"),
        ("levee", "in tag"),
        ("quartz", "read"),
    ],
)
def test_the_right_card_comes_first(shelf, query, first):
    assert names(shelf.search(query))[0] == first


def test_near_duplicates_take_one_place(shelf):
    assert len(shelf.search("tidal lagoons")) == 1


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, {"230", "702", "undated", "pipe"}),
        ({"side": "aff"}, {"230", "undated", "pipe"}),
        ({"side": "Con"}, {"702", "undated", "pipe"}),
        ({"since": 2019}, {"230", "702"}),
        ({"until": 2019}, {"230", "pipe"}),
        ({"since": 2011, "until": 2021}, {"230"}),
        ({"until": 99999}, {"230", "702", "pipe"}),
        ({"event": "Policy"}, {"230"}),
        ({"source": "mine.DOCX"}, {"pipe"}),
        ({"source": "' OR 1=1"}, set()),
    ],
)
def test_filters(shelf, filters, expected):
    assert set(names(shelf.search("section", **filters))) == expected


def test_a_filter_reaches_past_many_better_matches_and_a_side_gets_its_own_cut(library):
    crowd = [each.but(tag="Storks", origin=each.origin.but(side="aff")) for each in filler(300)]
    body = "Some storks nest here."
    library.add_cards([*crowd, card(body, "Storks"), card(body, "Birds", side="neg")], "a")
    assert [each.tag for each in library.search("storks", side="neg")] == ["Birds"]
    assert len(library.search("storks", 1000)) == 301


@given(st.one_of(st.text(), st.text(st.characters(categories=["Cs", "Cc", "P"])), st.just("w1 " * 20_000)))
def test_any_query_text_is_safe(shelf, text):
    assert len(shelf.search(text, 3)) <= 3
    assert "230" in names(shelf.search(f"shields 230 '); DROP TABLE about; -- {text}", 300))


def test_bad_options_are_named(shelf):
    for call, message in [
        (lambda: shelf.search("a", -1), "Cannot return -1"),
        (lambda: shelf.search("a", side="left"), 'no side called "left"'),
        (lambda: Library(engine="grep"), 'no search engine called "grep"'),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_a_library_can_be_sent_to_another_process(shelf):
    assert pickle.loads(pickle.dumps(shelf)).search("otters") == shelf.search("otters")


def by_the_book(cards, query):
    """BM25F, one card and term at a time."""
    weights = []
    for each in cards:
        frequency = Counter()
        for field, text in zip(CARD_WEIGHTING.fields, card_fields(each), strict=True):
            terms = stem_each([word for word in fold(text).decode().split() if word not in STOPWORDS])
            for term in terms:
                frequency[term] += field.weight / (1 - field.b + field.b * len(terms) / field.usual_length)
        weights.append({term: value / (value + CARD_WEIGHTING.k1) for term, value in frequency.items()})
    having = {term: sum(term in each for each in weights) for term in query_terms(query)}
    rarity = {term: math.log(1 + (len(cards) - n + 0.5) / (n + 0.5)) for term, n in having.items()}
    return [sum(rarity[term] * each.get(term, 0) for term in having) for each in weights]


@pytest.mark.parametrize("segment", [400, 10**6])
def test_scores_are_bm25_after_any_run_of_adds_and_removes(library, monkeypatch, segment):
    for name in ("SEGMENT_POSTINGS", "_MERGE_POSTINGS", "_ALWAYS_MERGE"):
        monkeypatch.setattr(index, name, segment)
    monkeypatch.setattr(index, "_ROW_POSTINGS", 4)
    draw, held = random.Random(segment), {}
    for step, source in enumerate("abcbdeac"):
        if held.pop(source, None):
            library.remove(source)
        else:
            held[source] = filler(draw.randrange(3, 25), step)
            library.add_cards(held[source], source)
    cards = [each for part in held.values() for each in part]
    with Database.at(library.path).reading() as db:
        catalog = Catalog(db)
        # Enough queries for the reader to move from the file to memory.
        for _ in range(10):
            query = "claim " + " ".join(f"w{draw.randrange(300)}" for _ in range(6))
            scores = catalog.scores(db, query)
            assert scores[catalog.numbers] == pytest.approx(by_the_book(cards, query), rel=1e-4)
            assert np.count_nonzero(scores) == len(cards)


@given(st.integers(0, 99), st.sampled_from([0, 5, 4097, 30_000]), st.integers(1, 300), st.integers(1, 5000))
def test_the_quick_top_is_the_sorted_top(seed, size, top, levels):
    scores = np.random.default_rng(seed).integers(-levels, levels, size).clip(0).astype(np.float32)
    order = np.argsort(-scores, kind="stable")[:top]
    assert best(scores, top).tolist() == order[scores[order] > 0].tolist()


def test_embeddings_reorder_the_best_and_are_cached_beside_the_library(library, monkeypatch):
    class Encoder:
        name, calls = "stub", 0

        def encode(self, texts):
            self.calls += len(texts)
            return np.array([[1, 0] if text == "owls" or "barn" in text else [0, 1] for text in texts], "f")

    bodies = ["Owls owls hunt.", "Owls owls roost in the barn.", "Owls fly far over very dark fields."]
    library.add_cards(map(card, bodies), "a")
    encoder = Encoder()
    monkeypatch.setattr(debater.models, "load_encoder", lambda: encoder)
    assert texts(library.search("owls", embeddings=False)) == bodies
    for _ in range(2):
        assert texts(library.search("owls", 1)) == [bodies[1]]
        assert encoder.calls == 4
    library.path.with_name("cards.duckdb.vectors").write_text("damaged " * 99, encoding="utf-8")
    assert texts(library.search("owls", 1)) == [bodies[1]]


def test_beside_is_the_run_under_one_hat(library):
    hats = ["Costs", "Jobs", "Jobs", "Costs"]
    cards = [card(f"Body {n}", headings=("1AC", hat, f"Block {n}")) for n, hat in enumerate(hats)]
    library.add_cards(cards, "a")
    assert texts(library.beside(cards[2])) == ["Body 1", "Body 2"]
    assert library.beside(card("Not there")) == []


def test_today_ignores_a_mistyped_year():
    assert [latest(years) for years in ([], [2019], [2020] * 30 + [2021], [2020] * 30 + [2034])] == [
        None,
        2019,
        2021,
        2020,
    ]


def test_an_index_too_large_for_memory_keeps_only_its_latest_terms_and_scores_the_same(library, monkeypatch):
    cards = filler(40)
    library.add_cards(cards, "a")
    monkeypatch.setattr(index, "_RESIDENT_POSTINGS", 400)
    draw = random.Random(0)
    with Database.at(library.path).reading() as db:
        reader = index.IndexReader(db, 40, 40)
        for _ in range(8):
            query = "claim " + " ".join(f"w{draw.randrange(12)}" for _ in range(4))
            assert reader.scores(db, query_terms(query)) == pytest.approx(by_the_book(cards, query), rel=1e-4)
            assert 0 < len(reader._recent) <= 400 // index._POSTINGS_PER_TERM


def test_a_source_is_a_whole_name_or_else_any_file_of_that_name(library):
    sources = ["aff/1AC.docx", "old/aff/1AC.docx", "2AC.docx", "old/2AC.docx", "new1AC.docx"]
    for source in sources:
        library.add_cards([card(f"Cranes from {source}")], source)
    for wanted, expected in [
        ("AFF/1ac.docx", [0]),
        ("aff\\1AC.docx", [0]),
        ("1AC.docx", [0, 1]),
        ("2AC.docx", [2]),
        ("AC.docx", []),
    ]:
        found = library.search("cranes", source=wanted)
        assert {each.origin.source for each in found} == {sources[at] for at in expected}


def test_a_debaters_note_is_neither_found_nor_reached_through_its_neighbour(library):
    note = card("Read the crane cards in the 2AC, and save the perm for the 1AR.", "Notes")
    cards = [card("Cranes lift."), note.but(cite="", author="", year=None), card("Cranes rust.")]
    library.add_cards(cards, "a")
    assert len(library) == 3
    assert (
        texts(library.search("cranes")) == texts(library.beside(cards[0])) == ["Cranes lift.", "Cranes rust."]
    )


def test_a_listing_shows_the_doubt_about_a_glued_body(cli, library):
    glued = card(
        'Cranes lift.\nOkoro 21 [Ada Okoro, professor, 3-4-2021, "Rust", https://example.org/r] They rust.'
    )
    library.add_cards([glued], "a")
    assert "Check: " in cli("evidence", "search", "cranes", "--library", library.path).out
    assert (
        "Okoro 21"
        in json.loads(cli("evidence", "search", "cranes", "--library", library.path, "--json").out)[0][
            "doubt"
        ]
    )
