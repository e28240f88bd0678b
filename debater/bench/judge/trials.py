"""The ballots that a run asks for, and the file that keeps their results."""

import json
import os
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from debater.bench.judge.judged import JudgedRound, RealBallot
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.journal.locks import FolderLock
from debater.journal.reading import whole_lines

RESULTS_FILE = "results.jsonl"

Method = Literal["debater", "asked once"]
Variant = Literal["plain", "padded", "renamed"]


@dataclass(frozen=True)
class JudgedCase:
    """One real judge's decision of one round."""

    judged: JudgedRound
    real: RealBallot
    seat: int
    round: Round

    @property
    def winner(self) -> Side:
        return Side(self.real.winner)

    @property
    def last_speaker(self) -> Side:
        return self.round.speeches[-1].side


class Trial(Frozen):
    """One ballot to ask for."""

    round: str
    seat: int
    judge: str
    method: Method = "debater"
    variant: Variant = "plain"
    repeat: int = 0
    digest: str
    """Changes with the round, the paradigm or the judge's prompts, so that no stale result is reused."""


class Result(Frozen):
    """What a trial came to. With no winner the judge abstained."""

    version: Literal[1] = 1
    trial: Trial
    winner: Side | None
    rfd: str
    same_reason: bool | None = None
    grader: str = ""


def cases_in(
    rounds: Sequence[JudgedRound], qualifications: Sequence[str], sample: int | None, seed: int
) -> list[JudgedCase]:
    """Each decision that is no tie, by a judge with all these qualifications, in a sample of rounds."""
    wanted = {each.strip().casefold() for each in qualifications}

    def counts(real: RealBallot) -> bool:
        return real.winner != "tie" and wanted <= {each.strip().casefold() for each in real.qualifications}

    usable = [judged for judged in rounds if any(map(counts, judged.judges))]
    if not usable:
        among = f" by a judge who is {' and '.join(qualifications)}" if wanted else ""
        raise InputError(f"No round has a winner{among}. Check each round's judges.")
    if len({judged.id for judged in usable}) < len(usable):
        raise InputError("Two rounds have the same id. Give each round its own.")
    # A larger sample with the same seed holds the smaller one, so a run can be extended.
    chosen = {judged.id for judged in random.Random(seed).sample(usable, len(usable))[:sample]}
    cases = []
    for judged in (each for each in usable if each.id in chosen):
        try:
            round = judged.read()
        except InputError as error:
            raise InputError(f"Round {judged.id}: {error}") from None
        cases += [
            JudgedCase(judged, real, seat, round) for seat, real in enumerate(judged.judges) if counts(real)
        ]
    return cases


def digest(*parts: str) -> str:
    return digest_of(json.dumps(parts))


class TrialResults(dict[Trial, Result]):
    """The results so far. With a file, each is on disk once it is kept; a later line replaces an earlier."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        data = path.read_bytes() if path and path.exists() else b""
        whole = whole_lines(data)
        for number, line in enumerate(whole.removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1):
            try:
                if line.strip():
                    result = Result.model_validate_json(line)
                    self[result.trial] = result
            except ValidationError:
                raise InputError(f"Line {number} of {path} is damaged. Delete that line.") from None
        if path and len(whole) < len(data):
            os.truncate(path, len(whole))

    def keep(self, result: Result) -> None:
        self[result.trial] = result
        if self._path:
            with self._path.open("ab") as file:
                file.write(json.dumps(result.model_dump(mode="json")).encode() + b"\n")


@contextmanager
def results_in(folder: Path | None) -> Iterator[TrialResults]:
    """The results kept in a folder, which one run holds at a time; or, with no folder, in memory."""
    if folder is None:
        yield TrialResults()
        return
    with FolderLock(folder, "benchmark").held():
        yield TrialResults(folder / RESULTS_FILE)
