"""The shapes of the models' replies. A small model's has one field, which opens the sentence for it."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, create_model

from debater.core.text import one_line, plain_words
from debater.models import sentence_starting

LETTERS = "ABCDEFGH"

Verdict = Literal["accept", "revise"]
Stance = Literal["opposes", "supports", "evades"]


def _has_words(text: str) -> str:
    if not plain_words(text):
        raise ValueError("it is empty")
    return one_line(text)


Words = Annotated[str, AfterValidator(_has_words)]


class Claims(BaseModel):
    claims: list[Words]


class Reasoning(BaseModel):
    reasoning: Words
    cards: list[str] = []


class Critique(BaseModel):
    comments: str
    verdict: Verdict


class Concession(BaseModel):
    concession: Words


class Argument(BaseModel):
    argument: Words


class Evaluation(BaseModel):
    comments: str
    stance: Stance
    verdict: Verdict


class Judgment(BaseModel):
    missed: list[str]
    contradictions: list[str]
    stance: Stance
    verdict: Verdict


class BareVerdict(BaseModel):
    verdict: Verdict


@cache
def one_sentence(opening: str) -> Any:
    """A reply whose `sentence` starts with these words."""
    sentence: Any = Annotated[sentence_starting(opening), AfterValidator(_has_words)]
    return create_model("OneSentence", sentence=sentence)


@cache
def vote(count: int, small: bool) -> Any:
    """A reply whose `best` is one of the first letters."""
    reason: dict[str, Any] = {} if small else {"reason": str}
    letter: Any = Literal[tuple(LETTERS[:count])]
    return create_model("Vote", **reason, best=letter)
