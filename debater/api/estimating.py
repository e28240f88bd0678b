"""Estimates from Python, of the round or ballot that the same arguments would give. Nothing is saved."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from debater.api import setup
from debater.api.debate import Debate
from debater.api.estimates import CostEstimate, estimate, estimate_judging
from debater.api.evidence_check import agents_slots, thin_warning
from debater.api.files import files_for
from debater.api.judge import HasRound, judge_for, read_source
from debater.api.splitting import would_ask
from debater.api.verdict import PathLike
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.settings import Effort, Settings
from debater.core.sides import Side
from debater.core.text import count_words
from debater.journal import Playbook
from debater.journal.paths import is_file
from debater.library import Library
from debater.models import default_judge, parse_model
from debater.models.effort import Efforts
from debater.reading.flowing import needs_flowing
from debater.reading.transcripts import RECORDINGS, refuse_if_no_debate


def estimate_round(resolution: str | None = None, **options: Any) -> CostEstimate:
    """The likely dollars and minutes of a round, or with `case_only=True` of a case.

    It takes the options of `Debate`, and needs no key. Too few cards for the round give a warning.
    """
    inspect.signature(Debate).bind(resolution, **options)
    book = Playbook(options.get("playbook"))
    seating = {name: options[name] for name in inspect.signature(setup.seated).parameters if name in options}
    settings = setup.seated(book, **seating)
    given = {side: options.get(f"{side}_files") for side in Side}
    library = setup.source_library(resolution, options.get("library")) if any(given.values()) else None
    settings, _ = files_for(settings, given, options.get("files_only", ()), library, book)
    setup.check(settings, book, needs_keys=False)
    found = estimate(settings)
    warning = _about_cards(settings, resolution, options.get("library"))
    return found.but(warnings=(*found.warnings, warning)) if warning else found


def estimate_ballot(
    source: PathLike | Round | HasRound,
    judges: str | Sequence[str] | None = None,
    *,
    resolution: str = "",
    format: str | None = None,
    documents: PathLike | Sequence[PathLike] | None = None,
    playbook: PathLike | None = None,
    cap: float | None = DEFAULT_CAP,
    effort: Effort = "medium",
    flow: bool = True,
) -> CostEstimate:
    """The likely dollars and minutes of `judge` on this source. It needs no key."""
    book = Playbook(Path(playbook) if playbook else None)
    Efforts(effort, book)  # It refuses an effort that there is not.
    named = [judges] if isinstance(judges, str) else judges
    if isinstance(source, str | Path) and Path(source).suffix.lower() in RECORDINGS and is_file(source):
        # Only a model could count its words.
        rules = book.format(format or "hs-policy")
        seconds = sum(slot.seconds + (slot.cx.seconds if slot.cx else 0) for slot in rules.slots)
        panel, words = named or [default_judge([])], seconds * rules.wpm // 60
        found = estimate_judging(panel, words, cap, effort, flows=len(rules.slots) * flow, splits=True)
        guess = f"The recording is taken for a whole round of {rules.name}. Transcribing it takes more time."
        return found.but(warnings=(*found.warnings, guess))
    read = read_source(source, resolution, format, documents, book)
    round, panel = read.round, named or [judge_for(read.round).name]
    if parse_model(panel[0]).profile.small:
        refuse_if_no_debate(read)
    asked = (f"{each.question} {each.answer}" for cx in round.cross_examinations for each in cx.exchanges)
    words = sum(map(count_words, (*(speech.text for speech in round.speeches), *asked)))
    flows = len(round.speeches) if flow and needs_flowing(round) else 0
    splits = would_ask(read, parse_model(panel[0]))
    return estimate_judging(panel, words, cap, effort, flows=flows, splits=splits)


def _about_cards(settings: Settings, resolution: str | None, library: Library | str | Path | None) -> str:
    if not setup.needs_library(settings) or (library is None and setup.is_practice_topic(resolution)):
        return ""
    try:
        resolution, cards = setup.topic_and_library(resolution, library)
        return "" if cards.is_practice else thin_warning(cards, resolution, agents_slots(settings))
    except InputError as error:
        return str(error)
