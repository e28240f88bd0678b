import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.text import printable
from debater.library.cites import author_and_year


@pytest.mark.parametrize(
    ("cite", "author", "year"),
    [
        ("Okafor 24 (Ada, professor since 1999)", "Okafor", 2024),
        ("Okafor ’8 [Ada; March 3]", "Okafor", 2008),
        ("Okafor, 98 – Ada Okafor is a chemist", "Okafor", 1998),
        ("Okafor 2k", "Okafor", 2000),
        ("Ada B. Okafor, 4-7-2017, “Title”", "Okafor", 2017),
        ("Dr. Ada Okafor Jr. 15", "Okafor", 2015),
        ("¶ Ada Okafor 13 ECONOMIC¶ POLICY", "Okafor", 2013),
        ("Ada Okafor & Ben Ruiz 2011", "Okafor and Ruiz", 2011),
        ("Okafor et al. 19", "Okafor", 2019),
        ("Okafor Et All 23", "Okafor", 2023),
        ("Jan van der Berg 12", "van der Berg", 2012),
        ("Peña-Núñez 20", "Peña-Núñez", 2020),
        ("Theresa May 19", "May", 2019),
        ("Okafor May 2, 2017", "Okafor", 2017),
        ("Okafor 6/5 (Ada, 6/5/17, accessed 7/22/19)", "Okafor", 2017),
        ("Okafor 4/3 (https://news.example/2016/04/03/x)", "Okafor", 2016),
        ("Okafor no date (accessed 3/1/2020)", "Okafor", None),
        ("Okafor 6/14 Ada won a prize in 2014. “Title,” 6/14/17", "Okafor", 2017),
        ("Okafor just 3 weeks ago", "Okafor", None),
        ("As the World Bus Association 22", "World Bus Association", 2022),
        ("Universidad de Dalmora 20", "Universidad de Dalmora", 2020),
        ("Council on Rural Transport 12", "Council on Rural Transport", 2012),
        ("“An Unsigned Essay.” A Blog, 7 Apr. 2011", "", 2011),
        ("1. It is cheaper, and that suits the plan.", "", None),
        ("It used to be that voters stayed home, as in 2014, when few came.", "", None),
        ("2NC", "", None),
        ("", "", None),
    ],
)
def test_a_spoken_cite_is_what_the_cite_says_or_nothing(cite, author, year):
    assert author_and_year(None, cite) == (author, year)


def test_the_short_cite_names_the_author():
    assert author_and_year("Ruiz 21", "Ada Okafor and Ben Ruiz, 2021") == ("Ruiz", 2021)


def test_a_cite_by_day_takes_its_year_from_the_season():
    assert [author_and_year(cite, "", 2019)[1] for cite in ("Ruiz 10/14", "Ruiz 1/14")] == [2019, 2020]


WORDS = [
    "Ruiz",
    "and",
    "&",
    "of",
    "van",
    "Jr.",
    "A.",
    "May",
    "12",
    "2019",
    "6/5",
    "(",
    "“",
    "’",
    "-",
    ",",
    "by",
]


@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)))
def test_no_cite_yields_a_name_that_is_not_in_it(cite):
    author, year = author_and_year(None, cite, 2020)
    assert all(word == "and" or word.casefold() in printable(cite).casefold() for word in author.split())
    assert year is None or 1000 <= year <= 9999
