"""A part's audio, paced to take exactly its computed time, and the whole round's."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import IO

import numpy as np

from debater.core.text import sentences
from debater.journal import write_whole
from debater.media import ffmpeg
from debater.media.captions import to_vtt
from debater.media.pronouncing import pronounce
from debater.media.recording import FPS, SYNTHETIC, WHOLE, TimedLine, Timing
from debater.media.script import Track
from debater.media.voices import QUIET, Sound, Voices

GAP = 1.0
"""The seconds of silence after each part in the whole round's file."""

_BREATH = 0.16
_BETWEEN_LINES = 0.14
_MP3 = "-ac 1 -c:a libmp3lame -b:a 64k -compression_level 7 -id3v2_version 3"


class _Take:
    """Samples that go to a file as they are made, so that memory does not grow, and the times in them."""

    def __init__(self, file: IO[bytes], rate: int) -> None:
        self._file, self._rate = file, rate
        self.seconds = 0.0
        self.words: list[tuple[float, float]] = []
        self.mouths = [(0.0, "_")]

    def add(self, sound: Sound, pause: float) -> None:
        self.words += [(self.seconds + start, self.seconds + end) for start, end in sound.words]
        self.mouths += [(self.seconds + start, shape) for start, shape in sound.mouths]
        self.mouths.append((self.seconds + len(sound.samples) / self._rate, "_"))
        samples = np.pad(sound.samples, (0, int(pause * self._rate)))
        self._file.write((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
        self.seconds += len(samples) / self._rate


def voice_part(
    part: Track,
    scratch: Path,
    voices: Voices,
    seats: Sequence[str],
    say: Mapping[str, str],
    wpm: int,
    voiced: str,
) -> Timing:
    """Write a part's files, into the folder that holds `scratch`."""
    with (raw := scratch / "samples").open("wb") as file:
        take = _Take(file, voices.rate)
        for line in part.lines:
            speaker = seats.index(line.speaker) if line.speaker in seats else -1
            groups = list(_breaths(line.to_say, say, voices.longest))
            for count, words in enumerate(groups, 1):
                pause = (_BREATH + _BETWEEN_LINES * (count == len(groups))) * 160 / max(wpm, 160)
                take.add(_trimmed(_said(voices, words, speaker, wpm), voices.rate), pause)
    seconds = part.seconds_at(wpm)
    tempo = take.seconds / seconds
    times = iter([(round(start / tempo, 3), round(end / tempo, 3)) for start, end in take.words])
    lines = tuple(
        TimedLine(
            **line.model_dump(exclude={"text", "said"}),
            words=tuple((word, *next(times)) for word in line.text.split()),
        )
        for line in part.lines
    )
    timing = Timing(
        name=part.name,
        title=part.title,
        fiction=part.fiction,
        note=part.note,
        seconds=round(seconds, 3),
        seconds_allowed=part.seconds_allowed * part.wpm / wpm,
        chapters=_positions(lines),
        lines=lines,
        mouths=_by_frame([(start / tempo, shape) for start, shape in take.mouths], seconds),
        source=part.source,
        voiced=voiced,
    )
    inputs = (f"-f s16le -ar {voices.rate} -ac 1 -i", raw)
    _write(timing, scratch, inputs, f"[1]{_at_tempo(tempo)},{_lasting(seconds)}")
    return timing


def join_parts(timings: Sequence[Timing], scratch: Path, title: str, source: str, voiced: str) -> Timing:
    """Write the whole round's files, with a chapter for each part."""
    starts = [0.0, *accumulate(timing.seconds + GAP for timing in timings)]
    placed = list(zip(timings, starts, strict=False))
    whole = Timing(
        name=WHOLE,
        title=title,
        fiction=any(timing.fiction for timing in timings),
        note=timings[0].note,
        seconds=round(starts[-1], 3),
        chapters=tuple((timing.title, round(start, 3)) for timing, start in placed),
        lines=tuple(
            line.but(
                words=[(word, round(at + start, 3), round(end + start, 3)) for word, at, end in line.words]
            )
            for timing, start in placed
            for line in timing.lines
        ),
        source=source,
        voiced=voiced,
    )
    inputs = [word for timing in timings for word in ("-i", scratch.parent / f"{timing.name}.mp3")]
    padded = "".join(
        f"[{at}]{_lasting(timing.seconds + GAP)}[p{at}];" for at, timing in enumerate(timings, 1)
    )
    joined = "".join(f"[p{at + 1}]" for at in range(len(timings)))
    _write(whole, scratch, inputs, f"{padded}{joined}concat=n={len(timings)}:v=0:a=1")
    return whole


def tags(timing: Timing, scratch: Path) -> tuple[ffmpeg.Argument, ...]:
    """A first input for ffmpeg, with the title, the chapters and the notice that it is synthetic."""

    def escaped(text: str) -> str:
        return re.sub(r"([=;#\\])", r"\\\1", " ".join(text.split()))

    rows = [";FFMETADATA1", f"title={escaped(timing.title)}", f"artist={SYNTHETIC}"]
    rows.append(f"comment={escaped(timing.notice)}")
    ends = [*(start for _, start in timing.chapters[1:]), timing.seconds]
    for (title, start), end in zip(timing.chapters, ends, strict=False):
        rows += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={start * 1000:.0f}", f"END={end * 1000:.0f}"]
        rows.append(f"title={escaped(title)}")
    return "-i", write_whole(scratch / "tags", "\n".join(rows) + "\n")


def _write(timing: Timing, scratch: Path, inputs: Sequence[ffmpeg.Argument], graph: str) -> None:
    made, media = scratch / "made.mp3", scratch.parent
    arguments = (*tags(timing, scratch), *inputs, f"-filter_complex {graph} {_MP3}", made)
    ffmpeg.run(f"write the {timing.name} audio", *arguments)
    captions = write_whole(scratch / "vtt", to_vtt(timing))
    json = write_whole(scratch / "json", timing.model_dump_json())
    # Only now that every new file is on the disk do the old ones go.
    for stale in ("json", "mp4"):
        (media / f"{timing.name}.{stale}").unlink(missing_ok=True)
    for file, suffix in ((made, "mp3"), (captions, "vtt"), (json, "json")):
        file.replace(media / f"{timing.name}.{suffix}")


def _positions(lines: Sequence[TimedLine]) -> tuple[tuple[str, float], ...]:
    chapters: list[tuple[str, float]] = []
    for line in lines:
        if line.position and (not chapters or chapters[-1][0] != line.position):
            chapters.append((line.position, line.words[0][1] if chapters else 0.0))
    return tuple(chapters)


def _by_frame(mouths: Sequence[tuple[float, str]], seconds: float) -> str:
    """A shape for each frame. Lips that meet for less than a frame still show."""
    starts = [start for start, _ in mouths]
    shapes = [mouths[bisect_right(starts, (at + 0.5) / FPS) - 1][1] for at in range(int(seconds * FPS) + 1)]
    for start, shape in mouths:
        if shape == "m" and start < seconds:
            shapes[min(round(start * FPS), len(shapes) - 1)] = shape
    return "".join(shapes)


def _breaths(text: str, say: Mapping[str, str], longest: int) -> Iterator[list[str]]:
    """The words to say, in runs that end with a sentence where one fits, else at a comma or between words."""
    said = iter(pronounce(text.split(), say))
    run: list[str] = []
    for sentence in sentences(text):
        words = [next(said)[:longest] for _ in sentence.split()]
        if run and len(" ".join((*run, *words))) > longest:
            yield run
            run = []
        is_long = len(" ".join(words)) > longest
        for word in words:
            size = len(" ".join(run))
            at_comma = size > longest * 0.6 and run[-1].endswith((",", ";"))
            if is_long and run and (at_comma or size + len(word) >= longest):
                yield run
                run = []
            run.append(word)
    if run:
        yield run


def _said(voices: Voices, words: Sequence[str], speaker: int, wpm: int) -> Sound:
    if any(letter.isalnum() for word in words for letter in word):
        return voices.say(words, speaker, wpm)
    return Sound(np.zeros(voices.rate // 10, np.float32), [(0.0, 0.0)] * len(words), [])


def _trimmed(sound: Sound, rate: int) -> Sound:
    """The sound without the silence at its ends, which differs from voice to voice."""
    loud = np.flatnonzero(np.abs(sound.samples) > QUIET)
    if not len(loud):
        return sound
    first, last = max(0, int(loud[0]) - rate // 40), min(len(sound.samples), int(loud[-1]) + rate // 25)

    def moved(time: float) -> float:
        return min(max(time * rate, first), last) / rate - first / rate

    return Sound(
        sound.samples[first:last],
        [(moved(start), moved(end)) for start, end in sound.words],
        [(moved(start), shape) for start, shape in sound.mouths],
    )


def _at_tempo(tempo: float) -> str:
    """Filters that change the speed and keep the pitch. One goes no further than half or double."""
    steps = int(abs(np.log2(tempo))) + 1
    return ",".join([f"atempo={tempo ** (1 / steps):.6f}"] * steps)


def _lasting(seconds: float) -> str:
    return f"asetpts=N/SR/TB,apad=whole_dur={seconds:.3f},atrim=end={seconds:.3f}"
