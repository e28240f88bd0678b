"""How fast, how long, how clear and in how much memory a round is spoken and filmed."""

import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

from debater import media
from debater.bench.measuring import apart, peak_bytes
from debater.core.cards import Card
from debater.core.events import SpeechGiven
from debater.core.frozen import Frozen
from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.settings import Settings
from debater.core.speeches import Speech, seconds_for
from debater.core.text import count_words, plain_words
from debater.extras import require
from debater.journal import Journal, Playbook, read_round
from debater.library.practice import packet_files, practice_packet
from debater.media import ffmpeg
from debater.media.voices import read_cast

CLEAR_WPM = 160
LONGER = 4

_SPEAKERS = 4


class MediaCost(Frozen):
    """Seconds for each second of the round, and the largest process's peak memory, which Windows hides."""

    wall: float
    cpu: float
    megabytes: int | None


class Length(Frozen):
    """A round of four speeches, one in each debater's voice."""

    seconds: float
    audio: MediaCost
    video: MediaCost | None
    worst_time_error: float
    """The largest share by which a speech's decoded audio differs from its computed time."""


class Clarity(Frozen):
    voice: str
    wpm: int
    words: int
    errors: int


class MediaFigures(Frozen):
    version: int = 1
    piper_alone: MediaCost
    """Piper's own WAV writer on the shorter round's words, for each second of our audio."""
    rounds: tuple[Length, ...]
    clarity: tuple[Clarity, ...]


def measure_media(seconds: int, video: bool, notify: Callable[[str], object]) -> MediaFigures:
    """Figures for practice cards read in speeches of about `seconds`, and in speeches four times as long."""
    require("media", "This benchmark")
    require("transcribe", "This benchmark")
    voices = list(read_cast(Playbook()).piper)[:_SPEAKERS]
    apart(_download, voices)
    with tempfile.TemporaryDirectory() as scratch:
        rounds = []
        for times in (1, LONGER):
            notify(f"Making four speeches of about {seconds * times} seconds.")
            speeches = _saved(folder := Path(scratch, str(times)), seconds * times)
            total = sum(speech.seconds for speech in speeches)
            if times == 1:
                alone = apart(_cost, total, _piper_alone, voices, speeches, folder)
            audio = apart(_cost, total, _speak, folder, False)
            filmed = apart(_cost, total, _speak, folder, True) if video else None
            made = zip(speeches, media.recordings(folder), strict=False)
            worst = max(abs(seconds_of(part.audio) / speech.seconds - 1) for speech, part in made)
            rounds.append(Length(seconds=round(total), audio=audio, video=filmed, worst_time_error=worst))
        notify("Transcribing.")
        clarity = [
            *_clarity(Path(scratch, "1"), voices, CLEAR_WPM),
            *_clarity(Path(scratch, "1"), voices, None),
        ]
    return MediaFigures(piper_alone=alone, rounds=tuple(rounds), clarity=tuple(clarity))


def seconds_of(file: Path) -> float:
    """How long a file's sound lasts when it is decoded."""
    with ffmpeg.piped("measure it", "-i", file, "-vn -ac 1 -ar 1000 -f u8 pipe:1") as pipe:
        return len(pipe.read()) / 1000


def word_errors(said: str, heard: str) -> tuple[int, int]:
    """The words changed, added or lost, and the words said. Only case and punctuation are forgiven."""
    right, got = (
        plain_words(re.sub(r"['’]|(?<=\d),", "", text).replace("%", " percent")) for text in (said, heard)
    )
    row = list(range(len(got) + 1))
    for count, word in enumerate(right, 1):
        above, row = row, [count]
        for at, other in enumerate(got):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1], len(right)


def _clarity(folder: Path, voices: Sequence[str], wpm: int | None) -> Iterator[Clarity]:
    for voice, speech in zip(voices, read_round(folder).speeches, strict=True):
        (part,) = media.speak(folder, speech.slot, wpm=wpm)
        errors, words = word_errors(speech.text, " ".join(cue.text for cue in media.transcribe(part.audio)))
        yield Clarity(voice=voice, wpm=wpm or speech.wpm, words=words, errors=errors)


def _saved(folder: Path, seconds: int) -> list[Speech]:
    cards: list[Card] = [card for _, file in packet_files() for card in file]
    Random(1).shuffle(cards)
    settings = Settings(resolution=practice_packet().resolution, format=Playbook().format("hs-policy"))
    speeches = []
    for slot in settings.format.slots[:_SPEAKERS]:
        moves: list[Move] = []
        name = f"Cards of the {slot.name}"
        while seconds_for(sum(count_words(move.spoken) for move in moves), settings.wpm) < seconds * 0.9:
            card, id = cards.pop(), f"{slot.name}.{len(moves) + 1}"
            moves.append(Move(id=id, act="argue", position=name, text=card.tag, cards=(card,)))
        speeches.append(
            Speech(
                slot=slot.name,
                side=slot.side,
                speaker=slot.speaker,
                seconds_allowed=slot.seconds,
                positions=(Position(name=name, kind="advantage", side=slot.side),),
                moves=tuple(moves),
            )
        )
    Journal.create(folder, settings, tuple(SpeechGiven(speech=speech) for speech in speeches))
    return speeches


def _cost(seconds: float, job: Callable[..., object], *arguments: object) -> MediaCost:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    job(*arguments)
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    peak = peak_bytes(children=True)
    return MediaCost(wall=wall / seconds, cpu=cpu / seconds, megabytes=peak and round(peak / 1e6))


def _speak(folder: Path, video: bool) -> None:
    media.speak(folder, video=video)


def _download(voices: Sequence[str]) -> None:
    from debater.media.piper_voices import PiperVoices

    for name in voices:
        PiperVoices({name: CLEAR_WPM}, lambda _: None).say(["ready"], 0, CLEAR_WPM)


def _piper_alone(voices: Sequence[str], speeches: Sequence[Speech], folder: Path) -> None:
    import wave

    from piper import PiperVoice

    from debater.media.piper_voices import voice_files

    for name, speech in zip(voices, speeches, strict=True):
        with wave.open(str(folder / "alone.wav"), "wb") as file:
            PiperVoice.load(*voice_files(name, lambda _: None)).synthesize_wav(speech.text, file)
