"""SRT and WebVTT captions as lines, without the rolling repeats of automatic ones."""

import html
import re
from collections.abc import Iterable
from itertools import pairwise

from debater.core.text import one_line, plain_words
from debater.media.cues import Cue
from debater.reading.lines import TextLine, as_seen, check_length

_CLOCK = r"((?:\d{1,3}:)?\d{1,2}:\d\d(?:[.,]\d{1,3})?)"
_TIMES = re.compile(rf"^[ \t]*{_CLOCK}[ \t]*-->[ \t]*{_CLOCK}.*$", re.M)
_VOICE = re.compile(r"<v(?:\.\w+)* ([^<>]{1,60})>")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]{0,80}>|\{\\[^{}]{0,40}\}")
_NOISE = re.compile(r"[\[(](?:music|applause|laughter|inaudible|silence|blank_audio)[\])]|^>>+", re.I)


def is_captions(text: str) -> bool:
    return bool(_TIMES.search(text[:5000]))


def read_cues(text: str) -> list[Cue]:
    """The cues of an SRT or WebVTT file, without markup. A cue's rows stay on separate lines."""
    text = as_seen(text).replace("\r\n", "\n").replace("\r", "\n")
    times = list(_TIMES.finditer(text))
    check_length(times)
    cues = []
    for found, end in zip(times, [*(each.start() for each in times[1:]), len(text)], strict=True):
        body = text[found.end() : end]
        # After a blank line come notes and the next cue's name. YouTube's own blank rows hold a space.
        rows = re.split(r"\n\n|\n[ \t]+\n(?=\d+\s*$)", body.lstrip("\n") if body[:2] != "\n\n" else "")[0]
        rows = html.unescape(_MARKUP.sub("", _VOICE.sub(r"\1: ", rows)))
        said = (one_line(_NOISE.sub("", row.strip())) for row in rows.split("\n"))
        cues.append(Cue(_seconds(found[1]), _seconds(found[2]), "\n".join(filter(None, said))))
    return cues


def lines_of_cues(cues: Iterable[Cue]) -> list[TextLine]:
    """What was said, once, with the pause before each line."""
    cues = [cue for cue in cues if cue.text]
    if not cues:
        return []
    repeats = [0, *(_repeated(one, other) for one, other in pairwise(cues))]
    # In captions that do not roll, a phrase said twice was said twice.
    rolls = sum(map(bool, repeats)) >= max(1, (len(cues) - 1) * 0.3)
    lines: list[TextLine] = []
    reached = cues[0].start
    for cue, repeated in zip(cues, repeats, strict=True):
        skip = repeated if rolls else 0
        pause = max(0.0, cue.start - reached)
        for row in cue.text.split("\n"):
            words = row.split()
            if words[skip:]:
                lines.append(TextLine(" ".join(words[skip:]), runs_on=pause < 2, pause=pause))
                pause = 0.0
            skip = max(0, skip - len(words))
        reached = max(reached, cue.end)
    return lines


def _repeated(before: Cue, cue: Cue) -> int:
    """How many of the cue's first words were already on the screen."""
    old, new = ([plain_words(word) for word in each.text.split()] for each in (before, cue))
    whole = {len(old), len(new), len(cue.text.split("\n")[0].split())}
    for size in range(min(len(old), len(new), 80), 0, -1):
        if old[-size:] == new[:size] and (size >= 2 or size in whole):
            return size
    return 0


def _seconds(clock: str) -> float:
    return sum(float(part) * 60**at for at, part in enumerate(reversed(clock.replace(",", ".").split(":"))))
