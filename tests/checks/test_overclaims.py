"""A model's reading of the tags."""

import json

import pytest

from debater.api.auditing import audit
from debater.core.errors import InputError
from tests.checks.test_false_marks import cut
from tests.rounds import card, empty_round, then

MODEL = "compat:reader@http://127.0.0.1:9/v1"
ONE_TOWN = cut("Bridges raise trade. [That was so in one town of forty.]")


def one_speech(*cards):
    moves = ({"position": "Trade", "text": "Bridges raise trade", "cards": (each,)} for each in cards)
    return then(empty_round(), *moves, opens={"Trade": ""})


def reader(cards=1, sentences=(2,), reason="It holds for one town.", seen=None):
    async def answer(model, prompt, schema, seat):
        (seen if seen is not None else []).append(prompt.user)
        verdict = {"sentences": sentences, "reason": reason}
        return json.dumps(
            {"verdicts": [verdict | {"card": n + 1, "overclaims": not n} for n in range(cards)]}
        )

    return answer


def test_a_models_mark_says_whose_it_is_and_quotes_the_card():
    seen = []
    found = audit(one_speech(ONE_TOWN, card(2)), MODEL, answerer=reader(2, seen=seen))
    (mark,) = [mark for mark in found.marks if mark.by]
    assert (mark.moves, mark.sentences, mark.by) == (("1AC.1",), (2,), found.model)
    assert "model" in mark.message and "That was so in one town of forty." in mark.message
    assert "127.0.0.1" not in found.model_dump_json()
    assert "one town of forty" in seen[0]
    assert found.counts["doubtful tag"] == found.usage.calls == 1


def test_only_an_audit_with_no_model_says_that_tags_went_unread():
    round = one_speech(ONE_TOWN)
    alone, read = audit(round), audit(round, MODEL, answerer=reader())
    assert ["overstates" in " ".join(each.unchecked) for each in (alone, read)] == [True, False]


@pytest.mark.parametrize("bad", [{"sentences": (9,)}, {"cards": 0}])
def test_a_tag_with_no_usable_verdict_is_reported_as_unread(bad):
    found = audit(one_speech(ONE_TOWN), MODEL, answerer=reader(**bad))
    assert not found.counts["doubtful tag"]
    assert "did not read the tags of 1AC.1" in found.unchecked[0]


def test_a_reason_that_misquotes_the_card_is_left_out():
    found = audit(one_speech(ONE_TOWN), MODEL, answerer=reader(reason='It says "bridges never help anyone".'))
    assert found.counts["doubtful tag"] == 1
    assert "never help" not in found.model_dump_json()


def test_every_card_is_read_once():
    seen, cards = [], [card(seed) for seed in range(14)]
    audit(one_speech(*cards), MODEL, answerer=reader(6, (1,), seen=seen))
    assert len(seen) > 1
    assert all(" ".join(seen).count(each.text[-30:]) == 1 for each in cards)


def test_a_small_model_is_refused():
    with pytest.raises(InputError, match="too small"):
        audit(one_speech(ONE_TOWN), "local", answerer=reader())
