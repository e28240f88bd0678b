"""What a voice is, and which speaker has which."""

from collections.abc import Sequence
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
