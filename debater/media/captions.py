"""Verbatim WebVTT captions."""

import html
from collections.abc import Iterator

from debater.media.recording import TimedLine, Timing

_LONGEST = 80


def to_vtt(timing: Timing) -> str:
    """Every written word, in cues of up to two rows, with who says it."""
    blocks = ["WEBVTT", f"NOTE {timing.notice.replace('>', ' ')}"]
    for line in timing.lines:
        for words in _cues(line):
            start, end = words[0][1], max(words[-1][2], words[0][1] + 0.001)
            speaker, text = (
                html.escape(each, quote=False) for each in (line.speaker, " ".join(w[0] for w in words))
            )
            blocks.append(f"{_clock(start)} --> {_clock(end)}\n<v {speaker}>{text}")
    return "\n\n".join(blocks) + "\n"


def _cues(line: TimedLine) -> Iterator[list[tuple[str, float, float]]]:
    cue: list[tuple[str, float, float]] = []
    for word in line.words:
        letters = sum(len(each[0]) + 1 for each in cue)
        if cue and (letters + len(word[0]) > _LONGEST or (letters > 25 and cue[-1][0][-1] in ".?!")):
            yield cue
            cue = []
        cue.append(word)
    if cue:
        yield cue


def _clock(seconds: float) -> str:
    minutes, thousandths = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02d}:{minutes % 60:02d}:{thousandths / 1000:06.3f}"
