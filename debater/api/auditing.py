"""Auditing any round: one of ours, a transcript or speech documents."""

from collections.abc import Callable
from pathlib import Path

from debater.api.judge import HasRound, read_source
from debater.api.verdict import PathLike
from debater.checks.audit import Audit, report
from debater.checks.audit.overclaims import read_tags
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.journal import Playbook
from debater.models import Answerer, Calls, check_ready, parse_model, run_sync
from debater.reading.flowing import rough_flow


def round_to_audit(source: PathLike | Round | HasRound, book: Playbook) -> Round:
    """The round in anything that `judge` takes, with code's arrows if it has none."""
    return rough_flow(read_source(source, "", None, None, book).round, book.position_kinds())


async def aaudit(
    source: PathLike | Round | HasRound,
    model: str | None = None,
    *,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> Audit:
    """The same as `audit`, for code that runs in an event loop."""
    own = getattr(source, "round", None)
    # Only a Debate's playbook is followed: a file that someone sent must not choose the prompts.
    playbook = playbook or (own.settings.playbook if isinstance(own, Round) else None)
    book = Playbook(Path(playbook) if playbook else None)
    round = round_to_audit(source, book)
    if model is None:
        return report(round, book)
    reader = parse_model(model)
    if reader.profile.small:
        raise InputError(f"{reader.name} is too small to check tags. Name a capable model, or none.")
    if answerer is None:
        check_ready(reader)
    async with Calls(cap=cap, notify=notify, answerer=answerer, playbook=book) as calls:
        return report(round, book, await read_tags(round, calls, reader, book))


def audit(
    source: PathLike | Round | HasRound,
    model: str | None = None,
    *,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> Audit:
    """The figures and faults of a file, a folder, a transcript's text, a Round or a Debate.

    No provider is called unless `model` is given, which then holds each tag against its card's whole text.
    """
    return run_sync(aaudit(source, model, playbook=playbook, cap=cap, notify=notify, answerer=answerer))
