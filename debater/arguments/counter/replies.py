"""The shapes of the models' replies."""

from typing import Annotated, Literal

from pydantic import AfterValidator, AliasChoices, BaseModel, Field

from debater.core.text import one_line, plain_words

LETTERS = "ABCDEFGH"

Verdict = Literal["accept", "revise"]
Stance = Literal["opposes", "supports", "evades"]


def has_words(text: str) -> str:
    if not plain_words(text):
        raise ValueError("it is empty")
    return one_line(text)


Words = Annotated[str, AfterValidator(has_words)]


class Claims(BaseModel):
    claims: list[Words]


class Warrant(BaseModel):
    # Anthropic may refuse a schema with a field called "reasoning". A user's playbook may still ask for one.
    warrant: Words = Field(validation_alias=AliasChoices("warrant", "reasoning"))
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
