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
_FROM_A_MISSING_ARROW: tuple[Check, ...] = ("new argument", "unanswered position", "unkicked turn", "dropped")
_MOST_NOTES = 20


def marks_of(round: Round, playbook: Playbook) -> list[Mark]:
    """The audit's marks that could change a ballot, gravest first. A bare transcript has none."""
    if not is_flowed(round):
        return []
    marks = [mark for mark in audit(round, playbook) if mark.check in _BEARING_ON_THE_RESULT]
    return sorted(marks, key=lambda mark: _BEARING_ON_THE_RESULT.index(mark.check))


def sure_marks(round: Round, playbook: Playbook) -> list[Mark]:
    """Those marks, less any that rest on an arrow's absence from a person's speech: its flow is a guess."""
    guessed = {speech.slot for speech in round.speeches if speech.verbatim is not None}
    marks = marks_of(round, playbook)
    return [mark for mark in marks if not (mark.slot in guessed and mark.check in _FROM_A_MISSING_ARROW)]


def clerks_notes(round: Round, playbook: Playbook) -> list[str]:
    """The gravest marks, one line each."""
    marks = sure_marks(round, playbook)
    notes = [f"{mark.slot}, {mark.check} ({', '.join(mark.moves)}): {mark.message}" for mark in marks]
    if len(notes) > _MOST_NOTES:
        return [*notes[:_MOST_NOTES], f"There are {len(notes) - _MOST_NOTES} lesser marks besides."]
    return notes
