"""A drawn debater in motion: lips and jaw follow the sounds, and the eyes, brows, head and chest move too."""

import math
import random
from functools import cache, partial

from PIL import Image

from debater.media import figures
from debater.media.pen import Box, Colour

SIZE = (480, 560)

MOUTHS: dict[str, tuple[float, float, float]] = {
    # Half its width, how far it opens, and how much of the upper teeth shows.
    "_": (27, 0, 0),
    "m": (24, 0, 0),
    "f": (26, 5, 6),
    "s": (27, 8, 7),
    "l": (26, 11, 5),
    "i": (30, 11, 6),
    "e": (28, 17, 6),
    "a": (27, 25, 6),
    "o": (17, 22, 2),
    "u": (12, 11, 0),
}

_NECK = (0, 335)


class Avatar:
    """One speaker. Seat -1 is the judge."""

    def __init__(self, seat: int, colour: Colour) -> None:
        look = figures.LOOKS[-1 if seat < 0 else seat % (len(figures.LOOKS) - 1)]
        self._seat = seat
        # Each pose is drawn once, when it is first needed.
        self._torso = cache(partial(_torso, figures.backdrop(colour), figures.body(look, colour), seat >= 0))
        self._head, self._eyes, self._mouth = (
            cache(partial(draw, look)) for draw in (figures.head, figures.eyes, figures.mouth)
        )

    def frame(self, seconds: float, mouths: str) -> Image.Image:
        """The speaker at this moment. `mouths` is the shape of the frame before, then this frame's."""
        # Lips take time to move, but they do close fully.
        lag = 0 if mouths[-1] in "mf" else 0.3
        before, now = MOUTHS[mouths[0]], MOUTHS[mouths[-1]]
        half, opening, teeth = (round(a * lag + b * (1 - lag)) for a, b in zip(before, now, strict=True))
        head = self._head(opening // 6 * 2).copy()
        head.alpha_composite(self._eyes(*self._expression(seconds)), _within(figures.EYES, figures.HEAD))
        head.alpha_composite(self._mouth(half, opening, teeth), _within(figures.MOUTH, figures.HEAD))
        phase = seconds + 7 * self._seat
        breath = round(6 + 6 * math.sin(phase * 1.5)) / 4
        tilt = 1.9 * math.sin(phase * 0.9) + 0.9 * math.sin(phase * 2.3)
        shift = (2 * math.sin(phase * 0.5), breath + 2.4 * math.sin(phase * 3.7) * math.sin(phase * 0.7))
        head = _moved(head, tilt, *shift)
        picture = self._torso(breath).copy()
        picture.paste(head, _within(figures.HEAD, figures.WHOLE), head)
        return picture

    def _expression(self, seconds: float) -> tuple[float, int, int]:
        """Lids, brows and gaze. Every four seconds hold a blink, and some a lift or a glance at the card."""
        window, within = divmod(seconds, 4)
        rng = random.Random(f"{self._seat} {window}")
        blink, lift = within - rng.uniform(0.3, 2.8), within - rng.uniform(0, 3)
        lids = 1 if not 0 <= blink < 0.2 else 0 if 0.05 <= blink < 0.15 else 0.5
        brows = round(5 * math.sin(math.pi * lift)) if rng.random() < 0.6 and 0 <= lift < 1 else 0
        return lids, brows, 5 * (rng.random() < 0.35 and 0.1 <= blink < 1.1)


def _torso(backdrop: Image.Image, body: Image.Image, has_microphone: bool, breath: float) -> Image.Image:
    picture, body = backdrop.copy(), _moved(body, 0, 0, breath)
    picture.paste(body, mask=body)
    if has_microphone:
        picture.paste(figures.microphone(), mask=figures.microphone())
    return picture


def _moved(layer: Image.Image, degrees: float, right: float, down: float) -> Image.Image:
    """A layer turned about the neck, and shifted by parts of a pixel."""
    (x, y), turn = _within(_NECK, figures.HEAD), math.radians(degrees)
    cos, sin = math.cos(turn), math.sin(turn)
    matrix = (cos, -sin, x - x * cos + y * sin - right, sin, cos, y - x * sin - y * cos - down)
    return layer.transform(layer.size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)


def _within(inner: tuple[int, ...], outer: Box) -> tuple[int, int]:
    return inner[0] - outer[0], inner[1] - outer[1]
