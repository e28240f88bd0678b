"""Whatever an assistant sends, it is refused in words or the round stays legal, and the round can end."""

import random
from contextlib import suppress

import pytest

from debater.core.errors import InputError
from debater.core.rules import broken_rules
from debater.core.turns import waiting
from debater.journal import Playbook, read_round
from tests.assistant.chat import CASE, ballot, cut_one, started

KINDS = Playbook().position_kinds()
TEXTS = [
    "",
    "Fares are small.",
    'They said "this was never said".',
    "Long words. " * 200,
    "```\n\ud800 Vote.",
]


def wild_sheets(dice, round):
    ids = [*round.flow.moves, "1AC.99", "1AC.CX1"]

    def line(kind):
        return {
            "text": f"{dice.choice(TEXTS)} Point {dice.random()}.",
            "card": dice.choice([0, 0, 0, 1, 7, -1]),
            "act": dice.choice(["argue", "argue", "extend", "concede", "kick"]),
            "label": dice.choice([step.name for step in (*kind.parts, *kind.answers)]),
            "on": dice.sample(ids, 2),
            "priority": dice.choice(["must", "spare"]),
        }

    kinds = dice.choices(list(KINDS.values()), k=4)
    names = [*round.flow.positions, "New", ""]
    return [{"name": dice.choice(names), "kind": k.name, "lines": [line(k) for _ in range(5)]} for k in kinds]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "side"),
    [("hs-policy", "aff"), ("lincoln-douglas", "neg"), ("public-forum", "aff"), ("impromptu", "neg")],
)
def test_a_wild_assistant_finishes_a_legal_round(call, fresh_home, format, side):
    dice = random.Random(format)
    name, call = started(call, my_side=side, format=format)
    with suppress(InputError):
        cut_one(call)
    for _ in range(100):
        round = read_round(fresh_home / "rounds" / name)
        if not (turn := waiting(round)):
            break
        call("see_round")
        is_mine = round.settings.is_assistant(turn.speaker)
        with suppress(InputError):
            if turn.kind != "speech":
                said = {"end": True} if dice.random() < 0.2 else {"text": dice.choice(TEXTS)}
                call("cross_examine", by="me" if is_mine else "user", **said)
            elif is_mine:
                with suppress(InputError):
                    call("write_speech", sheets=wild_sheets(dice, round))
                call("write_speech", give="anyway")
            else:
                call("relay_speech", text=f"{CASE} {dice.choice(TEXTS)}", rough=True)
    assert [broken_rules(round.before(each.slot), each) for each in round.speeches] == [[]] * len(
        round.format.slots
    )
    speakers = dict.fromkeys(each.speaker for each in round.speeches)
    call("read_for_ballot")
    assert "also debated" in call("cast_ballot", **ballot(speakers, round.speeches[0].moves[0].id))
