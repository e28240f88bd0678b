"""A part as an MP4: the speaker, the words being read, and the clock."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from PIL import Image, ImageDraw

from debater.core.errors import InputError
from debater.core.sides import Side
from debater.journal import write_whole
from debater.media import avatars, ffmpeg
from debater.media.audio import GAP, tags
from debater.media.pen import mix
from debater.media.portraits import Portraits
from debater.media.recording import FPS, Timing
from debater.media.slides import FAINT, INK, PAPER, fitted, font, slides
from debater.render.labels import FICTION, clock

SIZE = (1280, 720)
COLOURS = {Side.AFF: (179, 38, 30), Side.NEG: (26, 85, 184), None: (26, 112, 64)}

_PAGE = (246, 244, 239)
_SPEAKER_AT, _SLIDE_AT = (32, 104), (536, 104)
_X264 = "-c:v libx264 -preset superfast -crf 24 -g 100 -pix_fmt yuv420p"
_AAC = "-map 1:v -map 2:a -c:a aac -aac_coder fast -b:a 64k -movflags +faststart"


def film_part(
    timing: Timing, scratch: Path, resolution: str, seats: Sequence[str], portraits: Portraits
) -> None:
    """Write a part's MP4, a frame at a time, into the folder that holds `scratch`."""
    audio, made = scratch.parent / f"{timing.name}.mp3", scratch / "made.mp4"
    raw = f"-f rawvideo -pix_fmt rgb24 -s {SIZE[0]}x{SIZE[1]} -r {FPS} -i pipe:0"
    arguments = (*tags(timing, scratch), raw, "-i", audio, _X264, _AAC, made)
    with ExitStack() as stack:
        faces = {
            each: stack.enter_context(portraits.frames(each, timing, scratch, avatars.SIZE))
            for each in portraits.shown_in(timing)
        }
        with ffmpeg.piped(f"write the {timing.name} video", *arguments, writing=True) as pipe:
            for frame in frames(timing, resolution, seats, faces):
                pipe.write(frame.tobytes())
    made.replace(audio.with_suffix(".mp4"))


def join_films(timings: Sequence[Timing], whole: Timing, scratch: Path) -> None:
    """Write the whole round's MP4 from its parts' pictures, which are not encoded again."""
    audio, made = scratch.parent / f"{whole.name}.mp3", scratch / "made.mp4"
    rows = [f"file ../{timing.name}.mp4\nduration {timing.seconds + GAP:.3f}\n" for timing in timings]
    films = ("-f concat -safe 0 -i", write_whole(scratch / "parts", "".join(rows)))
    ffmpeg.run("join the videos", *tags(whole, scratch), *films, "-i", audio, "-c:v copy", _AAC, made)
    made.replace(audio.with_suffix(".mp4"))


def frames(
    timing: Timing, resolution: str, seats: Sequence[str], faces: Mapping[str, IO[bytes]]
) -> Iterator[Image.Image]:
    """Each frame in turn. It is one picture, of which only what changes is drawn again."""
    canvas = _backdrop(timing, resolution)
    draw = ImageDraw.Draw(canvas)
    sides = {line.speaker: line.side for line in timing.lines}
    drawn = {
        speaker: avatars.Avatar(seats.index(speaker) if speaker in seats else -1, COLOURS[side])
        for speaker, side in sides.items()
        if speaker not in faces
    }
    plates = {speaker: _plate(speaker, side) for speaker, side in sides.items()}
    starts = [line.words[0][1] for line in timing.lines]
    coming = slides(timing.lines, [COLOURS[line.side] for line in timing.lines])
    following = next(coming, None)
    animated: dict[str, Image.Image] = {}
    for count in range(math.ceil(timing.seconds * FPS)):
        now = count / FPS
        line = timing.lines[max(0, bisect_right(starts, now) - 1)]
        while following and (not count or following.start <= now):
            slide, following = following, next(coming, None)
            page, unlit = slide.unlit(COLOURS[line.side]), list(reversed(slide.words))
            canvas.paste(page, _SLIDE_AT)
            if not count:
                break
        while unlit and unlit[-1].start <= now:
            unlit.pop().draw(ImageDraw.Draw(page), lit=True)
            if not unlit or unlit[-1].start > now:
                canvas.paste(page, _SLIDE_AT)
        for speaker, pipe in faces.items():
            data = pipe.read(size := 3 * math.prod(avatars.SIZE))
            if len(data) == size:
                animated[speaker] = Image.frombytes("RGB", avatars.SIZE, data)
            elif speaker not in animated or timing.seconds - now > 2:
                raise InputError(
                    f"The animator's video ends after {now:.0f} of {timing.seconds:.0f} seconds. "
                    "Raise its limit on length."
                )
        mouths = timing.mouths[max(count - 1, 0)] + timing.mouths[count]
        canvas.paste(animated.get(line.speaker) or drawn[line.speaker].frame(now, mouths), _SPEAKER_AT)
        canvas.paste(plates[line.speaker], (_SPEAKER_AT[0], _SPEAKER_AT[1] + avatars.SIZE[1] - 52))
        if count % FPS == 0:
            left = timing.seconds_allowed - now if timing.seconds_allowed else now
            draw.rectangle((1080, 16, 1280, 92), _PAGE)
            draw.text((1248, 54), "+" * (left < 0) + clock(abs(left)), INK, font(48, True), anchor="rm")
        yield canvas


def _backdrop(timing: Timing, resolution: str) -> Image.Image:
    canvas = Image.new("RGB", SIZE, _PAGE)
    draw = ImageDraw.Draw(canvas)
    draw.text((32, 22), fitted(timing.title, font(32, True), 1030), INK, font(32, True))
    draw.text((32, 66), fitted(resolution, font(18), 1030), FAINT, font(18))
    notice = f"Synthetic voice and picture.{f' {FICTION}' * timing.fiction}"
    for top, row in ((672, notice), (695, timing.note)) if timing.note else ((682, notice),):
        draw.text((32, top), fitted(row, font(18), 1216), INK, font(18))
    return canvas


def _plate(speaker: str, side: Side | None) -> Image.Image:
    plate = Image.new("RGB", (avatars.SIZE[0], 52), mix(COLOURS[side], INK, 0.5))
    name = fitted(f"{speaker}, {side.full_name}" if side else speaker, font(24, True), 440)
    ImageDraw.Draw(plate).text((avatars.SIZE[0] / 2, 26), name, PAPER, font(24, True), anchor="mm")
    return plate
