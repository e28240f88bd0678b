"""Runs every check, and sums a round up."""

from typing import get_args

from debater.checks.audit import arguments, coverage, evidence
from debater.checks.audit.audited import Audited
from debater.checks.audit.overclaims import TagReading
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.marks import Check, Mark
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.journal import Playbook
from debater.render.labels import UNTIMED_SECONDS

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
    evidence.skipped_qualifiers,
    arguments.bare_extensions,
    arguments.weighing,
    arguments.broken_shells,
    evidence.misquotations,
    arguments.long_questions,
)
_FOR_A_DRAFT = (
    coverage.drops,
    coverage.block_overlap,
    coverage.unkicked_turns,
    arguments.contradictions,
    arguments.bare_extensions,
    arguments.weighing,
)
"""The checks that the desk's rules do not already cover."""
_UNREAD_TAGS = (
    "Code cannot tell whether a tag overstates or reverses its card. "
    "A capable model can: debater audit --model M."
)
_UNHEARD = (
    "The checks miss some faults, such as a new reason added to an extension, or a contradiction in "
    "different words."
)
_GUESSED = (
    "A person's speech is marked only where its own words bear out the flow, so some faults are missed."
)
_UNTIMED = (
    "The speakers' pace is unknown. Times assume {} words a minute, and marks allow any that people speak."
)
_PARTIAL = "Speeches or analytics are missing, so nothing is said of what the {} left unsaid."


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
    unchecked: tuple[str, ...] = ()
    """What it does not look for in this round, a sentence each."""
    model: str = ""
    """The model that held each tag against its card, if one did."""
    usage: Usage = Usage()


def audit_speech(round: Round, speech: Speech, kinds: Kinds) -> list[Mark]:
    """The faults of one of the round's speeches."""
    audited = Audited(round, speech, kinds)
    return [mark for check in _CHECKS for mark in check(audited)]


def advice(round: Round, draft: Speech, kinds: Kinds) -> list[Mark]:
    """What a writer should look at in the round's last speech. These go by arrows alone, and can be wrong."""
    audited = Audited(round, draft, kinds, is_draft=True)
    return [mark for check in _FOR_A_DRAFT for mark in check(audited)]


def audit(round: Round, playbook: Playbook | None = None) -> list[Mark]:
    """The faults of every speech, in order."""
    kinds = (playbook or Playbook()).position_kinds()
    return [mark for speech in round.speeches for mark in audit_speech(round, speech, kinds)]


def report(round: Round, playbook: Playbook | None = None, reading: TagReading | None = None) -> Audit:
    """A round's figures and faults, with those that a model found if it has read the tags."""
    marks = audit(round, playbook)
    if reading:
        slots = [speech.slot for speech in round.speeches]
        marks = sorted([*marks, *reading.marks], key=lambda mark: slots.index(mark.slot))
    checks = get_args(Check)
    return Audit(
        resolution=round.resolution,
        fiction=round.is_fiction,
        speeches=tuple(_figures(Audited(round, speech, {})) for speech in round.speeches),
        counts={check: sum(mark.check == check for mark in marks) for check in checks},
        marks=tuple(marks),
        unchecked=unchecked(round, reading),
        model=reading.model if reading else "",
        usage=reading.usage if reading else Usage(),
    )


def unchecked(round: Round, reading: TagReading | None = None) -> tuple[str, ...]:
    """What an audit of this round does not look for, a sentence each."""
    speeches = [Audited(round, speech, {}) for speech in round.speeches]
    notes = [*(reading.notes if reading else [_UNREAD_TAGS] * bool(round.cards)), _UNHEARD]
    if partial := [
        it.speech.slot for it in speeches if not it.is_whole or (it.slot.answers and not it.is_next)
    ]:
        notes.append(_PARTIAL.format(", ".join(partial)))
    if speeches and not speeches[0].is_timed and round.speeches[0].seconds_allowed < UNTIMED_SECONDS:
        notes.append(_UNTIMED.format(round.speeches[0].wpm))
    return (*notes, *[_GUESSED] * any(it.is_guessed for it in speeches))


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
        if live and it.shows_silence and it.slot.answers
        else None,
    )
