"""What recording tools write, in captions, text or JSON, as lines with speakers and times."""

import json
import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from debater.core.errors import InputError
from debater.reading.captions import is_captions, lines_of_cues, read_cues, without_noises
from debater.reading.labels import read_label
from debater.reading.lines import MAX_CHARACTERS, TextLine, as_seen, check_length, numbered
from debater.reading.names import are_labels, could_be_name, looks_like_name, named, names_in
from debater.reading.timed import RecordedLine, with_pauses

MAX_CAPTION_CHARACTERS = 4 * MAX_CHARACTERS
MAX_JSON_CHARACTERS = 10 * MAX_CHARACTERS
"""Tools write some 200 characters of JSON for each word, and may list it twice."""

_CLOCK = r"(?P<clock>\d{1,3}:\d\d(?::\d\d)?)(?:[.,]\d{1,3})?"
_NAME = r"(?P<name>[^\s:?!\[][^:?!]{0,59}?)"
_HEADS = [
    re.compile(pattern)
    for pattern in (
        rf"\[(?P<name>[^\[\]]{{1,60}})\] {_CLOCK}(?P<words>)",  # Zoom's saved captions
        rf"{_NAME}:? [(\[]{_CLOCK}[)\]](?::\s*|\s+|$)(?P<words>.*)",  # Rev
        rf"{_NAME}(?:\s+|\s[-–|]\s){_CLOCK}(?P<words>)",  # Otter, Teams
    )
]
_STAMPED = re.compile(rf"[(\[]?{_CLOCK}[)\]]?(?::(?!\d)|\s+[-–]\s)?(?:\s+(?P<words>.*)|$)")
_SIGN_OFF = re.compile(
    r"Transcribed by https?://\S+|(?:Transcription|Meeting) ended after \d.{0,20}"
    r"|This editable transcript was computer generated.*|.{1,60} (?:started|stopped) transcription"
)
_EMPHASIS = re.compile(r"^#{1,6} |\*\*|^\*(?=\w)|(?<=\.)\*$")
_JSON = re.compile(r'\s*(?:(?:```|//).*\n\s*)?(?=(?:\[\s*)?\{\s*")')
"""What may come before JSON that was pasted: a Markdown fence, or a comment."""
_WORD_GAP = 0.7
_LONGEST_LINE = 20


def recorded_lines(text: str) -> list[TextLine] | None:
    """The words in a recording tool's output, or None if the text is something else."""
    if opening := _JSON.match(text):
        _check_size(text, MAX_JSON_CHARACTERS)
        heard = _in_json(text[opening.end() :].rstrip().removesuffix("```"))
    elif is_captions(text):
        _check_size(text, MAX_CAPTION_CHARACTERS)
        heard = lines_of_cues(read_cues(text))
    else:
        return _in_text(text) if len(text) <= MAX_CHARACTERS else None
    if heard is None:
        return None
    check_length(heard)
    if sum(len(line.text) for line in heard) > MAX_CHARACTERS:
        raise InputError(f"The words are over the limit of {MAX_CHARACTERS:,} characters. Give one round.")
    return numbered(heard)


def _check_size(text: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"The text is over the limit of {limit:,} characters. Give one round.")


