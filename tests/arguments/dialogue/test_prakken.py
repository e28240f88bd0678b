import random

import pytest

from debater.arguments.dialogue.grounded import grounded_extension
from debater.arguments.dialogue.notation import play_typed
from debater.arguments.dialogue.prakken import MAX_MOVES, Dialogue
from debater.arguments.dialogue.referee import IllegalMove, legal_replies, menu, play
from debater.arguments.dialogue.statements import does_not_follow, key, negate
from debater.core.dialogues import Reply
from debater.core.errors import InputError

CAR = [
    # The move, then the moves that are in, then whose turn it is.
    ("why P1", "O1", "proponent"),
    ("argue O1 since airbag; airbag → safe", "P1 P2", "opponent"),
    ("concede P2 airbag", "P1 P2", "opponent"),
    ("rebut P2 since newspaper; newspaper → ¬safe", "O1 O3", "proponent"),
    ("concede O3 newspaper", "O1 O3", "proponent"),
    ("undercut O3 since unreliable; unreliable → so what", "P1 P2 P4", "opponent"),
    ("rebut P2 since high speed; high speed → ¬safe", "O1 P4 O4", "proponent"),
    ("retract O1", "O1 P4 O4", "proponent"),
]


def typed(*lines, claim="safe", **options):
    dialogue = Dialogue.about(claim, **options)
    for line in lines:
        dialogue = play_typed(dialogue, line)
    return dialogue


def car(count, **options):
    return typed(*(line for line, _, _ in CAR[:count]), **options)


@pytest.mark.parametrize("variant", ["relevant", "liberal"])
def test_the_car_dialogue_goes_move_by_move_as_in_the_source(variant):
    dialogue = Dialogue.about("safe", variant)
    for line, standing, turn in CAR:
        assert dialogue.transcript().winner is None
        dialogue = play_typed(dialogue, line)
        assert (dialogue.standing, dialogue.turn) == (set(standing.split()), turn), line
    record = dialogue.transcript()
    assert record.winner == "opponent"
    assert {"airbag", "newspaper"} <= set(record.commitments["proponent"])
    assert "safe" not in record.commitments["proponent"]
    assert {"airbag", "not safe", "high speed"} <= set(record.commitments["opponent"])


@pytest.mark.parametrize(
    ("played", "line", "rule"),
    [
        (0, "rebut P1 since rust", "reply"),
        (0, "why P7", "target"),
        (0, "hello", "notation"),
        (0, "9", "notation"),
        (0, "1 since rust", "argument"),
        (1, "concede P1", "turn"),
        (1, "argue O1", "argument"),
        (1, "argue O1 since Safe.", "circularity"),
        (1, "argue O1 since wet; not wet", "argument"),
        (1, "argue O1 since a; b; c; d; e; f; g", "argument"),
        (2, "why P2 brakes", "reply"),
        (2, "why P2.3", "target"),
        (2, "why P1", "repetition"),
        (2, "undercut P2 since safe", "circularity"),
        (3, "why P2.1", "commitment"),
        (3, "rebut P2.1 since no bag was found", "commitment"),
        (3, "concede P2.1", "repetition"),
        (4, "why O2", "reply"),
        (4, "rebut O3 since airbag; airbag -> safe", "repetition"),
        (4, "undercut O3 since ¬airbag", "commitment"),
        (7, "why O3.2", "relevance"),
        (8, "why O4.1", "termination"),
    ],
)
def test_an_illegal_move_is_refused_with_its_rule_and_the_legal_moves(played, line, rule):
    dialogue = car(played)
    with pytest.raises(IllegalMove) as refusal:
        play_typed(dialogue, line)
    assert refusal.value.rule == rule
    assert all(item in str(refusal.value) for item in menu(legal_replies(dialogue)))
    assert bool(refusal.value.legal) == (rule != "termination")


def test_the_liberal_variant_allows_a_move_that_changes_nothing():
    after = play_typed(car(7, variant="liberal"), "why O3.2")
    assert after.turn == "proponent"
    assert "P5" in after.standing


def test_a_surrender_cannot_be_taken_back():
    dialogue = typed("why P1", "argue O1 since a", "why P2", "argue O2 since b", "concede P3")
    assert "P3" in dialogue.surrendered
    with pytest.raises(IllegalMove, match="surrender rule"):
        play_typed(dialogue, "undercut P3 since c")


def test_a_retracted_premise_cannot_be_used_again():
    dialogue = typed("why P1", "argue O1 since a", "why P2", "retract O2")
    with pytest.raises(IllegalMove, match="retracted"):
        play_typed(dialogue, "argue O1 since a; b")
    assert play_typed(dialogue, "argue O1 since b").turn == "opponent"


