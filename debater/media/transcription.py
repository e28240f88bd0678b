"""A recording's words, by Whisper on a CPU."""

from collections.abc import Callable
from pathlib import Path

from debater.core.errors import InputError
from debater.media import ffmpeg
from debater.media.cues import Cue
from debater.media.extras import require

MAX_HOURS = 4
JARGON = (
    "A policy debate: the aff, the neg, the 1AC, 1NC, 2AC, 2NC, 1NR, 1AR, 2NR and 2AR, topicality, "
    "counterplan, disad, kritik, perm, solvency, uniqueness, non-unique, link turn."
)


def transcribe(
    path: str | Path, glossary: str = "", notify: Callable[[str], object] | None = None
) -> list[Cue]:
    """The English speech in an audio or video file. `glossary` holds words to expect, such as the resolution."""
    require("transcribe", "Transcribing a recording")
    import numpy as np

    from debater.media.whisper import RATE, WINDOW, load_whisper

    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no recording at {path}. Check the path.")
    decode = (*ffmpeg.UNTRUSTED, "-i", path, "-vn", "-ac", 1, "-ar", RATE, "-f", "f32le", "pipe:1")
    job = f"read {path.name} as a recording"
    with ffmpeg.piped(job, "-ss", MAX_HOURS * 3600, "-t", 1, *decode) as pipe:
        is_long = bool(pipe.read())
    if is_long:
        raise InputError(f"{path.name} is over the limit of {MAX_HOURS} hours. Cut it to one round.")
    cues: list[Cue] = []
    held, passed = np.zeros(0, np.float32), 0
    with ffmpeg.piped(job, *decode) as pipe:
        while len(held := np.append(held, np.frombuffer(pipe.read(4 * (WINDOW - len(held))), np.float32))):
            # Whisper invents words for silence.
            is_silent = len(held) < RATE // 4 or float(np.abs(held).max()) < 0.002
            heard, used = (
                ([], len(held)) if is_silent else load_whisper(notify).hear(held, f"{JARGON} {glossary}")
            )
            cues += [
                Cue(round(start + passed / RATE, 2), round(end + passed / RATE, 2), text)
                for start, end, text in heard
            ]
            held, passed = held[used:], passed + used
    return cues
