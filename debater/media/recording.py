"""The files of a voiced part, and when each of its words is said."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.journal import read_round
from debater.journal.reading import journal_path
from debater.media.script import Kind, Track, fingerprint, parts_of
from debater.render.labels import FICTION

MEDIA = "media"
WHOLE = "round"
FPS = 20
SYNTHETIC = "Synthetic voices, made by Debater"


class TimedLine(Frozen):
    """A line, with each written word's start and end in seconds."""

    speaker: str
    side: Side | None
    kind: Kind
    move: str | None
    position: str
    words: tuple[tuple[str, float, float], ...]


class Timing(Frozen):
    """A part's JSON file. It is written last, so a part that has one is finished."""

    version: Literal[1] = 1
    synthetic: Literal[True] = True
    name: str
    title: str
    fiction: bool
    note: str = ""
    seconds: float
    seconds_allowed: float = 0
    chapters: tuple[tuple[str, float], ...] = ()
    lines: tuple[TimedLine, ...]
    mouths: str = ""
    """The mouth's shape in each frame of video."""
    source: str
    """Fingerprints: of the words, of how they were voiced, and of how the video was made."""
    voiced: str
    filmed: str = ""

    @property
    def notice(self) -> str:
        """What every file says of itself."""
        return " ".join(filter(None, (f"{SYNTHETIC}.", FICTION * self.fiction, self.note)))


@dataclass(frozen=True)
class Recording:
    """The files of one part, or of the whole round."""

    name: str
    audio: Path
    captions: Path
    timing: Path
    video: Path | None
    seconds: float


def media_folder(folder: str | Path, voice: str = "piper", wpm: int | None = None) -> Path:
    """Where a round's files go. Another voice or speed has a folder of its own, and so replaces nothing."""
    name = re.sub(r"[^a-z0-9]+", "-", voice.partition("@")[0].lower()).strip("-")[:60]
    marks = [name] * (name != "piper") + [f"{wpm}wpm"] * (wpm is not None)
    return journal_path(folder).parent / MEDIA / "-".join(marks)


def read_timing(media: Path, name: str, source: str) -> Timing | None:
    """A part's timing, if its files are all there and say these words."""
    try:
        timing = Timing.model_validate_json((media / f"{name}.json").read_bytes())
    except (OSError, ValidationError):
        return None
    is_whole = all((media / f"{name}.{suffix}").is_file() for suffix in ("mp3", "vtt"))
    return timing if is_whole and (timing.name, timing.source) == (name, source) else None


def recording_of(media: Path, timing: Timing) -> Recording:
    audio, captions, json, video = (media / f"{timing.name}.{end}" for end in ("mp3", "vtt", "json", "mp4"))
    return Recording(
        timing.name,
        audio,
        captions,
        json,
        video if timing.filmed and video.is_file() else None,
        timing.seconds,
    )


def whole_source(parts: list[Track]) -> str:
    return fingerprint(*(part.source for part in parts))


def recordings(folder: str | Path) -> list[Recording]:
    """What is made in the default voice and speed and still matches the journal: parts, then the whole."""
    media, parts = media_folder(folder), parts_of(read_round(folder))
    sources = {part.name: part.source for part in parts} | {WHOLE: whole_source(parts)}
    timings = (read_timing(media, name, source) for name, source in sources.items())
    return [recording_of(media, timing) for timing in timings if timing]