def test_the_referee_shifts_the_burden_to_stop_a_filibuster():
    asked = ("why P1", "argue O1 since q", "why P2", "argue O2 since r; s", "why P3 r")
    dialogue = typed(*asked, claim="p")
    assert dialogue.moves[-1].ruling.endswith("the opponent must argue not r")
    assert dialogue.turn == "opponent"
    with pytest.raises(IllegalMove, match="burden rule"):
        play_typed(dialogue, "why P3 s")
    assert play_typed(dialogue, "rebut P3 r since t").turn == "proponent"
    assert typed(*asked, claim="p", whys=3).turn == "proponent"


def test_conceding_the_denial_of_the_claim_ends_the_dialogue():
    assert play_typed(car(4), "concede O3").transcript().winner == "opponent"
    assert typed("concede P1").transcript().winner == "proponent"
    assert typed("resign").transcript().winner == "proponent"


def test_each_line_of_the_menu_can_be_typed_as_shown():
    dialogue = typed(
        "why P1", "argue O1 since Fares fell since May.; not (it rains)", claim="Buses are good."
    )
    for reply, line in zip(legal_replies(dialogue), menu(legal_replies(dialogue)), strict=True):
        move = play_typed(dialogue, line.partition(" ")[2].replace("...", "x; y")).moves[-1]
        assert (move.act, move.target, move.statement) == (reply.act, reply.target, reply.statement)


@pytest.mark.parametrize("statement", ["safe", "not safe", "a -> b", "Not only A but B.", "P2 follows"])
def test_a_double_denial_is_the_statement(statement):
    assert negate(negate(statement)) == statement
    assert key(negate(statement)) != key(statement)


@pytest.mark.parametrize("claim", ["", " ?! ", "word " * 500])
def test_a_claim_is_a_sentence(claim):
    with pytest.raises(InputError, match="one sentence"):
        Dialogue.about(claim)


def random_dialogue(seed, variant):
    """Each state of a dialogue whose players mostly attack, from few enough words that they clash."""
    chance = random.Random(seed)
    dialogue = Dialogue.about("p", variant, whys=chance.randint(1, 3))
    words = [prefix + letter for letter in "abcdefgh" for prefix in ("", "not ")]
    for _ in range(30):
        if not (legal := legal_replies(dialogue)):
            return
        reply = chance.choices(legal, [12 if each.attacks else 1 for each in legal])[0]
        if reply.act == "argue":
            reply = reply.but(premises=chance.sample(words, chance.randint(1, 2)))
        try:
            before, dialogue = dialogue, play(dialogue, reply)
        except IllegalMove:
            assert reply.act == "argue"
        else:
            yield before, dialogue


@pytest.mark.parametrize("variant", ["relevant", "liberal"])
def test_status_is_the_grounded_extension_on_random_dialogues(variant):
    seen = set()
    for seed in range(25):
        for before, dialogue in random_dialogue(seed, variant):
            moves, last = dialogue.moves, dialogue.moves[-1]
            given_in = {(move.target, move.statement) for move in moves if not move.attacks}
            attackers = {"referee": []} | {
                move.id: ["referee"] * bool(move.ruling)
                + [each.id for each in moves if each.target == move.id and each.attacks]
                * ((move.id, move.statement) not in given_in)
                for move in moves
                if move.act in ("claim", "why", "argue")
            }
            assert dialogue.standing == grounded_extension(attackers) - {"referee"}
            if variant == "relevant":
                assert (dialogue.turn != before.turn) == (last.attacks and not last.ruling)
            for store in dialogue.commitments.values():
                assert not any(key(negate(each)) in store for each in store.values())
            seen.add("ruling" if last.ruling else last.attack or last.act)
    assert seen == {"why", "argue", "rebut", "undercut", "concede", "retract", "ruling"}


def test_a_dialogue_played_out_is_won_just_when_the_argument_is_justified():
    winners = []
    for seed in range(80):
        chance = random.Random(seed)
        attackers = {name: [each for each in "abcde" if chance.random() < 0.25] for name in "abcde"}
        dialogue = typed("why P1", "argue O1 since a", claim="p")
        while not dialogue.ending:
            replies = [
                Reply(act="argue", attack="undercut", target=to, statement=does_not_follow(to), premises=[by])
                for to in (each.target for each in legal_replies(dialogue) if each.attack == "undercut")
                for by in attackers[dialogue.by_id[to].premises[0]]
            ]
            for reply in replies:
                try:
                    dialogue = play(dialogue, reply)
                    break
                except IllegalMove:
                    continue
            else:
                dialogue = dialogue.but(resigned=True)
        assert len(dialogue.moves) < MAX_MOVES
        winners.append(dialogue.transcript().winner)
        assert (winners[-1] == "proponent") == ("a" in grounded_extension(attackers)), attackers
    assert min(winners.count("proponent"), winners.count("opponent")) > 15
