"""What is said, before any voice says it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.bench.media import word_errors
from debater.core.cards import Card
from debater.core.text import one_line
from debater.journal import Playbook
from debater.media.audio import _breaths
from debater.media.cues import Cue, respelled
from debater.media.pronouncing import as_read, pronounce
from debater.media.script import parts_of
from debater.media.voices import read_cast
from tests.render.sample import sample
from tests.rounds import empty_round, then

SAY = read_cast(Playbook()).say


def aloud(text):
    return " ".join(" ".join(pronounce(text.split(), SAY)).split())


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("the 1AC, the 2nr's K and DAs", "the 1 A-C, the 2 N-R's kay and D-A's"),
        ("Extend 2AC.3 and 1AC.CX2.", "Extend 2 A-C number 3 and 1 A-C cross-ex 2."),
        ("AT: US heg o/w", "answers to: U-S hedge outweighs"),
        ("WE ARE AT WAR and it hurts us", "WE ARE AT WAR and it hurts us"),
        ("Kritik of the US-China CP", "critique of the U-S China C-P"),
        ("$5 million, $3.2bn or $1.", "5 million dollars, 3.2 billion dollars or 1 dollar."),
        ("$5-$10 billion", "5 to 10 billion dollars"),
        ("$1.50 and £20.00", "1 dollar 50 and 20 pounds"),
        ("45% or 10–20%", "45 percent or 10 to 20 percent"),
        ("2019-2023, 2005, the 1990s and 1905", "20 19 to 20 23, 2005, the 19 nineties and 19 oh 5"),
        ("1,984 or 3.2019", "1,984 or 3.2019"),
        ("-5°C, 100km and 5 GW", "minus 5 degrees Celsius, 100 kilometres and 5 gigawatts"),
        ("<5 or >10", "less than 5 or more than 10"),
        ("2/3, ½ and 24/7", "2 thirds, 1 half and twenty-four seven"),
        ("Smith et al. '09 in No. 4", "Smith et al oh 9 in number 4"),
        ("war—then peace", "war, then peace"),
        ("3x worse -> World War II", "3 times worse leads to World War two"),
        ("[[həlˈoʊ]] <laugh> https://example.org/a", "həlˈoʊ laugh a link"),
    ],
)
def test_jargon_and_numbers_are_said_as_a_debater_says_them(written, said):
    assert aloud(written) == said


def cut(marked):
    """A card in which what is in round brackets is not highlighted."""
    text, spans = "", []
    for count, piece in enumerate(marked.replace(")", "(").split("(")):
        spans += [(len(text), len(text + piece))] * bool(piece and count % 2 == 0)
        text += piece
    return Card(tag="Tag", cite="Cite", text=text, highlight=spans)


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("nuc(lear) war and prolif(eration)", "nuke war and pro-liff"),
        ("the U(nited) S(tates) tests nuc(lear weapon)s", "the U S tests nukes"),
        ("reg(ulation)s on s(mall) m(odular) r(eactor)s", "regs on s m rs"),
        ("a(rtificial) i(ntelligence) is a risk", "eigh i is a risk"),
        ("us(ing) it and provid(ing) produc(tion) challeng(es)", "use it and provide produce challenge"),
        ("mak(ing) hav(ing) generat(ing)", "make have generate"),
        ("fight(ing) warm(ing) bring(ing) limit(ing) treat(ing)", "fight warm bring limit treat"),
    ],
)
def test_words_highlighted_in_part_are_said_as_words(marked, said):
    assert aloud(as_read(cut(marked))) == said


@given(st.lists(st.sampled_from(["us", "ing", "s", " ", "nuc", ". ", "provid"]), min_size=1), st.randoms())
def test_any_highlighting_is_said_word_for_word(pieces, rng):
    card = cut("".join(rng.choice(["{}", "({})"]).format(piece) for piece in pieces))
    assert len(as_read(card).split()) == len(card.read.split())


@given(st.text("1A$%-–—.,/ az()<>'½\n\u00a0´", max_size=400) | st.text(), st.integers(40, 300))
def test_any_text_is_split_within_the_limit_with_no_word_dropped(text, longest):
    runs = list(_breaths(one_line(text), SAY, longest))
    assert sum(map(len, runs)) == len(one_line(text).split())
    assert all(len(" ".join(run)) <= longest for run in runs)


def test_a_speech_says_its_text_and_the_round_is_in_order():
    round = sample()
    parts = {part.name: part for part in parts_of(round)}
    assert list(parts) == ["1AC", "1AC.CX", "1NC", "2AC", "2NC", "1NR", "1AR", "2NR", "2AR", "RFD1"]
    for speech in round.speeches:
        assert " ".join(line.text for line in parts[speech.slot].lines).split() == speech.text.split()
        assert parts[speech.slot].seconds_at(speech.wpm) == speech.seconds
    assert [line.kind for line in parts["1AC"].lines] == ["roadmap", "tag", "cite", "card", "analytic"]


def test_the_flow_of_a_recorded_speech_is_placed_at_its_sentences():
    moves = [{"position": "Bridge", "text": text} for text in ("Ferries are slow", "Tolls pay for it")]
    words = "Hello judge. First, ferries are so slow. Really. Next, the tolls will pay for it."
    (part,) = parts_of(then(empty_round(), *moves, opens={"Bridge": "advantage"}, verbatim=words))
    assert [(line.move, line.text[:5]) for line in part.lines] == [
        (None, "Hello"),
        ("1AC.1", "First"),
        ("1AC.2", "Next,"),
    ]


def test_a_glossary_respells_words_and_never_drops_them():
    cues = [Cue(0, 2, "Extend the dis add."), Cue(2, 4, "It is the big one.")]
    assert respelled(cues, "Extend the disad. It is the pig one.", "disad") == [
        Cue(0, 2, "Extend the disad."),
        cues[1],
    ]
    assert respelled(cues, "disad", "disad") == respelled(cues, "", "disad") == cues


def test_word_errors_count_changes_additions_and_losses():
    assert word_errors("It costs 1,200, or 5%.", "it costs 1200 or 5 percent") == (0, 6)
    assert word_errors("one two three four five", "won two four five six") == (3, 5)
    assert word_errors("one two", "") == (2, 2)
