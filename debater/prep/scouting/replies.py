"""The typed replies of each step. Cards and sentences are pointed at by number."""

from typing import Literal

from pydantic import BaseModel


class CardFinding(BaseModel):
    kind: Literal["power tag", "highlighting", "taken back", "their author", "source", "age"]
    sentences: list[int]
    point: str
    serious: bool


class CardReading(BaseModel):
    card: int
    proves: str
    rests_on: str
    study_sentence: int
    weaknesses: list[CardFinding]


class Readings(BaseModel):
    cards: list[CardReading]


class SharedFault(BaseModel):
    cards: list[int]
    point: str


class ChainGap(SharedFault):
    position: str


class AcrossCards(BaseModel):
    one_study: list[SharedFault]
    contradictions: list[SharedFault]
    missing_steps: list[ChainGap]
    searches: list[str]


class Ruling(BaseModel):
    finding: int
    reason: str
    stands: bool


class Rulings(BaseModel):
    rulings: list[Ruling]


class Asked(BaseModel):
    card: int
    purpose: str
    question: str
    follow_up: str
    answer: str


class QuestionList(BaseModel):
    questions: list[Asked]


class Approach(BaseModel):
    name: str
    story: str
    cards: list[int]
    searches: list[str]


class NewPosition(Approach):
    kind: str


class ProposedStrategy(BaseModel):
    name: str
    why: str
    positions: list[str]
    goes_for: list[str]
    last_speech: str
    risk: str


class GamePlan(BaseModel):
    summary: str
    positions: list[NewPosition]
    attacks: list[Approach]
    strategies: list[ProposedStrategy]


class ProposedLine(BaseModel):
    label: str
    card: int
    read: list[str]
    text: str


class DraftAnswers(BaseModel):
    they_say: str
    lines: list[ProposedLine]


class Wanted(BaseModel):
    claim: str
    search: str


class DraftBlocks(BaseModel):
    lines: list[ProposedLine]
    extension: list[ProposedLine]
    answers: list[DraftAnswers]
    needs: list[Wanted]


class BlockTagReview(BaseModel):
    card: int
    reason: str
    verdict: Literal["accept", "mend", "reject"]
    tag: str
    read: list[str]


class TagReviews(BaseModel):
    reviews: list[BlockTagReview]
