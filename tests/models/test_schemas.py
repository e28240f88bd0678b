import contextlib
import json
from random import Random
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from debater.bench.random_answers import random_answer
from debater.models import Phrase, sentence_starting
from debater.models.schemas import Unusable, full_schema, read_reply, wire_schema


class Step(BaseModel):
    title: Phrase
    seconds: int = Field(default=10, ge=5, le=60)


class Plan(BaseModel):
    verdict: Literal["accept", "reject"]
    steps: list[Step] = Field(max_length=2)
    why: sentence_starting("Because") = Field(default="", description="The reason.")


GOOD = '{"verdict": "accept", "steps": [], "why": "a {b} ``` </think>"}'


@pytest.mark.parametrize(
    "text", [GOOD, f"```json\n{GOOD}\n```", f"Sure {{friend}}! {GOOD} More?", f'<think>{{"x"</think>{GOOD}']
)
def test_json_is_found_inside_whatever_a_model_wraps_it_in(text):
    assert read_reply(text, Plan).verdict == "accept"


def test_a_piece_of_a_reply_that_was_cut_off_is_not_taken_for_the_reply():
    with pytest.raises(Unusable):
        read_reply('{"steps": [{"title": "one"}, {"tit', Step)


@pytest.mark.parametrize(
    "text",
    [
        '{"verdict": "accept", "steps": [{"title": "one",},], "why": "They say \\"no link\\" here",}',
        '```json\n{"verdict": "accept", "steps": [{"title": "one"}], "why": "They say "no link" here"}\n```',
        "{'verdict': 'accept', 'steps': [{'title': 'one'}], 'why': 'They say \"no link\" here'} Good luck!",
    ],
)
def test_a_slip_of_punctuation_costs_no_call_and_no_word(text):
    assert read_reply(text, Plan) == Plan(
        verdict="accept", steps=[Step(title="one")], why='They say "no link" here'
    )


def test_no_reply_that_was_cut_short_is_repaired_into_a_whole_one():
    whole = json.dumps({"verdict": "accept", "steps": [{"title": "one"}, {"title": "two"}], "why": "So."})
    for end in range(len(whole)):
        with pytest.raises(Unusable):
            read_reply(whole[:end], Plan)


@pytest.mark.parametrize(
    "text",
    [
        '{"title": "They say "yes", we say", it is not so, "seconds": 9}',
        '{"title": "The plan works", but not for long, "seconds": 9}',
        '{"title": "The set :} is cut off in the midd',
    ],
)
def test_a_repair_that_would_lose_words_is_refused(text):
    with pytest.raises(Unusable):
        read_reply(text, Step)


def test_a_second_object_never_stands_in_for_a_broken_first():
    with pytest.raises(Unusable):
        read_reply('{"title": "mine",} As in this example: {"title": "example"}', Step)


def test_numbers_are_clamped_lists_shortened_and_letter_case_forgiven():
    steps = [{"title": "t", "seconds": seconds} for seconds in (-1, 999, 30)]
    plan = read_reply(json.dumps({"verdict": "Reject", "steps": steps}), Plan)
    assert (plan.verdict, [step.seconds for step in plan.steps]) == ("reject", [5, 60])


def test_a_shaped_field_is_a_plain_string_on_the_wire():
    why = wire_schema(full_schema(Plan))["properties"]["why"]
    assert why == {"type": "string", "description": "The reason."}


@given(st.integers())
def test_whatever_fits_the_wire_schema_is_usable(seed):
    answer = random_answer(wire_schema(full_schema(Plan)), Random(seed))
    assert read_reply(json.dumps(answer), Plan).verdict == answer["verdict"]
    Plan.model_validate(random_answer(Plan.model_json_schema(), Random(seed)))


@given(
    st.sampled_from(["", '{"verdict":', '{"steps":' + "[" * 5000, '{"steps":[{"seconds":1e999']), st.text()
)
def test_any_text_is_a_reply_or_unusable(start, rest):
    with contextlib.suppress(Unusable):
        read_reply(start + rest, Plan)
