"""What a voice is, and which one a name means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.journal import Playbook
from debater.journal.files import validated

VOICES_FILE = "workflows/voices.toml"
QUIET = 0.012
"""No sample of a silence is louder."""

Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Sound:
    """Some words, spoken. Times are in seconds from its start."""

    samples: Samples
    words: Sequence[tuple[float, float]]
    mouths: Sequence[tuple[float, str]]
    """When the mouth takes each shape, as a letter that avatars.MOUTHS knows."""


class Voices(Protocol):
    """A voice for each speaker. Speaker -1 is the judge."""

    rate: int
    longest: int
    """The most characters to say at once."""
    names: Sequence[str]
    """The model and its voices: other names mean other audio."""

    def say(self, words: Sequence[str], speaker: int, wpm: int) -> Sound: ...


class _Hosted(Frozen):
    model: str = ""
    voices: tuple[str, ...]


class Cast(Frozen):
    """The contents of the playbook's voices file."""

    piper: dict[str, int]
    google: _Hosted
    openai: _Hosted
    say: dict[str, str]


def read_cast(playbook: Playbook) -> Cast:
    cast = validated(Cast, playbook.toml(VOICES_FILE), str(playbook.path(VOICES_FILE)))
    if not (cast.piper and cast.google.voices and cast.openai.voices) or min(cast.piper.values()) < 1:
        raise InputError(f"{playbook.path(VOICES_FILE)} has a table with no voice, or a speed of 0. Add one.")
    return cast


def voice_for(names: Sequence[str], speaker: int) -> str:
    """The last voice is the judge's alone, unless it is the only one."""
    return names[-1] if speaker < 0 else names[speaker % max(1, len(names) - 1)]


def load_voices(name: str, cast: Cast, notify: Callable[[str], object]) -> Voices:
    """The voices for piper, google[:MODEL], openai:MODEL or compat:MODEL@URL. Nothing is contacted yet."""
    provider = name.partition(":")[0].strip().lower()
    if name.strip().lower() == "piper":
        from debater.media.piper_voices import PiperVoices

        return PiperVoices(cast.piper, notify)
    if provider not in {"google", "openai", "compat"}:
        raise InputError(
            f'"{name}" is no voice. Use piper, google, google:MODEL, openai:MODEL or compat:MODEL@URL.'
        )
    from debater.media.hosted_voices import HostedVoices
    from debater.models import parse_model

    if provider == "openai":
        notify(
            "OpenAI shuts down its speech models on 6 January 2027. Use piper, google or compat after that."
        )
    model = parse_model(f"google:{cast.google.model}" if name.strip().lower() == "google" else name)
    return HostedVoices(model, (cast.google if provider == "google" else cast.openai).voices, notify)
