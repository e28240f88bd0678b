"""Voices, avatars and transcription. The heavy libraries load only when they are used."""

from debater.media.cues import Cue
from debater.media.extras import can_speak, can_transcribe
from debater.media.notebook import STATIC, NotebookPlayer, player
from debater.media.recording import Recording, recordings
from debater.media.speaking import speak
from debater.media.transcription import transcribe

Player = NotebookPlayer
"""The name under which it was released."""

__all__ = [
    "STATIC",
    "Cue",
    "Player",
    "Recording",
    "can_speak",
    "can_transcribe",
    "player",
    "recordings",
    "speak",
    "transcribe",
]
