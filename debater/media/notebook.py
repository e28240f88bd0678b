"""A notebook's player, which lights words as they are spoken. The web page loads the same script."""

import base64
import json
import uuid
from dataclasses import dataclass
from pathlib import Path

from debater.media.recording import Recording
from debater.media.speaking import speak

STATIC = Path(__file__).with_name("static")
"""The folder with player.js and player.css."""


@dataclass(frozen=True)
class NotebookPlayer:
    """A recording that a notebook shows with its words and flow."""

    recording: Recording

    def _repr_html_(self) -> str:
        script, style = ((STATIC / f"player.{end}").read_text(encoding="utf-8") for end in ("js", "css"))
        audio = "data:audio/mpeg;base64," + base64.b64encode(self.recording.audio.read_bytes()).decode()
        timing = json.dumps(json.loads(self.recording.timing.read_bytes())).replace("<", "\\u003c")
        id = f"player-{uuid.uuid4().hex}"
        # Where a notebook's scripts may not run, the audio still plays.
        return (
            f'<style>{style}</style><div id="{id}"><audio controls src="{audio}"></audio></div>'
            f"<script>{script}\n"
            f"(box => DebaterPlayer.mount(box, {{audio: box.firstChild.src, timing: {timing}}}))"
            f'(document.getElementById("{id}"));</script>'
        )


def player(folder: str | Path, slot: str, *, voice: str = "piper", wpm: int | None = None) -> NotebookPlayer:
    """A player for one part of a saved round, which is voiced first if it has not been."""
    return NotebookPlayer(speak(folder, slot, voice=voice, wpm=wpm)[0])