def _in_text(text: str) -> list[TextLine] | None:
    """Text with a name and a time above each turn, or with times among lines of "Name: words"."""
    every = as_seen(text).splitlines()
    rows = {
        number: said
        for number, row in enumerate(every, 1)
        if (said := _EMPHASIS.sub("", row.strip()).strip()) and not _SIGN_OFF.fullmatch(said)
    }
    check_length(rows)
    lines = _under_heads(rows) or _among_stamps(rows)
    names = [line.speaker for line in lines if line.speaker]
    if len(set(names)) < 2 or len(names) < 3 or are_labels(names):
        return None
    first = next(line.number for line in lines if line.speaker)
    top = [
        TextLine(said, number=line.number) for line in lines if line.number < first and (said := line.text)
    ]
    # A few turns with times, such as a cross-examination, may lie inside a typed transcript.
    if sum(len(line.text) for line in top) > max(2000, len(text) // 10):
        return None
    spoken = with_pauses(_with_ends([line for line in lines if line.number >= first]))
    labels = {line.number for line in (*top, *spoken) if _is_typed_label(rows[line.number])}
    if labels and not _in_order(lines):
        return None
    return [
        TextLine(line.text, 1, number=line.number) if line.number in labels else line
        for line in (*top, *_without_heads(spoken, every))
    ]


def _is_typed_label(row: str) -> bool:
    label = read_label(row) if len(row) < 40 and not row.endswith((".", ",", "?")) else None
    return bool(label and not (label.speech or label.extra) and (label.is_coded or label.kind == "cx"))


def _in_order(lines: Sequence[RecordedLine]) -> bool:
    starts = [line.start for line in lines]
    return starts == sorted(starts)


def _without_heads(lines: Sequence[RecordedLine], every: Sequence[str]) -> Iterator[RecordedLine]:
    """The lines that have words, each with the pause of any bare name or time above it."""
    pause, is_new = 0.0, False
    for line in lines:
        pause = max(pause, line.pause)
        if line.text:
            is_wrapped = line.runs_on and not is_new and bool(every[line.number - 2].strip())
            yield replace(line, pause=pause, runs_on=is_wrapped or (line.runs_on and line.text[0].islower()))
            pause = 0.0
        is_new = not line.text


def _under_heads(rows: dict[int, str]) -> list[RecordedLine]:
    def heads(pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
        found = {n: head for n, row in rows.items() if (head := pattern.fullmatch(row))}
        times = Counter(head["name"] for head in found.values())
        again = {name for name in times if times[name] > 1}
        return {
            number: head
            for number, head in found.items()
            if looks_like_name(name := head["name"]) or (name in again and could_be_name(name))
            if not re.search(r"[a-z]{3}[.,] .* |\d{4}\b", name) or name in again
        }

    found = max(map(heads, _HEADS), key=len)
    if len(found) < 3:
        return []
    lines, start = [], 0.0
    for number, row in rows.items():
        head = found.get(number)
        stamp = head or (_STAMPED.fullmatch(row) if row[0] in "([" or len(row) < 13 else None)
        start = _seconds(stamp["clock"]) if stamp else start
        words = (stamp["words"] or "") if stamp else row
        lines.append(_line(words, head["name"] if head else "", start, number))
    return lines


def _among_stamps(rows: dict[int, str]) -> list[RecordedLine]:
    stamps = [_STAMPED.fullmatch(row) for row in rows.values()]
    if sum(map(bool, stamps)) < 2:
        return []
    said = [
        (stamp["words"] or "") if stamp else row for stamp, row in zip(stamps, rows.values(), strict=True)
    ]
    names = names_in([words for words in said if words])
    lines, start = [], 0.0
    for number, stamp, row in zip(rows, stamps, said, strict=True):
        start = _seconds(stamp["clock"]) if stamp else start
        name, words = named(row, names)
        lines.append(_line(words, name, start, number))
    return lines


def _line(words: str, speaker: str, start: float, number: int) -> RecordedLine:
    said, name = without_noises(words), without_noises(speaker)
    return RecordedLine(said, runs_on=True, number=number, speaker=name, start=start, is_exact=False)


def _with_ends(lines: Sequence[RecordedLine]) -> list[RecordedLine]:
    starts = sorted({line.start for line in lines})
    # Nothing shows when the last words ended.
    return [
        replace(line, end=[*starts[(at := bisect_right(starts, line.start)) : at + 1], math.inf][0])
        for line in lines
    ]


def _seconds(clock: str) -> float:
    return float(sum(int(part) * 60**at for at, part in enumerate(reversed(clock.split(":")))))


def _in_json(text: str) -> list[RecordedLine] | None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(data, list):
        data = {"segments": data}
    if "speeches" in data:
        return None
    if isinstance(data.get("results"), dict):
        alternatives = [
            _at(channel, "alternatives", 0, "words") for channel in _at(data, "results", "channels") or ()
        ]
        heard = [
            replace(line, speaker=line.speaker or f"Channel {count}" * (len(alternatives) > 1))
            for count, words in enumerate(alternatives, 1)
            for line in _joined(_entries(words or [], "word", 1))
        ]
        return with_pauses(sorted(heard, key=lambda line: line.start))
    if isinstance(data.get("segments"), list):
        return with_pauses(_entries(data["segments"], "segment", 1))
    # AssemblyAI counts in milliseconds. OpenAI's list of words, in seconds, has no "text" in them.
    if isinstance(words := data.get("words"), list) and words:
        return with_pauses(_joined(_entries(words, "word", 1000 if _at(words, 0, "text") else 1)))
    if isinstance(data.get("utterances"), list):
        return with_pauses(_entries(data["utterances"], "utterance", 1000))
    return None


def _at(data: Any, *path: str | int) -> list[Any] | None:
    """What lies at a path in some JSON, as a list; None if nothing does."""
    try:
        for step in path:
            data = data[step]
    except (KeyError, IndexError, TypeError):
        return None
    return data if isinstance(data, list) else [data]


def _entries(entries: Sequence[Any], noun: str, per_second: int) -> list[RecordedLine]:
    lines = []
    for count, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        words = fields.get("punctuated_word") or fields.get("text", fields.get("word"))
        start, end, who = _time(fields.get("start")), _time(fields.get("end")), fields.get("speaker")
        if not isinstance(words, str) or start is None or end is None:
            raise InputError(
                f'{noun.title()} {count} of the JSON needs its words, and numbers for "start" and "end". '
                "Export the transcript again."
            )
        name = "" if who is None else without_noises(str(who))[:60]
        name = f"Speaker {name}" if 0 < len(name) <= 2 else name
        if said := without_noises(as_seen(words)):
            start, end = start / per_second, end / per_second
            lines.append(RecordedLine(said, runs_on=True, speaker=name, start=start, end=end))
    return lines


def _time(value: Any) -> float | None:
    try:
        return time if 0 <= (time := float(value)) < math.inf else None
    except (TypeError, ValueError, OverflowError):
        return None


def _joined(words: Sequence[RecordedLine]) -> list[RecordedLine]:
    """Single words as lines, which end with a sentence, a speaker or a silence."""
    groups: list[list[RecordedLine]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        goes_on = last and last.speaker == word.speaker and word.start - last.end < _WORD_GAP
        if last and goes_on and last.text[-1] not in ".?!" and len(groups[-1]) < _LONGEST_LINE:
            groups[-1].append(word)
        else:
            groups.append([word])
    return [
        replace(group[0], text=" ".join(word.text for word in group), end=group[-1].end) for group in groups
    ]
