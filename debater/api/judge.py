"""Judging any round: one of ours, a transcript, speech documents, captions or a recording."""

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from debater import render
from debater.api.verdict import PathLike, Verdict
from debater.checks.audit import audit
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
from debater.reading.transcripts import ReadRound, read_transcript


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
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> Verdict:
    """The same as `judge`, for code that runs in an event loop."""
    book = Playbook(Path(playbook) if playbook else None)
    style = load_paradigm(paradigm, book)
    models = [parse_model(name) for name in ([judges] if isinstance(judges, str) else judges or ())]
    for model in models if answerer is None else ():
        check_ready(model)
    read = read_source(source, resolution, format, documents, book)
    round, debaters = read.round, _debaters(read.round)
    models = models or [judge_for(round)]
    style = style or round.settings.paradigm
    render.register_notebook_display()
    if notify:
        notify(f"Judging {len(round.speeches)} speeches with {', '.join(model.name for model in models)}.")
    async with Calls(
        cap=cap, seed=seed, notify=notify, answerer=answerer, effort=effort, playbook=book
    ) as calls:
        ballots = await panel(round, models, calls, book, style, debaters, read.notes)
    settings = round.settings.but(judges=[model.name for model in models], paradigm=style, effort=effort)
    judged = round.but(settings=settings, panel=dict(enumerate(ballots)), usage=calls.usage)
    return Verdict(judged, read.notes, tuple(audit(round, book)) if is_flowed(round) else ())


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
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> Verdict:
    """A ballot from each judge on a file, a folder, a transcript's text, a Round or a Debate.

    `judges` are model names, and `paradigm` is a name, a file or a judge's own words. `documents`
    are speech documents to match captions or a recording to. The source is never changed.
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
            notify=notify,
            answerer=answerer,
        )
    )


def read_source(
    source: PathLike | Round | HasRound,
    resolution: str,
    format: str | None,
    documents: PathLike | Sequence[PathLike] | None,
    book: Playbook,
) -> ReadRound:
    """The round in anything that `judge` takes."""
    given = _path_or_text(source) if isinstance(source, str | os.PathLike) else source
    if not isinstance(given, str | Path):
        return ReadRound(_round_in(given))
    papers = [documents] if isinstance(documents, str | os.PathLike) else documents or ()
    return read_transcript(given, resolution, format, [Path(each) for each in papers], book)


def judge_for(round: Round) -> Model:
    """The judge when none is named."""
    # A file that someone sent must not choose the server that the round is sent to.
    hosted = [each.name for each in _debaters(round) if each.provider not in {"compat", "local"}]
    chosen = default_judge(hosted)
    return parse_model("local" if chosen in hosted and not _is_ready(chosen) else chosen)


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
