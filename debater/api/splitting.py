"""A transcript's split, to look over before a ballot is paid for. A model is asked only if it is unclear."""

import contextlib
import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from debater.core.addresses import without_addresses
from debater.core.digests import digest_of
from debater.core.errors import InputError, ProviderError, ReplyError
from debater.core.events import Called
from debater.core.text import one_line
from debater.journal import Playbook, home, write_whole
from debater.models import Calls, Model
from debater.reading.boundaries import Pointed, ask_where, formats_for, split_as
from debater.reading.outline import ReadRound, read_split
from debater.reading.transcripts import refuse_if_no_debate

KEPT_SECONDS = 30 * 24 * 3600
"""How long a model's split is kept, so that the one that was checked is the one that is judged."""

CallsFor = Callable[[Callable[[Called], object]], Calls]
"""Makes the calls, given what to tell of each."""


def would_ask(read: ReadRound, model: Model) -> bool:
    """Whether this model has yet to be asked where the speeches begin."""
    return _is_open(read, model) and _kept(read, model) is None


async def pointed(read: ReadRound, model: Model, playbook: Playbook, calls_for: CallsFor | None) -> ReadRound:
    """The round as a capable model splits it, if its layout is unclear. Otherwise code's split stands.

    With no `calls_for`, only an answer that the model gave before is used.
    """
    if not (read.split and read.source and _is_open(read, model)):
        return refuse_if_no_debate(read)
    guess, source = read.split, read.source
    formats = formats_for(guess, source.format, playbook)
    paid: list[Called] = []
    try:
        reply = _kept(read, model)
        if reply is None and calls_for:
            reply = await ask_where(guess, formats, calls_for(paid.append), model, playbook)
            _keep(reply, _file(read, model))
        if reply is None:
            return refuse_if_no_debate(read)
        split, stated = split_as(reply, guess, formats, source.kinds)
    except (ReplyError, ProviderError) as error:
        note = f"No model's split could be had, so code's stands. {without_addresses(one_line(str(error)))}"
        return refuse_if_no_debate(
            read_split(guess, replace(source, notes=(*source.notes, note), calls=(*paid,)))
        )
    if not split.sections:
        return refuse_if_no_debate(read_split(guess, replace(source, calls=(*paid,))))
    split.guesses = [
        f"The layout does not show where each speech begins, so the split is a guess by {model.id}."
    ]
    return read_split(split, replace(source, is_debate=True, calls=(*paid,), pointed_at=stated))


def _is_open(read: ReadRound, model: Model) -> bool:
    return bool(read.split and read.split.unclear) and not model.profile.small


def _file(read: ReadRound, model: Model) -> Path:
    format = read.source.format if read.source else None
    asked = json.dumps([model.name, format and format.model_dump(mode="json"), read.lines])
    return home() / "splits" / f"{digest_of(asked, 32)}.json"


def _kept(read: ReadRound, model: Model) -> Pointed | None:
    try:
        return Pointed.model_validate_json(_file(read, model).read_bytes())
    except (OSError, ValidationError):
        return None


def _keep(reply: Pointed, file: Path) -> None:
    # A data folder that cannot be written costs only a second call.
    with contextlib.suppress(InputError, OSError):
        write_whole(file, reply.model_dump_json())
        for old in file.parent.glob("*.json"):
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                old.unlink()
