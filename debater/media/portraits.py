"""A user's own portraits, animated by an outside program: portrait and audio in, video out."""

import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from debater.core.errors import InputError
from debater.media import ffmpeg
from debater.media.recording import FPS, Timing
from debater.media.script import fingerprint

_PLACES = ("{portrait}", "{audio}", "{video}")


class Portraits:
    """The pictures by speaker, and the command that animates one."""

    def __init__(self, pictures: Mapping[str, str | Path], command: str, speakers: Sequence[str]) -> None:
        names = {speaker.casefold(): speaker for speaker in speakers}
        self.pictures: dict[str, Path] = {}
        for speaker, picture in pictures.items():
            if speaker.strip().casefold() not in names:
                raise InputError(f'There is no speaker "{speaker}". Choose one of {", ".join(speakers)}.')
            if not (path := Path(picture).expanduser().resolve()).is_file():
                raise InputError(f"There is no portrait at {picture}. Check the path.")
            self.pictures[names[speaker.strip().casefold()]] = path
        try:
            self._command = [
                os.path.expanduser(word.strip('"'))  # noqa: PTH111
                for word in shlex.split(command, posix=os.name != "nt")
            ]
        except ValueError:
            raise InputError("The animator command has an unclosed quotation mark. Close it.") from None
        if command and not pictures:
            raise InputError("An animator needs a portrait. Add one, as in --portrait 1A=me.png.")
        if pictures and not all(place in command for place in _PLACES):
            raise InputError(f"A portrait needs an animator command that has {', '.join(_PLACES)}. Give one.")
        if pictures and not shutil.which(self._command[0]):
            raise InputError(f'There is no program "{self._command[0]}" to animate with. Check the command.')

    def shown_in(self, timing: Timing) -> list[str]:
        """The speakers in this part who have a portrait."""
        return sorted({line.speaker for line in timing.lines} & self.pictures.keys())

    def fingerprint(self, timing: Timing) -> str:
        """It changes when a picture used in this part does, or the command."""
        speakers = self.shown_in(timing)
        digests = [(each, hashlib.sha256(self.pictures[each].read_bytes()).hexdigest()) for each in speakers]
        return fingerprint(digests, self._command if speakers else ())

    @contextmanager
    def frames(
        self, speaker: str, timing: Timing, scratch: Path, size: tuple[int, int]
    ) -> Iterator[IO[bytes]]:
        """The animated portrait through a whole part, as raw RGB frames. It hears only its own speaker."""
        folder = (scratch / f"face-{self.shown_in(timing).index(speaker)}").resolve()
        folder.mkdir()
        audio, voice, video = scratch.parent / f"{timing.name}.mp3", folder / "voice.wav", folder / "face.mp4"
        muted = [
            f"volume=0:enable='between(t,{line.words[0][1] - 0.05:.3f},{line.words[-1][2] + 0.05:.3f})'"
            for line in timing.lines
            if line.speaker != speaker
        ]
        filters = ",".join(["asetnsamples=256:p=0", *muted])
        ffmpeg.run("prepare the animator's audio", "-i", audio, f"-af {filters} -ar 16000", voice)
        self._animate(dict(zip(_PLACES, (self.pictures[speaker], voice, video), strict=True)))
        box = "{}:{}".format(*size)
        fitted = f"-vf fps={FPS},scale={box}:force_original_aspect_ratio=increase,crop={box}"
        raw = (ffmpeg.UNTRUSTED, "-i", video, fitted, "-f rawvideo -pix_fmt rgb24 pipe:1")
        with ffmpeg.piped("read the animator's video", *raw) as pipe:
            yield pipe

    def _animate(self, paths: dict[str, Path]) -> None:
        command = self._command
        for place, path in paths.items():
            command = [word.replace(place, str(path)) for word in command]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError as error:
            raise InputError(
                f"Cannot run {command[0]}: {error.strerror}. Check the animator command."
            ) from None
        if done.returncode or not paths["{video}"].is_file():
            said = " ".join(done.stderr.decode(errors="replace").split())[-300:] or "it said nothing"
            problem = f"ended with status {done.returncode}" if done.returncode else "wrote no video"
            raise InputError(f"The animator {problem} ({said}). Run it by hand to see why.")
