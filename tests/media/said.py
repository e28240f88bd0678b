"""Small rounds to speak, and ways to look inside the files."""

import subprocess

import numpy as np

from debater.core.speeches import CrossExamination, Exchange
from debater.media import ffmpeg
from tests.render.sample import ballot, saved
from tests.rounds import card, empty_round, then

READ = "Ferries cost $5 million & take <b>two</b> hours --> each way."


def small_round(tag="Build the bridge."):
    """Two speeches, a cross-examination and a ballot, in 15 seconds."""
    moves = [
        {"position": "Bridge", "text": tag, "cards": [card(1, read=READ)]},
        {"position": "Safety", "text": "Boats may sink."},
    ]
    round = then(empty_round(), *moves, opens={"Bridge": "advantage", "Safety": "advantage"})
    round = then(round, {"target": "1AC.1", "text": "The 1AC is wrong."})
    said = Exchange(question="Who pays for it?", answer="The town pays for it.")
    cx = CrossExamination(of="1AC", asker="2N", answerer="1A", exchanges=[said])
    return round.but(cross_examinations=[cx], panel={0: ballot("aff", rfd="It is close.")})


def one_speech(folder, text, **fields):
    move = {"position": "Bridge", "text": text}
    return saved(then(empty_round(), move, opens={"Bridge": "advantage"}, **fields), folder)


def described(file):
    """A file's tags, chapters and streams."""
    from imageio_ffmpeg import get_ffmpeg_exe

    return subprocess.run([get_ffmpeg_exe(), "-hide_banner", "-i", file], capture_output=True).stderr.decode()


def pictures(file, crop):
    """Each frame's part that is `crop`, as width:height:left:top."""
    width, height = map(int, crop.split(":")[:2])
    with ffmpeg.piped("look", "-i", file, f"-vf crop={crop} -f rawvideo -pix_fmt rgb24 pipe:1") as pipe:
        return np.frombuffer(pipe.read(), np.uint8).reshape(-1, height, width, 3).astype(np.int16)


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("[!.]*.*")}
