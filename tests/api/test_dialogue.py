import json

import pytest

from debater.api.dialogue import IllegalMove, Persuasion
from debater.bench.random_answers import RandomAnswerer
from debater.core.errors import ReplyError

MODEL = "compat:player@http://127.0.0.1/v1"


def scripted(*replies):
    """An answerer that gives these replies in turn and then repeats the last, and the prompts it saw."""
    prompts = []

    async def answer(model, prompt, schema, seat):
        prompts.append(prompt)
        return json.dumps(replies[min(len(prompts), len(replies)) - 1])

    return answer, prompts


def move(number, *premises, scheme=""):
    return {"aim": "", "move": number, "premises": premises, "scheme": scheme}


def test_a_model_is_told_the_rule_it_broke_and_tries_again():
    answer, prompts = scripted(move(1), move(1, "safe"), move(1, "airbag", scheme="consequences"), move(0))
    game, heard = Persuasion("safe"), []
    record = game.run(MODEL, MODEL, answerer=answer, on_move=heard.append)
    assert [each.said for each in heard] == ["why safe", "safe since airbag"]
    assert "circularity rule" in prompts[2].user
    assert "Do other experts agree?" in prompts[0].system
    assert (record.winner, record.moves[-1].scheme, record.usage.calls) == ("proponent", "consequences", 4)


def test_a_model_that_fails_does_not_lose_and_the_moves_are_kept():
    answer, _ = scripted(move(1))
    game = Persuasion("safe")
    record = game.run(MODEL, MODEL, answerer=answer)
    assert (len(record.moves), record.winner) == (2, None)
    assert "no usable reply" in record.outcome
    with pytest.raises(ReplyError):
        game.run(MODEL, MODEL, answerer=answer)


def test_a_person_hears_the_refusal_and_may_leave():
    lines, refusals = iter(["retract P1", "why P1", None]), []

    def person(dialogue, refusal):
        refusals.append(refusal and refusal.rule)
        return next(lines)

    record = Persuasion("safe").run(MODEL, person, answerer=scripted(move(1, "airbag"))[0])
    assert refusals == [None, "reply", None]
    assert (len(record.moves), record.winner) == (3, None)


def test_a_refused_move_leaves_the_dialogue_as_it_was():
    game = Persuasion("safe")
    with pytest.raises(IllegalMove):
        game.say("why P1", "why O1")
    assert str(game).startswith("P1 [out] claim safe\n└─ O1 [in] why safe\n")


def test_a_small_model_with_nothing_new_to_say_resigns():
    answer, prompts = scripted({"answer": "deny", "sentence": "That is right, because it has an airbag."})
    record = Persuasion("My car is safe.").run("local", "local", answerer=answer)
    assert [each.said for each in record.moves[1:]] == [
        "why My car is safe.",
        "My car is safe since It has an airbag",
        "why It has an airbag.",
    ]
    assert record.winner == "opponent"
    assert max(len(prompt.user.split()) for prompt in prompts) < 40


@pytest.mark.parametrize("model", [MODEL, "local"])
@pytest.mark.parametrize("variant", ["relevant", "liberal"])
def test_any_replies_that_fit_the_schema_give_a_dialogue_within_the_limit(model, variant):
    lengths = []
    for seed in range(4):
        game = Persuasion("Buses are good.", variant=variant)
        game.say("why P1", "argue O1 since They are cheap.")
        lengths.append(len(game.run(model, model, max_moves=8, answerer=RandomAnswerer(seed)).moves))
    assert 4 < max(lengths) <= 8


def test_a_small_model_that_cannot_rebut_asks_why_before_going_back():
    game = Persuasion("p")
    game.say("why P1", "argue O1 since q", "why P2", "argue O2 since r", "rebut P3 since s")
    answer, _ = scripted({"answer": "deny", "sentence": "That is wrong, because r."})
    assert game.run("local", "local", max_moves=7, answerer=answer).moves[-1].said == "why s"
