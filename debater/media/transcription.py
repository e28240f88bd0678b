"""A recording's words, by Whisper on a CPU."""

from collections.abc import Callable
from pathlib import Path

from debater.core.errors import InputError
from debater.extras import require
from debater.media import ffmpeg
from debater.media.cues import Cue
from debater.render.labels import clock

MAX_HOURS = 4
JARGON = (
    "A policy debate: the aff, the neg, the 1AC, 1NC, 2AC, 2NC, 1NR, 1AR, 2NR and 2AR, topicality, "
    "counterplan, disad, kritik, perm, solvency, uniqueness, non-unique, link turn."
)
_REPORT_EVERY = 300


def transcribe(
    path: str | Path, glossary: str = "", notify: Callable[[str], object] | None = None
) -> list[Cue]:
    """The English speech in an audio or video file. `glossary` holds words to expect, such as names."""
    require("transcribe", "Transcribing a recording")
    import numpy as np

    from debater.media.whisper import RATE, WINDOW, load_whisper

    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no recording at {path}. Check the path.")
    decode = (ffmpeg.UNTRUSTED, "-i", path, f"-vn -ac 1 -ar {RATE} -f f32le pipe:1")
    job = f"read {path.name} as a recording"
    with ffmpeg.piped(job, f"-ss {MAX_HOURS * 3600} -t 1", *decode) as pipe:
        if pipe.read():
            raise InputError(f"{path.name} is over the limit of {MAX_HOURS} hours. Cut it to one round.")
    cues: list[Cue] = []
    held, passed = np.zeros(0, np.float32), 0.0
    with ffmpeg.piped(job, *decode) as pipe:
        while len(held := np.append(held, np.frombuffer(pipe.read(4 * (WINDOW - len(held))), np.float32))):
            heard: list[Cue] = []
            used = len(held)
            # Whisper invents words for silence.
            if len(held) > RATE // 4 and np.abs(held).max() > 0.002:
                heard, used = load_whisper(notify).hear(held, f"{JARGON} {glossary}")
            cues += [
                Cue(round(passed + start, 2), round(passed + end, 2), text) for start, end, text in heard
            ]
            held, passed = held[used:], passed + used / RATE
            if notify and passed % _REPORT_EVERY < used / RATE and passed >= _REPORT_EVERY:
                notify(f"Transcribed {clock(passed)} of {path.name}.")
    return cues
