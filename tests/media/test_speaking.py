import html
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from debater import InputError, ProviderError, media
from debater.bench.media import seconds_of
from debater.media.script import parts_of
from tests.media.said import described, one_speech, small_round, stamps
from tests.render.sample import saved

NAMES = ["1AC", "1AC.CX", "1NC", "RFD1", "round"]
COMMAND = [sys.executable, "-c", "from debater.cli.app import main; main()", "speak"]


def test_each_part_and_the_round_get_timed_audio_chapters_and_verbatim_captions(server, folder, cli):
    done = cli("speak", folder, "--voice", server.voice, "--json")
    made = json.loads(done.out)
    assert [each["name"] for each in made] == NAMES
    parts = parts_of(small_round())
    for each, part in zip(made, parts, strict=False):
        assert seconds_of(Path(each["audio"])) == pytest.approx(part.seconds_at(part.wpm), abs=0.06)
    whole = described(made[-1]["audio"])
    assert len(re.findall("Chapter #", whole)) == 4 and "Cross-examination of the 1AC" in whole
    assert "Synthetic" in whole and "Fiction" in whole and "Safety" in described(made[0]["audio"])
    captions = Path(made[-1]["captions"]).read_text(encoding="utf-8")
    cues = re.findall(r"^([\d:.]+) --> ([\d:.]+)\n<v ([^>]+)>([^<>\n]+)$", captions, re.M)
    assert html.unescape(" ".join(cue[3] for cue in cues)) == " ".join(
        line.text for part in parts for line in part.lines
    )
    assert (times := [time for cue in cues for time in cue[:2]]) == sorted(times)
    assert {cue[2] for cue in cues} == {"1A", "2N", "1N", "Judge"}
    assert len({request.voice for request in server.requests}) == 4


def test_only_what_is_missing_or_changed_is_made_again(server, folder, tmp_path):
    server.faults = [None] * 6 + [401]
    with pytest.raises(ProviderError):
        media.speak(folder, voice=server.voice)
    server.requests.clear()
    files = media.speak(folder, voice=server.voice)[0].audio.parent
    assert server.requests[0].text == "The 1 A-C is wrong."
    before = stamps(files)
    media.speak(folder, voice=server.voice)
    assert stamps(files) == before
    redone = saved(small_round("Build two bridges."), tmp_path / "redone")
    shutil.copytree(folder / "media", redone / "media")
    after = stamps(media.speak(redone, voice=server.voice)[0].audio.parent)
    assert {name for name in before if after[name] != before[name] and "mp3" in name} == {
        "1AC.mp3",
        "round.mp3",
    }


def test_a_slower_pace_is_kept_beside_the_rounds_own(server, tmp_path):
    folder = one_speech(tmp_path / "round", "Eight words are said in this short speech.", wpm=400)
    (fast,), (slow,) = (media.speak(folder, "1ac", voice=server.voice, wpm=wpm) for wpm in (None, 80))
    assert [seconds_of(fast.audio), seconds_of(slow.audio)] == pytest.approx([1.2, 6], abs=0.06)


def test_two_runs_at_once_voice_a_part_once(server, folder):
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda _: media.speak(folder, "1NC", voice=server.voice), range(2))
    assert one == other and len(server.requests) == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--only 3AC", "Choose one of 1AC, 1AC.CX, 1NC, RFD1"),
        ("--wpm 0", "Choose from 80 to 450"),
        ("--voice siri", "Use piper"),
        ("--voice google", "needs a key"),
        ("--portrait me.png", "SPEAKER=FILE"),
        ("--portrait 3A=me.png", "Choose one of 1A"),
        ("--portrait 1A=missing.png", "no portrait at"),
        ("--animator echo", "needs a portrait"),
    ],
)
def test_a_wrong_option_names_its_fix_and_writes_nothing(server, folder, cli, arguments, said):
    done = cli("speak", folder, *arguments.split())
    assert done.code == 1 and said in done.err and not (folder / "media").exists()


def test_without_the_extras_the_commands_say_how_to_install_them(folder, cli, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert not media.can_speak() and not media.can_transcribe()
    for command in (("speak", folder), ("bench", "media")):
        done = cli(*command)
        assert done.code == 1 and 'pip install -e ".[media]"' in done.err
    with pytest.raises(InputError, match=r'pip install -e "\.\[transcribe\]"'):
        media.transcribe(tmp_path / "round.mp3")


def assert_whole(files):
    """Whatever has a finished file's name is complete."""
    for timing in files.glob("[!.]*.json"):
        seconds = json.loads(timing.read_bytes())["seconds"]
        assert timing.with_suffix(".vtt").read_text(encoding="utf-8").startswith("WEBVTT")
        for file in (timing.with_suffix(".mp3"), *files.glob(f"{timing.stem}.mp4")):
            assert seconds_of(file) == pytest.approx(seconds, abs=0.15)


@pytest.mark.slow
def test_a_render_killed_at_random_points_loses_nothing_finished(server, folder):
    rng, files, finished = Random(1), folder / "media" / "compat-hum", {}
    for name in NAMES:
        run = subprocess.Popen([*COMMAND, folder, "--video", "--voice", server.voice])
        # Each run is killed soon after it reaches another step, however fast the machine is.
        step = rng.choice(("tags", "made.mp3", "made.mp4"))
        while run.poll() is None and not any(files.glob(f".{name}~*/{step}")):
            time.sleep(0.002)
        time.sleep(rng.uniform(0, 0.1))
        run.kill()
        assert run.wait() or name == NAMES[-1]
        assert_whole(files)
        assert finished.items() <= stamps(files).items()
        finished = {
            file: stamp
            for file, stamp in stamps(files).items()
            if file.endswith(".mp3") and (files / file).with_suffix(".json").exists()
        }
    assert finished and all(each.video for each in media.speak(folder, voice=server.voice, video=True))
    assert_whole(files)
    assert not [path for path in files.iterdir() if path.is_dir()]


@pytest.mark.slow
@pytest.mark.parametrize(("room", "options"), [(1000, []), (60_000, ["--video"])])
def test_running_out_of_room_is_an_error_that_harms_nothing(server, folder, room, options):
    resource = pytest.importorskip("resource")

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    files = media.speak(folder, "1AC", voice=server.voice)[0].audio.parent
    before = stamps(files)
    command = [*COMMAND, folder, "--voice", server.voice, *options]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 1 and "disk space" in done.stderr and "Traceback" not in done.stderr
    assert stamps(files) == before and not [path for path in files.iterdir() if path.is_dir()]
    assert [each.name for each in media.speak(folder, voice=server.voice)] == NAMES
