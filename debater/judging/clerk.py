"""What the flow's arrows show, offered to a judge as places to look."""

from debater.checks.audit import audit
from debater.core.marks import Check, Mark
from debater.core.rounds import Round
from debater.journal import Playbook
from debater.judging.pages import is_flowed

_BEARING_ON_THE_RESULT: tuple[Check, ...] = (
    "misquotation",
    "double turn",
    "new argument",
    "unanswered position",
    "unkicked turn",
    "contradiction",
    "dropped",
)
_MOST_NOTES = 20


def marks_of(round: Round, playbook: Playbook) -> list[Mark]:
    """The audit's marks that could change a ballot, gravest first. A bare transcript has none."""
    if not is_flowed(round):
        return []
    marks = [mark for mark in audit(round, playbook) if mark.check in _BEARING_ON_THE_RESULT]
    return sorted(marks, key=lambda mark: _BEARING_ON_THE_RESULT.index(mark.check))


def clerks_notes(round: Round, playbook: Playbook) -> list[str]:
    """The gravest marks, one line each."""
    marks = marks_of(round, playbook)
    notes = [f"{mark.slot}, {mark.check} ({', '.join(mark.moves)}): {mark.message}" for mark in marks]
    if len(notes) > _MOST_NOTES:
        return [*notes[:_MOST_NOTES], f"There are {len(notes) - _MOST_NOTES} lesser marks besides."]
    return notes
