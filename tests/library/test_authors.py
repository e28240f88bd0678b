import pytest

from debater.library import Library
from tests.library.shelf import card, filler

CITED = [
    ("Price", 2025, "Ferries need dredged harbours."),
    ("Price", 2025, "Trams need straight streets."),
    ("Price", 2019, "Canals need locks."),
    ("Vale and Oyelaran-Brook", 2021, "Kites lift cargo."),
    ("Oyelaran-Brook", 2021, "Sails save fuel."),
    ("Coastal Transit Council", 2024, "Piers rot."),
    ("Peña", 2009, "Cables fray."),
    ("van Dorn", 1998, "Dykes hold."),
    ("May", 2018, "Tolls annoy."),
    ("Quill", None, "Maps mislead."),
]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """Each cite's words are in the tags of a crowd of other cards, which BM25 alone would put first."""
    library = Library(tmp_path_factory.mktemp("authors") / "cards.duckdb")
    cards = [
        card(text, year=year).but(author=author, cite=f"{author} {year or 'ND'}")
        for author, year, text in CITED
    ]
    words = (
        "Oil price 25 2025 19 vale 21 coastal transit council ctc 24 pena 9 dorn 98 18 quill nd 3 7 percent"
    )
    library.add_cards([*cards, *(each.but(tag=f"{words} {words}") for each in filler(30))], "a")
    return library


@pytest.mark.parametrize(
    ("first", "queries"),
    [
        (
            {0, 1},
            ["Price 25", "Price '25", "price’25", "Price25", "price 2025", "PRICE, 2025", "Price (2025)"],
        ),
        ({0, 1}, ["Price et al. 25", "Rowan Price 25", "Price 2k25", "Price 3-7-25", "Price and Lum 25"]),
        ({0}, ["Price 25 harbours", "dredging harbours Price 25", "price 25 ferries"]),
        ({1}, ["Price 25 on trams"]),
        ({2}, ["Price 19", "Price in 2019", "Price 3/7 canals"]),
        ({3}, ["Vale and Oyelaran-Brook 21", "vale & oyelaran brook 2021", "Vale 21", "Vale et al 21"]),
        ({5}, ["Coastal Transit Council 24", "the coastal transit council 2024", "CTC 24"]),
        ({6}, ["Pena 9", "Peña 09", "Peña 2k9"]),
        ({7}, ["van Dorn 98", "Van Dorn 1998"]),
        ({8}, ["May 18"]),
        ({9}, ["Quill ND", "Quill no date"]),
    ],
)
def test_a_cited_author_and_year_come_first(shelf, first, queries):
    for query in queries:
        found = shelf.search(query, len(first))
        assert {each.text for each in found} == {CITED[at][2] for at in first}, query


@pytest.mark.parametrize(
    "query",
    ["oil price 25", "Price 25 percent", "Price 25%", "Price $25", "Price 25.5", "Price 24", "Dorn 98"],
)
def test_a_number_that_is_no_cite_of_ours_promotes_nobody(shelf, query):
    assert shelf.search(query, 1)[0].author == "Lee"


def test_other_matches_follow_the_cited_and_filters_still_hold(shelf):
    assert [each.author for each in shelf.search("Price 25", 4)] == ["Price", "Price", "Lee", "Lee"]
    assert {each.year for each in shelf.search("Price 25", until=2020)} <= {2019, 2020}
