"""The rules hold whatever schema-valid answers a model gives."""

from itertools import combinations
from random import Random

import pytest

from debater import Library, Team, read_round
from debater.bench.random_answers import RandomAnswerer
from debater.core.duplicates import same_evidence
from debater.core.events import Rejected, Searched, SpeechGiven
from debater.journal import Playbook, read_events
from tests.playing import SMALL, STRONG, Listening, lines_in, practice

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


@pytest.mark.parametrize(
    "format", [pytest.param(name, marks=[pytest.mark.slow] * (name != "hs-policy")) for name in FORMATS]
)
def test_random_answers_break_no_rule(format):
    round = check_rules(practice(RandomAnswerer(FORMATS.index(format)), format=format))
    assert bool(round.cards) is round.format.evidence


def wild(seed):
    """A writer whose drafts are well formed, so that they reach every rule, and otherwise anything."""
    rng = Random(seed)
    kinds = Playbook().position_kinds().values()
    labels = ["", "weighing", *(step.name for kind in kinds for step in (*kind.parts, *kind.answers))]
    slots = ["1AC", "1NC", "2AC", "2NC", "1NR", "1AR", "2NR", "AC", "NC", "ProCase", "ConCase"]
    texts = ["", 'They said "the moon is cheese". So it fails.', "It fails. " * 150, "Short and plain."]

    def change(seat, schema, reply):
        writing = reply.get("writing", reply)
        if schema not in {"Writing", "SoloTurn"}:
            return
        rng.shuffle(writing["sheets"])
        for line in lines_in(writing):
            options = {
                "act": rng.choice(["argue", "extend", "concede", "kick"]),
                "label": rng.choice([*labels, *["link turn", "impact turn", "permutation"] * 9]),
                "on": [f"{rng.choice(slots)}.{rng.randint(1, 25)}" for _ in range(rng.randint(0, 9))],
                "card": rng.randint(-1, 30),
                "text": rng.choice(texts),
                "priority": rng.choice(["must", "should", "spare"]),
            }
            line |= {field: value for field, value in options.items() if rng.random() < 0.25}
        lines = lines_in(writing)
        actions = rng.choices(["replace", "add after", "delete"], k=4)
        writing["edits"] = [
            {"line": rng.randint(0, 40), "action": each, "new": lines[:1]} for each in actions
        ]

    return Listening(change)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 2 * len(FORMATS) + 1))]
)
def test_wild_drafts_break_no_rule(seed):
    format = "hs-policy" if seed == 0 else FORMATS[seed % len(FORMATS)]
    team = Team(player="team" if seed % 2 else "solo")
    check_rules(practice(wild(seed), format=format, aff=team, neg=team, wpm=(230, 120)[seed % 3 == 1]))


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
