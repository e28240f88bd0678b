"""The rules hold whatever schema-valid answers a model gives."""

from itertools import combinations

import pytest

from debater import Library, Team, read_round
from debater.bench.random_answers import RandomAnswerer
from debater.core.duplicates import same_evidence
from debater.core.events import Rejected, Searched, SpeechGiven
from debater.journal import Playbook, read_events
from tests.playing import SMALL, STRONG, practice

FORMATS = Playbook().names("workflows/formats")
NEVER = {"overtime", "repeated card", "new argument", "double turn", "no collapse", "misquotation"}


def check_rules(debate):
    round = debate.run()
    assert [(s.slot, s.side, s.speaker) for s in round.speeches] == [
        (slot.name, slot.side, slot.speaker) for slot in round.format.slots
    ]
    assert [(cx.of, cx.asker, cx.answerer) for cx in round.cross_examinations] == [
        (slot.name, slot.cx.asker, slot.cx.answerer) for slot in round.format.slots if slot.cx
    ]
    for speech in round.speeches:
        assert len(speech.text.split()) * 60 / round.settings.wpm <= speech.seconds_allowed
    assert not any(same_evidence(*pair) for pair in combinations(round.cards, 2))
    bodies = {card.id: (card.text, card.cite) for card in Library.practice().cards()}
    assert all(bodies[card.id] == (card.text, card.cite) for card in round.cards)
    offered, rejected = set(), set()
    for event in read_events(debate.folder):
        if isinstance(event, Searched):
            offered |= {(event.seat.side, card) for card in event.offered}
        elif isinstance(event, Rejected):
            rejected.add((event.seat.side, event.card))
        elif isinstance(event, SpeechGiven):
            read = {(event.speech.side, card.id) for card in event.speech.cards}
            assert read <= offered - rejected
            assert all(card.origin.side is not event.speech.side.opponent for card in event.speech.cards)
    assert [mark.message for mark in debate.audit().marks if mark.check in NEVER] == []
    assert round.cards or rejected or not round.format.evidence
    assert len(round.ballots) == 1
    assert read_round(debate.folder) == round
    return round


@pytest.mark.parametrize("format", FORMATS)
def test_random_answers_break_no_rule(format):
    round = check_rules(practice(RandomAnswerer(FORMATS.index(format)), format=format))
    assert bool(round.cards) is round.format.evidence


def test_random_answers_from_a_small_model_break_no_rule():
    assert check_rules(practice(RandomAnswerer(1), model=SMALL)).cards


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10, 26))
def test_random_answers_break_no_rule_under_any_settings(seed):
    teams = [
        Team(),
        Team(level="lay"),
        Team(without=("flow", "coach")),
        Team(without=("reviewer",), level="novice"),
        Team(roles={"writer": SMALL}),
    ]
    debate = practice(
        RandomAnswerer(seed),
        model=SMALL if seed % 3 == 0 else STRONG,
        format=FORMATS[seed % len(FORMATS)],
        wpm=(80, 160, 320)[seed // 3 % 3],
        aff=teams[seed % 5],
        neg=teams[seed // 5 % 5],
        seed=seed,
    )
    check_rules(debate)
