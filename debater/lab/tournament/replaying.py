"""Playing a saved round again from its journal, with no model, to show that it comes out the same."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from debater.api.debate import Debate
from debater.core.errors import InputError, ReplyError
from debater.core.events import REPLAYS_FROM, Called, Questioned, Searched, Seat, SpeechGiven, Started
from debater.core.rounds import Round
from debater.core.turns import is_finished
from debater.journal import Journal, Playbook
from debater.journal.journal import CASES, FILES
from debater.library import Library
from debater.models import Model, Prompt


def replay(folder: str | Path, library: Library | str | Path | None = None) -> Round:
    """A finished round, searched, written and judged afresh from its saved replies.

    Raises an InputError, naming the first speech that differs, unless it comes out as saved.
    """
    saved = Journal(folder)
    round, settings = saved.round, saved.round.settings
    if not is_finished(round):
        raise InputError(f"The round in {folder} is not finished. Finish it first.")
    if settings.humans or round.directions or round.rewinds:
        raise InputError(f"A person spoke in or steered the round in {folder}, so it cannot be replayed.")
    if library is not None:
        settings = settings.but(library=str(library.path if isinstance(library, Library) else library))
    calls = [event for event in saved.events if isinstance(event, Called)]
    # A round that was judged again holds no preparation. A small model's may hold only searches.
    was_prepared = any(isinstance(event, Called | Searched) and event.seat.side for event in saved.events)
    spoken = [] if was_prepared else [e for e in saved.events if isinstance(e, SpeechGiven | Questioned)]
    with tempfile.TemporaryDirectory() as scratch:
        Journal.create(scratch, settings.but(cap=None), (*spoken, *calls))
        for kept in (each for each in (CASES, FILES) if (saved.folder / each).is_dir()):
            shutil.copytree(saved.folder / kept, Path(scratch, kept))
        debate = Debate.resume(scratch, answerer=_no_model)
        with suppress(ReplyError):
            while (speech := debate.step()) and speech == round.speech(speech.slot):
                pass
    if differs := _first_difference(round, debate.round):
        changed = Playbook(settings.playbook).digest() != settings.prompts
        cause = "The prompts have changed since." if changed else "The prompts are the same."
        if isinstance(start := saved.events[0], Started) and start.version < REPLAYS_FROM:
            cause = (
                "An earlier release played it. It opens and resumes here, but this one asks other questions."
            )
        raise InputError(
            f"{differs} in {folder} does not replay. {cause} "
            "Use the release, library and DEBATER_ENCODERS setting that it was played with."
        )
    return debate.round


async def _no_model(model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat) -> str:
    """Fail as a question that never got a usable reply did, so that the same fallback follows."""
    raise ReplyError("The journal has no reply to this.")


def _first_difference(saved: Round, again: Round) -> str:
    for speech in saved.speeches:
        if again.speech(speech.slot) != speech:
            return f"The {speech.slot}"
        if again.cross_examination(speech.slot) != saved.cross_examination(speech.slot):
            return f"The cross-examination of the {speech.slot}"
    votes, again_votes = ([ballot for ballot in each.ballots if ballot.winner] for each in (saved, again))
    return "" if votes == again_votes else "A ballot"
