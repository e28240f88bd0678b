"""A part's audio, paced to take exactly its computed time, and the whole round's."""

import re
import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from debater.core.text import sentences
from debater.journal import write_whole
from debater.media import ffmpeg
from debater.media.captions import to_vtt
from debater.media.pronouncing import pronounce
from debater.media.recording import FPS, SYNTHETIC, WHOLE, TimedLine, Timing
from debater.media.script import Part
from debater.media.voices import Sound, Voices
from debater.render.labels import FICTION

GAP = 1.0
"""The seconds of silence after each part in the whole round's file."""

_BREATH = 0.16
_BETWEEN_LINES = 0.14
_MP3 = ("-ac", 1, "-c:a", "libmp3lame", "-b:a", "64k", "-compression_level", 7, "-id3v2_version", 3)


def voice_part(
    part: Part,
    media: Path,
    voices: Voices,
    seats: Sequence[str],
    say: Mapping[str, str],
    wpm: int,
    voiced: str,
) -> Timing:
    """Write a part's files. Its samples go to disk as they are made, so memory does not grow with its length."""
    spans: list[list[tuple[float, float]]] = []
    mouths = [(0.0, "_")]
    reached = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        raw = Path(scratch, "samples")
        with raw.open("wb") as file:
            for line in part.lines:
                speaker = seats.index(line.speaker) if line.speaker in seats else -1
                spans.append([])
                groups = list(_breaths(line.text, say, voices.longest))
                for count, words in enumerate(groups, 1):
                    sound = _trimmed(_said(voices, words, speaker, wpm), voices.rate)
                    spans[-1] += [(reached + start, reached + end) for start, end in sound.words]
                    mouths += [(reached + start, shape) for start, shape in sound.mouths]
                    mouths.append((reached + len(sound.samples) / voices.rate, "_"))
                    pause = (_BREATH + _BETWEEN_LINES * (count == len(groups))) * 160 / max(wpm, 160)
                    samples = np.concatenate((sound.samples, np.zeros(int(pause * voices.rate), np.float32)))
                    file.write((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
                    reached += len(samples) / voices.rate
        seconds = part.seconds_at(wpm)
        tempo = reached / seconds
        starts = [start / tempo for start, _ in mouths]
        frames = range(int(seconds * FPS) + 1)
        timing = Timing(
            name=part.name,
            title=part.title,
            fiction=part.fiction,
            seconds=round(seconds, 3),
            seconds_allowed=part.seconds_allowed * part.wpm / wpm,
            lines=tuple(
                TimedLine(
                    **line.model_dump(exclude={"text"}),
                    words=tuple(
                        (word, round(start / tempo, 3), round(end / tempo, 3))
                        for word, (start, end) in zip(line.text.split(), times, strict=True)
                    ),
                )
                for line, times in zip(part.lines, spans, strict=True)
            ),
            mouths="".join(mouths[bisect_right(starts, (frame + 0.5) / FPS) - 1][1] for frame in frames),
            source=part.source,
            voiced=voiced,
        )
        timing = timing.but(chapters=_positions(timing))
        inputs = ("-f", "s16le", "-ar", voices.rate, "-ac", 1, "-i", raw)
        _write(timing, media, inputs, 1, f"[0]{_at_tempo(tempo)},{_lasting(seconds)}")
    return timing


def join_parts(timings: Sequence[Timing], media: Path, title: str, source: str, voiced: str) -> Timing:
    """Write the whole round's files, with a chapter for each part."""
    starts = [0.0, *accumulate(timing.seconds + GAP for timing in timings)]
    placed = list(zip(timings, starts, strict=False))
    whole = Timing(
        name=WHOLE,
        title=title,
        fiction=any(timing.fiction for timing in timings),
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
    inputs = [word for timing in timings for word in ("-i", media / f"{timing.name}.mp3")]
    padded = "".join(f"[{at}]{_lasting(timing.seconds + GAP)}[p{at}];" for at, timing in enumerate(timings))
    joined = "".join(f"[p{at}]" for at in range(len(timings)))
    _write(whole, media, inputs, len(timings), f"{padded}{joined}concat=n={len(timings)}:v=0:a=1")
    return whole


def write_tags(timing: Timing, path: Path) -> Path:
    """The title, the chapters and the notice that it is synthetic, as ffmpeg reads them."""

    def escaped(text: str) -> str:
        return re.sub(r"([=;#\\])", r"\\\1", " ".join(text.split()))

    notice = f"{SYNTHETIC}.{f' {FICTION}' * timing.fiction}"
    rows = [";FFMETADATA1", f"title={escaped(timing.title)}", f"artist={SYNTHETIC}", f"comment={notice}"]
    ends = [*(start for _, start in timing.chapters[1:]), timing.seconds]
    for (title, start), end in zip(timing.chapters, ends, strict=False):
        rows += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={start * 1000:.0f}", f"END={end * 1000:.0f}"]
        rows.append(f"title={escaped(title)}")
    return write_whole(path, "\n".join(rows) + "\n")


def _write(timing: Timing, media: Path, inputs: Sequence[ffmpeg.Argument], count: int, graph: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, ffmpeg.finished(media / f"{timing.name}.mp3") as partial:
        tags = (
            "-i",
            write_tags(timing, Path(scratch, "tags")),
            "-map_metadata",
            count,
            "-map_chapters",
            count,
        )
        ffmpeg.run(f"write the {timing.name} audio", *inputs, *tags, "-filter_complex", graph, *_MP3, partial)
        for stale in ("json", "mp4"):
            (media / f"{timing.name}.{stale}").unlink(missing_ok=True)
    write_whole(media / f"{timing.name}.vtt", to_vtt(timing))
    write_whole(media / f"{timing.name}.json", timing.model_dump_json())


def _positions(timing: Timing) -> list[tuple[str, float]]:
    chapters: list[tuple[str, float]] = []
    for line in timing.lines:
        if line.position and (not chapters or chapters[-1][0] != line.position):
            chapters.append((line.position, line.words[0][1] if chapters else 0.0))
    return chapters


def _breaths(text: str, say: Mapping[str, str], longest: int) -> Iterator[list[str]]:
    """The words to say, in runs that end with a sentence where one fits, else at a comma or between words."""
    said = iter(pronounce(text.split(), say))
    run: list[str] = []
    for sentence in sentences(text):
        words = [next(said)[:longest] for _ in sentence.split()]
        if run and len(" ".join((*run, *words))) > longest:
            yield run
            run = []
        for word in words:
            size = len(" ".join(run))
            if run and (
                size + len(word) >= longest or (size > longest * 0.75 and run[-1].endswith((",", ";")))
            ):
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
    loud = np.flatnonzero(np.abs(sound.samples) > 0.012)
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
