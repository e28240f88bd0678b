import shlex
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

from debater import InputError, media
from debater.bench.media import seconds_of
from tests.media.said import described, one_speech, pictures
from tests.media.speech_server import hum, wav

Image = pytest.importorskip("PIL.Image")

STAND_IN = """
import shutil, subprocess, sys
from imageio_ffmpeg import get_ffmpeg_exe
portrait, audio, video, limit = sys.argv[1:]
shutil.copy(audio, portrait + ".wav")
inputs = ["-loop", "1", "-i", portrait, "-i", audio]
subprocess.run([get_ffmpeg_exe(), *inputs, "-shortest", "-t", limit, "-r", "24", video], check=True)
"""


def test_lips_eyes_and_head_move_and_each_speaker_has_a_look():
    from debater.media.avatars import MOUTHS, Avatar
    from debater.media.figures import LOOKS
    from debater.media.piper_voices import _SHAPES

    avatar = Avatar(0, (179, 38, 30))
    assert len({avatar.frame(0, shape).tobytes() for shape in MOUTHS}) == len(MOUTHS) == len(_SHAPES)
    assert avatar.frame(0, "_") != avatar.frame(0.1, "_")
    lids = "".join(str(int(avatar._expression(frame / 20)[0] * 2)) for frame in range(20 * 60))
    assert lids.count("1001") == 15
    assert len(set(LOOKS)) == 5


def test_a_card_too_long_for_one_slide_keeps_its_tag_and_every_word():
    from debater.media.recording import TimedLine
    from debater.media.slides import SIZE, slides

    def line(kind, words):
        timed = [(word, count, count + 1) for count, word in enumerate(words)]
        return TimedLine(speaker="1A", side="aff", kind=kind, move="1AC.1", position="Bridge", words=timed)

    body = [f"word{count}" for count in range(300)]
    made = list(slides([line("tag", ["Tag"]), line("card", [*body, "x" * 5000])], [(0, 0, 0)] * 2))
    assert len(made) > 3 and all(slide.words[0].text == "Tag" for slide in made)
    words = [word for slide in made for word in slide.words[1:]]
    assert [word.text for word in words[:-1]] == body
    assert all(
        word.left + word.font.getlength(word.text) < SIZE[0] and word.top < SIZE[1] - 40 for word in words
    )


@pytest.mark.slow
def test_the_round_is_filmed_in_each_sides_colour_with_chapters(server, folder):
    *parts, whole = media.speak(folder, voice=server.voice, video=True)
    strongest = [pictures(part.video, "2:2:400:590")[0, 0, 0].argmax() for part in parts]
    assert strongest == [0, 2, 2, 1]
    cx = pictures(parts[1].video, "2:2:400:590")
    assert len(cx) == pytest.approx(parts[1].seconds * 20, abs=1) and cx[-1, 0, 0].argmax() == 0
    card = pictures(parts[0].video, "640:300:560:180")
    lit = ((card[..., 0] > 240) & (card[..., 2] < 180)).sum(axis=(1, 2))
    assert lit[0] == 0 < lit[50] < lit[70]
    clock = pictures(parts[0].video, "160:60:1100:24")
    assert np.abs(clock[1] - clock[19]).max() < 60 < np.abs(clock[19] - clock[20]).max()
    assert described(whole.video).count("Chapter #") == 4 and "Synthetic" in described(whole.video)
    assert seconds_of(whole.video) == pytest.approx(whole.seconds, abs=0.15)
    joined, start = pictures(whole.video, "2:2:400:590"), sum(part.seconds + 1 for part in parts[:3])
    assert [joined[round(start * 20) + step, 0, 0].argmax() for step in (-3, 3)] == [2, 1]


@pytest.fixture
def portrait(tmp_path):
    (tmp_path / "stand in.py").write_text(STAND_IN, encoding="utf-8")
    Image.new("RGB", (64, 64), (250, 0, 250)).save(path := tmp_path / "me; $(and you).png")
    return path


