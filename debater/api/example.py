"""The example round, which ships with Debater and needs no model to read."""

from pathlib import Path

from debater.core.events import Changed
from debater.core.settings import Settings
from debater.journal import Journal, home, read_events, read_round
from debater.journal.cover import is_held
from debater.journal.files import SHIPPED
from debater.journal.reading import JOURNAL_FILE
from debater.models import default_debater, default_judge

EXAMPLE = SHIPPED / "evidence" / "example"

_UNEDITED = "nothing was edited"
_CHANGED = (
    "A changed copy of the model-played example: parts of it have been edited, or debated or judged again. "
    "Each speech and ballot says who gave it."
)


def relabelled(settings: Settings) -> Settings | None:
    """The settings for a copy of the example once something in it is new; None for any other round."""
    return settings.but(note=_CHANGED) if _UNEDITED in settings.note else None


def _own_copy() -> Path:
    return home() / "rounds" / "example"


def names_example(folder: Path) -> bool:
    """Whether a path is the user's copy of the example, or is the word "example" and no round's folder."""
    if folder == Path("example") and not (folder / JOURNAL_FILE).exists():
        return True
    return folder.resolve() == _own_copy().resolve()


def example() -> Path:
    """The folder of the user's own copy of the example round. Drills in it use the user's models."""
    folder = _own_copy()
    if not (folder / JOURNAL_FILE).exists():
        Journal.create(folder, read_round(EXAMPLE).settings, tuple(read_events(EXAMPLE)[1:]))
    journal, model = Journal(folder), default_debater()
    settings = journal.round.settings
    own = settings.but(
        aff=settings.aff.but(model=model), neg=settings.neg.but(model=model), judges=[default_judge([model])]
    )
    if journal.round.rewinds:
        # An earlier release left the label on a copy that had been changed.
        own = relabelled(own) or own
    # A copy that is being played keeps its models until it stops.
    if own != settings and not is_held(folder):
        journal.append(Changed(settings=own))
    return folder
