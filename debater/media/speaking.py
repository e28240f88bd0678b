"""Voicing and filming a saved round, part by part, keeping what is already made."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.extras import require
from debater.journal import Playbook, read_round, write_whole
from debater.media.pronouncing import pronounce
from debater.media.recording import (
    WHOLE,
    Recording,
    Timing,
    media_folder,
    read_timing,
    recording_of,
    whole_source,
)
from debater.media.script import JUDGE, Track, fingerprint, parts_of
from debater.models import Gate
from debater.render.labels import clock, usage_line

SLOWEST, FASTEST = 80, 450


def speak(
    folder: str | Path,
    slot: str | None = None,
    *,
    voice: str = "piper",
    wpm: int | None = None,
    video: bool = False,
    portraits: Mapping[str, str | Path] | None = None,
    animator: str = "",
    playbook: Playbook | None = None,
    cap: float | None = DEFAULT_CAP,
    notify: Callable[[str], object] | None = None,
) -> list[Recording]:
    """Voice a round into its folder's media/, and return the files. Parts already made are kept.

    `slot` is one part, such as "1AC", "1AC.CX" or "RFD1"; with none, every part and the whole round.
    `wpm` replaces the round's speed; its files, like another `voice`'s, go in a folder inside media/.
    `portraits` are pictures by speaker, for the `animator` command.
    `cap` is the most dollars to spend on a hosted voice in this call, and None lifts it.
    """
    require("media", "Speaking a round")
    from debater.media.audio import join_parts, voice_part
    from debater.media.loading import load_voices
    from debater.media.portraits import Portraits
    from debater.media.video import film_part, join_films
    from debater.media.voices import read_cast

    if wpm is not None and not SLOWEST <= wpm <= FASTEST:
        raise InputError(f"{wpm} words a minute cannot be spoken. Choose from {SLOWEST} to {FASTEST}.")
    tell = notify or (lambda _: None)
    round = read_round(folder)
    parts, seats = _chosen(round, slot), list(round.format.speakers)
    cast = read_cast(playbook or _playbook(round))
    voices = load_voices(voice, cast, tell, gate := Gate(cap))
    faces = Portraits(portraits or {}, animator, [*seats, JUDGE])
    video = video or bool(portraits)
    media = media_folder(folder, voice, wpm)
    timings = []
    for part in parts:
        pace = part.wpm if wpm is None else wpm if part.is_speech else min(wpm, part.wpm)
        voiced = fingerprint(voices.names, pace, seats, _as_said(part, cast.say))
        with _working_on(media, part.name) as scratch:
            timing = read_timing(media, part.name, part.source)
            if not timing or timing.voiced != voiced:
                tell(f"Voicing {part.name} ({clock(part.seconds_at(pace))}).")
                timing = voice_part(part, scratch, voices, seats, cast.say, pace, voiced)
            filmed = fingerprint(faces.fingerprint(timing), round.resolution)
            if video and not _is_filmed(timing, media, filmed):
                tell(f"Filming {part.name}.")
                film_part(timing, scratch, round.resolution, seats, faces)
                timing = _mark_filmed(timing, media, filmed)
        timings.append(timing)
    if slot is None:
        source, voiced = whole_source(parts), fingerprint(*(fingerprint(timing.lines) for timing in timings))
        with _working_on(media, WHOLE) as scratch:
            whole = read_timing(media, WHOLE, source)
            if not whole or whole.voiced != voiced:
                tell("Joining the round.")
                whole = join_parts(timings, scratch, round.resolution, source, voiced)
            filmed = fingerprint(*(timing.filmed for timing in timings))
            if video and not _is_filmed(whole, media, filmed):
                join_films(timings, whole, scratch)
                whole = _mark_filmed(whole, media, filmed)
        timings.append(whole)
    if gate.usage.calls:
        tell(usage_line(gate.usage))
    return [recording_of(media, timing) for timing in timings]


def _chosen(round: Round, slot: str | None) -> list[Track]:
    parts = parts_of(round)
    if not parts:
        raise InputError("Nothing has been said in this round yet. Run it first.")
    if slot is None:
        return parts
    aliases = {alias.casefold(): each.name for each in round.format.slots for alias in each.aliases}
    wanted = (aliases | {"rfd": "RFD1"}).get(slot.strip().casefold(), slot.strip()).casefold()
    if found := [part for part in parts if part.name.casefold() == wanted]:
        return found
    raise InputError(
        f'The round has no "{slot}" to voice. Choose one of {", ".join(part.name for part in parts)}.'
    )


def _playbook(round: Round) -> Playbook:
    """The round's own playbook, if it is on this machine."""
    folder = round.settings.playbook
    return Playbook(folder if folder and Path(folder).is_dir() else None)


def _as_said(part: Track, say: Mapping[str, str]) -> list[list[str]]:
    return [pronounce(line.to_say.split(), say) for line in part.lines]


@contextmanager
def _working_on(media: Path, name: str) -> Iterator[Path]:
    """The sole right to write a part, and a scratch folder beside its files."""
    try:
        media.mkdir(parents=True, exist_ok=True)
        with FileLock(media / f".{name}.lock"):
            # The ffmpeg of a run that was killed may still be writing, so its folder is never used again.
            for left in media.glob(f".{name}~*"):
                shutil.rmtree(left, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=f".{name}~", dir=media) as scratch:
                yield Path(scratch)
    except OSError as error:
        raise InputError(
            f"Cannot write {name} in {media}: {error.strerror or error}. Check the folder and the free "
            "disk space, and run it again. Finished parts are kept."
        ) from None


def _is_filmed(timing: Timing, media: Path, filmed: str) -> bool:
    return timing.filmed == filmed and (media / f"{timing.name}.mp4").is_file()


def _mark_filmed(timing: Timing, media: Path, filmed: str) -> Timing:
    timing = timing.but(filmed=filmed)
    write_whole(media / f"{timing.name}.json", timing.model_dump_json())
    return timing
