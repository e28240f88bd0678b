import json
import re

import pytest

from debater.bench.counter import bench_counter

MODEL = "compat:writer@http://127.0.0.1/v1"
PROPOSITIONS = ["Cats rule.", "Dogs rule.", "Owls rule.", "Rats rule."]
WORTH = {"Direct": 2, "Planned": 3, "Rough": 4, "Refined": 5}


def answerer(asked, prefer):
    """Each arm's text is one word, which the judge scores by `WORTH`. Ours runs long on rats."""

    async def answer(model, prompt, schema, seat):
        role = seat.role.removeprefix("counter/")
        asked.append((role, prompt))
        shown = dict(re.findall(r"# Counterargument (\w)\n\n```\n(\w+)", prompt.user))
        if role == "scores":
            marks = {"reason": "", "stance": "opposes", "coherence": 3}
            return json.dumps({letter: marks | {"persuasion": WORTH[word]} for letter, word in shown.items()})
        if role == "pair":
            return json.dumps({"reason": "", "better": prefer(shown)})
        ours = "Refined" + " indeed" * ("Rats" in prompt.user) if "Revise" in prompt.user else "Rough"
        return json.dumps(
            dict.fromkeys(("plan", "reasoning", "concession", "comments"), "Text.")
            | {"claims": ["No."], "stance": "opposes", "verdict": "accept" if role == "critic" else "revise"}
            | {"argument": {"end-to-end": "Direct", "plan-first": "Planned"}.get(role, ours)}
        )

    return answer


def best(shown):
    return max(shown, key=lambda letter: WORTH[shown[letter]])


@pytest.mark.parametrize(("prefer", "share"), [(best, 1), (lambda shown: "A", 0.5)])
def test_blind_scores_return_to_their_arms_and_a_liking_for_a_place_cancels_out(prefer, share):
    asked = []
    report = bench_counter(PROPOSITIONS, model=MODEL, answerer=answerer(asked, prefer))
    assert [figures["persuasion"].value for figures in report.arms.values()] == [2, 3, 4, 5]
    assert report.gains["persuasion"].value == 3
    assert report.pairs["preferred, all pairs"].value == share
    assert report.pairs["preferred, at equal length"].n == 3
    seen = " ".join(prompt.system + prompt.user for role, prompt in asked if role in ("scores", "pair"))
    assert not re.search(r"\bours\b|end to end|plan first", seen)


def test_a_second_run_asks_only_for_what_the_first_did_not_keep(tmp_path):
    first = bench_counter(PROPOSITIONS, model=MODEL, out=tmp_path, answerer=answerer([], best))
    log, asked = tmp_path / "calls.jsonl", []
    log.write_bytes(log.read_bytes()[:-20])
    second = bench_counter(PROPOSITIONS, model=MODEL, out=tmp_path, answerer=answerer(asked, best))
    assert len(asked) == 1
    assert second.markdown() == first.markdown()
