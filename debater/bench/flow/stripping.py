"""A saved round as the words that a transcript of it would have."""

import re
from itertools import groupby

from debater.core.flow import Flow
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.speeches import Speech
from debater.core.text import one_line
from debater.reading.cues import any_of
from debater.reading.lines import lines_of_text
from debater.reading.passages import passages
from debater.reading.placing import on_sheets, speech_of


def without_ids(text: str, round: Round) -> str:
    """The words without the number in "2AC.7" or "2AC 7", which may be a move's id."""
    return re.sub(rf"\b({any_of(slot.name for slot in round.format.slots)})[. ]\d+\b", r"\1", text)


def bare_words(speech: Speech, round: Round, *, run_on: bool) -> str:
    """What was said aloud: a paragraph for each move, or with `run_on` one for each sheet."""
    runs = groupby(speech.moves, lambda move: move.position if run_on else move.id)
    said = [" ".join(move.spoken for move in moves) for _, moves in runs]
    paragraphs = [speech.roadmap, *(map(one_line, said) if run_on else said)]
    return without_ids("\n\n".join(filter(None, paragraphs)), round)


def stripped(round: Round, kinds: Kinds, *, run_on: bool) -> Round:
    """The round as it is read from its bare words, once it is known where each speech begins."""
    format = round.format
    speeches: list[Speech] = []
    for speech in round.speeches:
        slot, lines = format.slot(speech.slot), lines_of_text(bare_words(speech, round, run_on=run_on))
        placed, opened = on_sheets(passages(lines, kinds), slot, Flow(format, speeches), kinds)
        speeches.append(speech_of(slot, speech.wpm, placed, opened))
    return Round(settings=Settings(resolution=round.resolution, format=format), speeches=tuple(speeches))
