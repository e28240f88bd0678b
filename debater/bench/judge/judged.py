"""Rounds with known results, as docs/judging.md lays them out."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.sides import Side, side_named
from debater.journal.files import SHIPPED, read_text, validated
from debater.reading.transcripts import from_turns, read_transcript

MAX_BYTES = 200_000_000


def _side(name: object) -> object:
    if not isinstance(name, str):
        return name
    return side.value if (side := side_named(name)) else name.strip().casefold()


class _Row(BaseModel):
    """Other people's data sets have fields of their own, which are passed over."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        if isinstance(fields, dict):
            return {name: value for name, value in fields.items() if value is not None}
        return fields


class Turn(_Row):
    """One speech."""

    slot: str = ""
    side: Annotated[Side, BeforeValidator(_side)]
    text: str


class RealBallot(_Row):
    """One real judge's decision."""

    paradigm: str = ""
    winner: Annotated[Literal["aff", "neg", "tie"], BeforeValidator(_side)]
    rfd: str = ""
    qualifications: tuple[str, ...] = ()


class JudgedRound(_Row):
    """A round, and how its real judges decided it."""

    version: Literal[1] = 1
    id: str = Field(min_length=1)
    resolution: str = ""
    background: str = ""
    speeches: tuple[Turn, ...] = ()
    transcript: str = ""
    judges: tuple[RealBallot, ...] = ()
    constructed: bool = False
    planted: str = ""
    pair: str = ""

    @model_validator(mode="after")
    def _has_one_text(self) -> Self:
        if bool(self.speeches) == bool(self.transcript.strip()):
            raise ValueError("give either speeches or a transcript")
        return self

    def read(self) -> Round:
        """The round as `debater judge` would read it."""
        if self.transcript:
            return read_transcript(self.transcript, self.resolution).round
        if all(turn.slot for turn in self.speeches):
            text = "\n\n".join(f"# {turn.slot}\n\n{turn.text}" for turn in self.speeches)
            round = read_transcript(text, self.resolution).round
            if [speech.side for speech in round.speeches] == [turn.side for turn in self.speeches]:
                return round
        return from_turns(self.resolution, ((turn.side, turn.text) for turn in self.speeches))


def read_judged(path: str | Path) -> list[JudgedRound]:
    """The rounds in a JSON Lines file, in our format or in PanelBench's."""
    rounds: dict[str, JudgedRound] = {}
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        where = f"Line {number} of {path}"
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(f"{where} is not JSON. Put each round on one line, as one object.") from None
        round = validated(JudgedRound, _from_panelbench(fields), where)
        if round.id in rounds:
            raise InputError(f'{where} repeats the id "{round.id}". Give each round its own.')
        rounds[round.id] = round
    if not rounds:
        raise InputError(f"{path} has no rounds. Put one on each line.")
    return list(rounds.values())


def constructed_rounds(
    half: Literal["held-out", "development"] = "held-out", *, hard: bool = False
) -> list[JudgedRound]:
    """Our own short rounds, each decided by one planted fact. Their cards are fiction.

    The `hard` ones are another set, in which every last speech is fluent and half of them rightly lose.
    """
    return read_judged(SHIPPED / "evidence" / "judged" / f"{'hard-' * hard}{half}.jsonl")


def _from_panelbench(fields: object) -> object:
    if not isinstance(fields, dict) or "motion" not in fields or "judges" in fields:
        return fields
    background = fields.get("background")
    return fields | {
        "resolution": fields["motion"],
        "background": "" if background == "No information" else background,
        "judges": [{"winner": fields["winner"]}] if fields.get("winner") else [],
    }
