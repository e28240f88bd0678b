"""Auditing any round: one of ours, a transcript or speech documents."""

import math
from collections.abc import Callable
from pathlib import Path

from debater.api.estimates import CostEstimate, estimate_work
from debater.api.judge import HasRound, read_source
from debater.api.verdict import PathLike
from debater.checks.audit import Audit, report
from debater.checks.audit.overclaims import TAGS_AT_ONCE, read_tags
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.journal import Playbook
from debater.models import Answerer, Calls, Gate, Model, check_ready, parse_model, run_sync
from debater.reading.flowing import rough_flow

_INSTRUCTIONS, _VERDICT = 3000, 300
"""The characters of a call's prompt besides its cards, and of the reply on one tag."""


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
    gate: Gate | None = None,
) -> Audit:
    """The same as `audit`, for code that runs in an event loop."""
    own = getattr(source, "round", None)
    # Only a Debate's playbook is followed: a file that someone sent must not choose the prompts.
    playbook = playbook or (own.settings.playbook if isinstance(own, Round) else None)
    book = Playbook(Path(playbook) if playbook else None)
    round = round_to_audit(source, book)
    if model is None:
        return report(round, book)
    reader = _reader(model)
    if answerer is None:
        check_ready(reader)
    async with Calls(cap=cap, notify=notify, answerer=answerer, gate=gate, playbook=book) as calls:
        return report(round, book, await read_tags(round, calls, reader, book))


def audit(
    source: PathLike | Round | HasRound,
    model: str | None = None,
    *,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
    gate: Gate | None = None,
) -> Audit:
    """The figures and faults of a file, a folder, a transcript's text, a Round or a Debate.

    No provider is called unless `model` is given, which then holds each tag against its card's whole text.
    """
    return run_sync(
        aaudit(source, model, playbook=playbook, cap=cap, notify=notify, answerer=answerer, gate=gate)
    )


def estimate_audit(round: Round, model: str, cap: float | None = DEFAULT_CAP) -> CostEstimate:
    """The likely dollars and minutes of having this model read a round's tags. It needs no key."""
    tags = [sum(bool(move.cards and move.text) for move in speech.moves) for speech in round.speeches]
    calls = sum(math.ceil(count / TAGS_AT_ONCE) for count in tags)
    read = sum(len(card.text) for card in round.cards) + calls * _INSTRUCTIONS
    return estimate_work(_reader(model).name, calls, 1, read, sum(tags) * _VERDICT, cap, "medium")


def _reader(model: str) -> Model:
    if (reader := parse_model(model)).profile.small:
        raise InputError(f"{reader.name} is too small to check tags. Name a capable model, or none.")
    return reader
