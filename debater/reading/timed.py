"""Lines of a recording, which know who said them and when."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from debater.core.text import count_words
from debater.reading.lines import TextLine

BREAK = 15.0
"""Seconds of silence that no speaker leaves while the clock runs."""
_PARAGRAPH = 2.0
_SLOWEST_WPM, _FASTEST_WPM = 60, 600
"""Times that give a rate outside these are not the times of a person talking."""
_TALKING_WPM = 130


@dataclass(frozen=True)
class RecordedLine(TextLine):
    """A line of a recording. Its text has neither the speaker's name nor the time."""

    speaker: str = ""
    start: float = field(default=0.0, compare=False)
    end: float = field(default=0.0, compare=False)
    is_exact: bool = field(default=True, compare=False)
    """False where the tool wrote no ends, so that `end` is only when the next words began."""


def speaker_of(line: TextLine) -> str:
    return line.speaker if isinstance(line, RecordedLine) else ""


def said_during(line: TextLine, first: TextLine, last: TextLine) -> TextLine:
    """A line from elsewhere, with the speaker and times of the stretch in which it was read aloud."""
    if not (isinstance(first, RecordedLine) and isinstance(last, RecordedLine)):
        return line
    return replace(first, **vars(line), end=last.end)


def with_pauses(lines: Iterable[RecordedLine]) -> list[RecordedLine]:
    """The lines with the silence before each. One that names nobody goes to the speaker before it."""
    done: list[RecordedLine] = []
    reached, is_shared = math.inf, False
    for line in lines:
        before = done[-1].speaker if done else ""
        speaker, pause = line.speaker or before, max(0.0, line.start - reached)
        # Where several people talk under one time, the silence may have come before any of them.
        is_new_time = not done or line.start != done[-1].start
        if is_shared and not line.is_exact and speaker == before:
            pause = 0.0
        is_shared = not is_new_time and (is_shared or speaker != before)
        runs_on = bool(done) and line.runs_on and pause < _PARAGRAPH and speaker == before
        slowly = count_words(line.text) * 60 / _TALKING_WPM
        if line.is_exact:
            reached = max(reached, line.end) if done else line.end
        else:
            reached = slowly + (line.start if is_new_time else reached)
        done.append(replace(line, speaker=speaker, pause=pause, runs_on=runs_on))
    return done


def seconds_of(lines: Sequence[TextLine]) -> float:
    """How long these lines took, less any break; 0 unless the tool wrote when each ended."""
    timed = [line for line in lines if isinstance(line, RecordedLine)]
    return _span(timed) if timed and all(line.is_exact for line in timed) else 0.0


def pace_of(lines: Sequence[TextLine], usual: int) -> int:
    """The words a minute at which a speech's length is the time that it took; `usual` if that is unknown."""
    timed = [line for line in lines if isinstance(line, RecordedLine) and not line.silent]
    seconds = _span(timed) if timed else 0.0
    wpm = sum(count_words(line.spoken) for line in timed) * 60 / seconds if seconds > 0 else 0
    if not _SLOWEST_WPM <= wpm <= _FASTEST_WPM:
        return usual
    # With no ends, the span may include prep time, so it shows only that a speaker was fast.
    return math.ceil(wpm if all(line.is_exact for line in timed) else max(wpm, usual))


def _span(lines: Sequence[RecordedLine]) -> float:
    breaks = sum(line.pause for line in lines[1:] if line.pause >= BREAK and line.is_exact)
    return lines[-1].end - lines[0].start - breaks
