from typing import Literal

import pytest
from pydantic import BaseModel, create_model

from debater.models import Odds, Phrase, Sentence, sentence_starting
from debater.models.local.dictation import dictate
from debater.models.schemas import full_schema


class Script:
    def __init__(self, *pieces, ended=True):
        self.pages, self._pieces, self._ended = [], list(pieces), ended

    def write(self, page, grammar, most_tokens, *, likeliest):
        self.pages.append(page)
        return self._pieces.pop(0), self._ended

    def next_words(self, page):
        return {"A": 0.1, "B": 0.3, "The": 0.6}


def test_the_model_writes_only_values_and_sees_what_it_has_written():
    class Reply(BaseModel):
        plan_name: Phrase
        answer: sentence_starting("It fails because")
        verdict: Literal["accept", "reject"]
        only: Literal["this"]
        ranks: list[int]
        odds: Odds

    script = Script(" Village Buses.", " nobody rides\n", " Reject.", " 07", "\n", " 2", "")
    assert dictate(full_schema(Reply), script) == {
        "plan_name": "Village Buses",
        "answer": "It fails because nobody rides.",
        "verdict": "reject",
        "only": "this",
        "ranks": [7, 2],
        "odds": 0.25,
    }
    assert script.pages[2] == "Plan name: Village Buses\nIt fails because nobody rides.\nVerdict:"


@pytest.mark.parametrize(
    ("kind", "written", "kept"),
    [
        (Sentence, "Buses carry the harvest to market, and so the pri", "Buses carry the harvest to market."),
        (Sentence, "Buses carry the harvest to the mar", "Buses carry the harvest."),
        (str, "Buses carry the harvest to market. They also, in", "Buses carry the harvest to market."),
        (Phrase, "cost of rural buses in the provi", "cost of rural buses"),
    ],
)
def test_text_that_runs_too_long_never_ends_in_mid_word(kind, written, kept):
    schema = full_schema(create_model("Reply", text=(kind, ...)))
    assert dictate(schema, Script(written, ended=False)) == {"text": kept}
