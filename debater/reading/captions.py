"""SRT and WebVTT captions as lines, without the rolling repeats of automatic ones."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError
from webvtt.models import Timestamp

from debater.core.errors import InputError
from debater.core.text import counted, one_line, plain_words, printable
from debater.media.cues import Cue
from debater.reading.lines import as_seen, check_length
from debater.reading.names import named, names_in
from debater.reading.timed import RecordedLine, with_pauses

_TIMES = re.compile(r"^[ \t]*\d[\d:.,]{3,15}[ \t]*-->[ \t]*\d[\d:.,]{3,15}.{0,200}$", re.M)
_VOICE = re.compile(r"<v(?:\.\w+)* ([^<>]{1,60})>\s*")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]{0,80}>|\{\\[^{}]{0,40}\}")
_NOISE = re.compile(
    r"[\[(](?:music|applause|laughter|laughs|inaudible|crosstalk|silence|blank_audio)[ \d:]{0,10}[\])]|^>>+",
    re.I,
)


def is_captions(text: str) -> bool:
    return bool(_TIMES.search(text[:5000].replace("\r", "\n")))


def read_cues(text: str) -> list[Cue]:
    """The cues of an SRT or WebVTT file, without markup. A voice is written as "Name:" before its words."""
    text = as_seen(text).replace("\r\n", "\n").replace("\r", "\n").strip()
    times = list(_TIMES.finditer(text))
    check_length(times)
    is_srt = bool(times) and "," in times[0][0].partition("-->")[0]
    # Pasted captions often lack their first lines, or have a title above them.
    body = ("1\n" if is_srt else "WEBVTT\n\n") + text[times[0].start() if times else 0 :]
    try:
        captions = webvtt.from_buffer(body.split("\n"), format="srt" if is_srt else "vtt").captions
    except (MalformedFileError, MalformedCaptionError, ValueError) as error:
        raise InputError(
            f"The captions are damaged ({printable(str(error))[:80]}). Export them again."
        ) from None
    if (lost := len(times) - len(captions)) > 0:
        raise InputError(
            f"The captions have {counted(lost, 'cue')} whose number or times cannot be read. "
            "Export them again, as SRT or WebVTT."
        )
    return [
        Cue(
            _seconds(each.start_time),
            _seconds(each.end_time),
            html.unescape(_MARKUP.sub("", _VOICE.sub(r"\n\1: ", each.raw_text))),
        )
        for each in captions
    ]


def without_noises(words: str) -> str:
    """The words on one line, less such notes as "[Applause]"."""
    return one_line(printable(_NOISE.sub("", words.strip())))


def lines_of_cues(cues: Iterable[Cue]) -> list[RecordedLine]:
    """What was said, once, with who said it and the pause before each line."""
    rows = [(cue, said) for cue in cues for row in cue.text.split("\n") if (said := without_noises(row))]
    shown: list[tuple[Cue, str, list[str]]] = []
    names = names_in([row for at, (cue, row) in enumerate(rows) if not at or rows[at - 1][0] is not cue])
    for cue, row in rows:
        name, words = named(row, names)
        if not shown or shown[-1][0] is not cue or name not in {"", shown[-1][1]}:
            shown.append((cue, name, []))
        shown[-1][2].append(words)
    whole = [
        RecordedLine("\n".join(said).strip(), runs_on=True, speaker=name, start=cue.start, end=cue.end)
        for cue, name, said in shown
    ]
    repeats = [0, *(_repeated(one, other) for one, other in pairwise(whole))][: len(whole)]
    # In captions that do not roll, a phrase said twice was said twice.
    rolls = sum(map(bool, repeats)) >= max(1, (len(whole) - 1) * 0.3)
    lines: list[RecordedLine] = []
    for each, repeated in zip(with_pauses(whole), repeats, strict=True):
        skip, line = repeated if rolls else 0, each
        for row in each.text.split("\n"):
            if new := row.split()[skip:]:
                lines.append(replace(line, text=" ".join(new)))
                line = replace(line, pause=0.0, runs_on=True)
            skip = max(0, skip - len(row.split()))
    return lines


def _repeated(before: RecordedLine, cue: RecordedLine) -> int:
    """How many of the cue's first words were already on the screen."""
    old, new = ([plain_words(word) for word in each.text.split()] for each in (before, cue))
    whole = {len(old), len(new), len(cue.text.split("\n")[0].split())}
    for size in range(min(len(old), len(new), 80), 0, -1):
        if old[-size:] == new[:size] and (size >= 2 or size in whole):
            return size
    return 0


def _seconds(time: Timestamp) -> float:
    return time.hours * 3600 + time.minutes * 60 + time.seconds + time.milliseconds / 1000