def animator(portrait, limit):
    program = shlex.join([sys.executable, str(portrait.with_name("stand in.py"))]).replace("'", '"')
    return f"{program} {{portrait}} {{audio}} {{video}} {limit}"


@pytest.mark.slow
def test_an_outside_program_animates_a_portrait_and_hears_only_its_speaker(server, folder, portrait, cli):
    options = ("--only", "1AC.CX", "--voice", server.voice, "--portrait", f"1a={portrait}")
    done = cli("speak", folder, *options, "--animator", animator(portrait, 99))
    faces = pictures(Path(done.out.splitlines()[-1]), "2:2:400:590")[:, 0, 0]
    assert faces[0][0] < 100 and faces[-1] == pytest.approx([250, 0, 250], abs=8)
    with wave.open(f"{portrait}.wav") as file:
        heard = np.abs(np.frombuffer(file.readframes(10**6), "<i2"))
    assert heard[:16_000].max() == 0 and heard[-16_000:].max() > 5000
    assert "Filming" not in cli("speak", folder, *options, "--animator", animator(portrait, 99)).err


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "said"), [(0.3, "Raise its limit"), ("never", "ended with status 1")])
def test_a_failed_animator_is_reported_and_the_audio_is_kept(server, tmp_path, portrait, limit, said):
    folder = one_speech(tmp_path / "round", "This takes more than two seconds to say at any speed we use.")
    with pytest.raises(InputError, match=said):
        media.speak(
            folder, voice=server.voice, portraits={"1A": portrait}, animator=animator(portrait, limit)
        )
    assert [path.name for path in folder.rglob("*.mp?")] == ["1AC.mp3"]


ECHOMIMIC = """
import json, pathlib, subprocess, sys
from imageio_ffmpeg import get_ffmpeg_exe
assert sys.argv[1] == "--config"
settings, cases = pathlib.Path(sys.argv[2]).read_text().split("test_cases:")
assert "weight_dtype" in settings
(folder := pathlib.Path("output/20240709/1200--seed_420-512x512")).mkdir(parents=True)
for picture, sounds in json.loads(cases).items():
    for sound in sounds:
        seconds = min(pathlib.Path(sound).stat().st_size // 32000, 50)
        name = f"{pathlib.Path(picture).stem}_{pathlib.Path(sound).stem}_512x512_2_1200_withaudio.mp4"
        inputs = ["-loop", "1", "-i", picture, "-i", sound, "-r", "24", "-t", str(seconds)]
        subprocess.run([get_ffmpeg_exe(), *inputs, folder / name], check=True)
"""


@pytest.mark.slow
def test_the_manuals_echomimic_recipe_outlasts_the_stand_ins_limit(server, tmp_path, portrait, monkeypatch):
    from imageio_ffmpeg import get_ffmpeg_exe

    manual = (Path(__file__).parents[2] / "docs" / "media.md").read_text(encoding="utf-8")
    (tmp_path / "animate.py").write_text(
        manual.split("### EchoMimic")[1].split("```")[1].removeprefix("python"), encoding="utf-8"
    )
    (tmp_path / "infer_audio2vid.py").write_text(ECHOMIMIC, encoding="utf-8")
    (settings := tmp_path / "configs" / "prompts").mkdir(parents=True)
    (settings / "animation.yaml").write_text(
        'weight_dtype: fp16\ntest_cases:\n  "a.png":\n    - "a.wav"', encoding="utf-8"
    )
    (tmp_path / "ffmpeg").symlink_to(get_ffmpeg_exe())
    monkeypatch.setenv("FFMPEG_PATH", str(tmp_path))
    (audio := tmp_path / "voice.wav").write_bytes(wav(hum(60, 16_000), 16_000))
    subprocess.run(
        [sys.executable, tmp_path / "animate.py", portrait, audio, tmp_path / "face.mp4"], check=True
    )
    assert len(pictures(tmp_path / "face.mp4", "2:2:0:0")) / 24 == pytest.approx(60, abs=1)
