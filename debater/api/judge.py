"""Judging any round: one of ours, a transcript, speech documents, captions or a recording."""

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from debater import render
from debater.api.splitting import pointed
from debater.api.verdict import PathLike, Verdict
from debater.checks.audit import audit
from debater.core.ballots import Ballot
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError, ProviderError
from debater.core.rounds import Round
from debater.core.settings import Effort
from debater.core.speeches import PERSON
from debater.journal import Playbook
from debater.journal.paths import user_path
from debater.judging import load_paradigm, panel
from debater.judging.pages import is_flowed
from debater.models import Answerer, Calls, Model, check_ready, default_judge, parse_model, run_sync
from debater.reading.flowing import flowed, needs_flowing, rough_note
from debater.reading.transcripts import ReadRound, read_any

NOT_ASKED = "no model was asked to flow it"


class HasRound(Protocol):
    """Anything that holds a round, as a Debate does."""

    @property
    def round(self) -> Round: ...


async def ajudge(
    source: PathLike | Round | HasRound,
    judges: str | Sequence[str] | None = None,
    paradigm: PathLike | None = None,
    *,
    resolution: str = "",
    format: str | None = None,
    documents: PathLike | Sequence[PathLike] | None = None,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    effort: Effort = "medium",
    seed: int | None = None,
    flow: bool = True,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> Verdict:
    """The same as `judge`, for code that runs in an event loop."""
    book = Playbook(Path(playbook) if playbook else None)
    style = load_paradigm(paradigm, book)
    models = _named(judges)
    for model in models if answerer is None else ():
        check_ready(model)
    calls_for = _calls_for(book, cap, effort, seed, notify, answerer)
    read = read_source(source, resolution, format, documents, book)
    models = models or [judge_for(read.round)]
    if not isinstance(source, ReadRound):
        read = await pointed(read, models[0], book, calls_for)
    round, rough = read.round, list[str]()
    style = style or round.settings.paradigm
    render.register_notebook_display()
    if notify:
        notify(f"Judging {len(round.speeches)} speeches with {', '.join(model.name for model in models)}.")
    async with calls_for(remembered=read.source.calls if read.source else ()) as calls:
        if flow:
            round, rough = await flowed(round, calls, models[0], book)
        elif needs_flowing(round):
            rough = [rough_note([each.slot for each in round.speeches], NOT_ASKED)]
        notes = (*read.notes, *rough)
        ballots = await panel(round, models, calls, book, style, _debaters(round), notes)
    ballots = [stating(ballot, [*read.guesses, *rough]) for ballot in ballots]
    settings = round.settings.but(judges=[model.name for model in models], paradigm=style, effort=effort)
    judged = round.but(settings=settings, panel=dict(enumerate(ballots)), usage=calls.usage)
    return Verdict(judged, notes, tuple(audit(round, book)) if is_flowed(round) else ())


def judge(
    source: PathLike | Round | HasRound,
    judges: str | Sequence[str] | None = None,
    paradigm: PathLike | None = None,
    *,
    resolution: str = "",
    format: str | None = None,
    documents: PathLike | Sequence[PathLike] | None = None,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    effort: Effort = "medium",
    seed: int | None = None,
    flow: bool = True,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> Verdict:
    """A ballot from each judge on a file, a folder, a transcript's text, a Round or a Debate.

    `judges` are model names, and `paradigm` is a name, a file or a judge's own words. `documents`
    are speech documents to match captions or a recording to. The source is never changed.
    The first judge flows a transcript before any decides it, unless `flow` is false. To check how a
    transcript is split first, give what `split_round` returns as the source.
    """
    return run_sync(
        ajudge(
            source,
            judges,
            paradigm,
            resolution=resolution,
            format=format,
            documents=documents,
            playbook=playbook,
            cap=cap,
            effort=effort,
            seed=seed,
            flow=flow,
            notify=notify,
            answerer=answerer,
        )
    )


def split_round(
    source: PathLike | Round | HasRound,
    judges: str | Sequence[str] | None = None,
    *,
    resolution: str = "",
    format: str | None = None,
    documents: PathLike | Sequence[PathLike] | None = None,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    effort: Effort = "medium",
    seed: int | None = None,
    ask: bool = True,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> ReadRound:
    """The speeches that `judge` would find in a source, with no ballot: print, correct, then judge it.

    If the layout is unclear, the first judge's model is asked once where they begin, unless `ask` is false.
    """
    book = Playbook(Path(playbook) if playbook else None)
    read = read_source(source, resolution, format, documents, book)
    if isinstance(source, ReadRound):
        return read
    model = next(iter(_named(judges)), None) or judge_for(read.round)
    calls_for = _calls_for(book, cap, effort, seed, notify, answerer) if ask else None
    return run_sync(pointed(read, model, book, calls_for))


def stating(ballot: Ballot, guesses: Sequence[str]) -> Ballot:
    """The ballot with what was guessed in reading its round among its caveats, which every export shows."""
    return ballot.but(caveats=[*dict.fromkeys((*ballot.caveats, *guesses))])


def read_source(
    source: PathLike | Round | HasRound,
    resolution: str,
    format: str | None,
    documents: PathLike | Sequence[PathLike] | None,
    book: Playbook,
) -> ReadRound:
    """The round in anything that `judge` takes, as code alone reads it."""
    if isinstance(source, ReadRound):
        if format or documents:
            raise InputError("This round is already split. Give the format and documents to split_round.")
        return source.corrected(resolution=resolution) if source.split else source
    given = _path_or_text(source) if isinstance(source, str | os.PathLike) else source
    if not isinstance(given, str | Path):
        return ReadRound(_round_in(given))
    papers = [documents] if isinstance(documents, str | os.PathLike) else documents or ()
    return read_any(given, resolution, format, [Path(each) for each in papers], book)


def judge_for(round: Round) -> Model:
    """The judge when none is named."""
    # A file that someone sent must not choose the server that the round is sent to.
    hosted = [each.name for each in _debaters(round) if each.provider not in {"compat", "local"}]
    chosen = default_judge(hosted)
    return parse_model("local" if chosen in hosted and not _is_ready(chosen) else chosen)


def _calls_for(
    book: Playbook,
    cap: float | None,
    effort: Effort,
    seed: int | None,
    notify: Callable[[str], object] | None,
    answerer: Answerer | None,
) -> partial[Calls]:
    """Makes the calls for a split or a ballot, so that both keep one cap, effort and seed."""
    return partial(Calls, cap=cap, seed=seed, notify=notify, answerer=answerer, effort=effort, playbook=book)


def _named(judges: str | Sequence[str] | None) -> list[Model]:
    return [parse_model(name) for name in ([judges] if isinstance(judges, str) else judges or ())]


def _path_or_text(source: PathLike) -> Path | str:
    if isinstance(source, str) and not _names_a_file(source):
        return source
    path = user_path(source)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise InputError(f"There is no file or folder {path}. Check the path.")
    return path


def _names_a_file(text: str) -> bool:
    if "\n" in text or not text.strip():
        return False
    return os.path.exists(text) or bool(re.fullmatch(r"\S{1,300}|.{1,300}\.\w{2,5}", text))  # noqa: PTH110


def _round_in(source: object) -> Round:
    round = getattr(source, "round", source)
    if not isinstance(round, Round):
        raise InputError(
            f"A {type(source).__name__} cannot be judged. Give a path, a transcript or a Debate."
        )
    return round


def _debaters(round: Round) -> list[Model]:
    models = []
    for name in dict.fromkeys(speech.by for speech in round.speeches if speech.by != PERSON):
        with contextlib.suppress(InputError):
            models.append(parse_model(name))
    return models


def _is_ready(name: str) -> bool:
    try:
        check_ready(name)
    except ProviderError:
        return False
    return True
