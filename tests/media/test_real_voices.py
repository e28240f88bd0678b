"""Piper and Whisper themselves."""

import json
import re

import pytest

from debater import InputError, media
from debater.bench.media import seconds_of, word_errors
from debater.library.practice import packet_files
from debater.media import ffmpeg
from tests.media.said import one_speech
from tests.media.speech_server import hum, wav

pytestmark = pytest.mark.skipif(
    not (media.can_speak() and media.can_transcribe()), reason="needs both extras"
)


@pytest.mark.slow
def test_whisper_hears_piper_say_the_words_when_we_say_it_does(tmp_path):
    cards = [card for _, file in packet_files() for card in file][5:7]
    text = " ".join(card.read for card in cards)
    (part,) = media.speak(one_speech(tmp_path / "round", text), "1AC", wpm=160)
    assert (
        seconds_of(part.audio) == pytest.approx(len(text.split()) * 60 / 160, rel=0.01) and part.seconds > 35
    )
    # A browser's recording is WebM with no length in its header.
    with ffmpeg.piped("record", "-i", part.audio, "-c:a libopus -f webm pipe:1") as pipe:
        (recording := tmp_path / "my speech.WEBM").write_bytes(pipe.read())
    cues = media.transcribe(recording)
    errors, words = word_errors(text, " ".join(cue.text for cue in cues))
    assert errors / words < 0.15
    timing = json.loads(part.timing.read_bytes())
    timed = timing["lines"][0]["words"]
    gaps = [
        min((abs(at - cue.start) for word, at, _ in timed if word == cue.text.split()[0]), default=9)
        for cue in cues
    ]
    assert len(cues) > 5 and sorted(gaps)[len(gaps) // 2] < 0.4
    lips = [timing["mouths"][int(at * 20) : int(end * 20) + 1] for word, at, end in timed if word[0] in "bm"]
    assert lips and all("m" in shapes for shapes in lips)


def test_silence_has_no_words(tmp_path):
    (file := tmp_path / "quiet.wav").write_bytes(wav(bytes(48_000 * 40)))
    assert media.transcribe(file) == []


@pytest.mark.parametrize("content", [b"", b"1AC: Hello", b"ffconcat version 1.0\nfile other.wav\n"])
def test_a_file_that_is_no_recording_is_refused_and_opens_no_other(tmp_path, content):
    (tmp_path / "other.wav").write_bytes(wav(hum(1)))
    (file := tmp_path / "round.mp3").write_bytes(content)
    with pytest.raises(InputError, match=r"Cannot read round\.mp3 as a recording"):
        media.transcribe(file)


def test_a_recording_over_the_limit_is_refused(tmp_path):
    (file := tmp_path / "day.wav").write_bytes(wav(bytes(200 * 3600 * 5), rate=100))
    with pytest.raises(InputError, match="limit of 4 hours"):
        media.transcribe(file)


@pytest.mark.slow
def test_the_benchmark_reports_each_figure(cli, monkeypatch):
    monkeypatch.setattr("debater.bench.media._SPEAKERS", 1)
    done = cli("bench", "media", "--seconds", 5, "--no-video")
    assert done.code == 0 and done.out.count("| Audio |") == 2 and "| Piper alone |" in done.out
    assert float(re.search(r"more than ([\d.]+)%", done.out)[1]) < 5
    assert float(re.search(r"\| All \| 160 \| \d+ \| ([\d.]+)%", done.out)[1]) < 30
