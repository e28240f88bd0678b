"""Runs every check, and sums a round up."""

from typing import get_args

from debater.checks.audit import arguments, coverage, evidence
from debater.checks.audit.audited import Audited
from debater.core.frozen import Frozen
from debater.core.marks import Check, Mark
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.journal import Playbook

_CHECKS = (
    coverage.time_used,
    evidence.repeated_cards,
    coverage.unanswered_positions,
    coverage.drops,
    arguments.new_arguments,
    arguments.double_turn,
    coverage.block_overlap,
    coverage.collapse,
    coverage.unkicked_turns,
    arguments.contradictions,
    evidence.doubtful_tags,
    arguments.bare_extensions,
    arguments.weighing,
    arguments.broken_shells,
    evidence.misquotations,
    arguments.long_questions,
)


class SpeechFigures(Frozen):
    """One speech in numbers."""

    slot: str
    side: Side
    seconds: float
    seconds_allowed: int
    time_used: float
    cards: int
    analytics: int
    coverage: float | None
    """The share of the opponent's live sheets that it speaks to; None if that cannot be told."""


class Audit(Frozen):
    """A round's figures and faults."""

    version: int = 1
    resolution: str
    fiction: bool
    speeches: tuple[SpeechFigures, ...]
    counts: dict[str, int]
    """How many marks each check made."""
    marks: tuple[Mark, ...]


def audit_speech(round: Round, speech: Speech, kinds: Kinds, *, recheck: bool = False) -> list[Mark]:
    """The faults of one of the round's speeches."""
    audited = Audited(round, speech, kinds, recheck)
    return [mark for check in _CHECKS for mark in check(audited)]


def audit(round: Round, playbook: Playbook | None = None, *, recheck: bool = False) -> list[Mark]:
    """The faults of every speech, in order."""
    kinds = (playbook or Playbook()).position_kinds()
    return [mark for speech in round.speeches for mark in audit_speech(round, speech, kinds, recheck=recheck)]


def report(round: Round, playbook: Playbook | None = None, *, recheck: bool = False) -> Audit:
    """A round's figures and faults. With `recheck`, the stance of agents' tags is tested afresh."""
    marks = audit(round, playbook, recheck=recheck)
    checks = get_args(Check)
    return Audit(
        resolution=round.resolution,
        fiction=round.is_fiction,
        speeches=tuple(_figures(Audited(round, speech, {})) for speech in round.speeches),
        counts={check: sum(mark.check == check for mark in marks) for check in checks},
        marks=tuple(marks),
    )


def _figures(it: Audited) -> SpeechFigures:
    speech = it.speech
    live = {move.position for move in it.before.relevant(speech.side) if not move.is_plan}
    touched = {move.position for move in speech.moves}
    return SpeechFigures(
        slot=speech.slot,
        side=speech.side,
        seconds=round(speech.seconds, 1),
        seconds_allowed=speech.seconds_allowed,
        time_used=round(speech.seconds / max(speech.seconds_allowed, 1), 3),
        cards=len(speech.cards),
        analytics=sum(move.is_analytic for move in speech.moves),
        coverage=round(len(live & touched) / len(live), 3)
        if live and it.is_flowed and it.slot.answers
        else None,
    )
