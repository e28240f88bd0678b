"""Smooth shapes, strokes and soft shadows, on Pillow."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

Colour = tuple[int, int, int]
Point = tuple[float, float]
Box = tuple[int, int, int, int]

_FINE = 3


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def curve(path: str | Sequence[Point], closed: bool = False) -> list[Point]:
    """A Catmull-Rom spline through points, or through text such as "0,10 5,20! 9,9", where ! is a corner."""
    if isinstance(path, str):
        marked = [each for each in path.split() for _ in range(1 + each.endswith("!"))]
        path = [(float(x), float(y)) for x, y in (each.rstrip("!").split(",") for each in marked)]
    points = np.array([path[-1], *path, *path[:2]] if closed else [path[0], *path, path[-1]], float)
    step = np.linspace(0, 1, 11)[:, None]
    line: list[Point] = []
    for a, b, c, d in zip(points, points[1:], points[2:], points[3:], strict=False):
        if (b != c).any():
            bend = step**2 * (2 * a - 5 * b + 4 * c - d) + step**3 * (3 * b - a - 3 * c + d)
            line += map(tuple, (b + (step * (c - a) + bend) / 2).tolist())
    return line


def flipped(line: Sequence[Point], side: int = -1) -> list[Point]:
    return [(side * x, y) for x, y in line]


def both_halves(half: Sequence[Point]) -> list[Point]:
    """A smooth outline through points on one side, from the top of the middle line to its foot."""
    return curve([*half, *flipped(half[-2:0:-1])], closed=True)


def oval(x: float, y: float, across: float, down: float) -> list[Point]:
    turn = np.linspace(0, 2 * np.pi, 48)
    return list(zip((x + across * np.cos(turn)).tolist(), (y + down * np.sin(turn)).tolist(), strict=True))


class Pen:
    """Draws inside a box. It draws large and shrinks, because Pillow's shapes have jagged edges."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._size = ((box[2] - box[0]) * _FINE, (box[3] - box[1]) * _FINE)
        self._image = Image.new("RGBA", self._size)

    def fill(
        self,
        outline: Sequence[Point],
        colour: Colour,
        *,
        inside: Sequence[Point] = (),
        blur: float = 0,
        opacity: float = 1,
    ) -> None:
        """Paint a shape, only `inside` another if one is given."""
        points = np.array(self._placed(outline))
        margin = 3 * blur * _FINE + 2
        left, top = np.maximum(points.min(axis=0) - margin, 0).astype(int).tolist()
        right, bottom = np.minimum(points.max(axis=0) + margin, self._size).astype(int).tolist()

        def mask_of(shape: Sequence[Point], level: float) -> Image.Image:
            mask = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(mask).polygon([(x - left, y - top) for x, y in self._placed(shape)], round(level))
            return mask

        mask = mask_of(outline, 255 * opacity)
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * _FINE))
        if inside:
            mask = ImageChops.darker(mask, mask_of(inside, 255))
        self._image.paste((*colour, 255), (left, top), mask)

    def stroke(
        self,
        line: Sequence[Point],
        widths: Sequence[float],
        colour: Colour,
        *,
        inside: Sequence[Point] = (),
        blur: float = 0,
        opacity: float = 1,
    ) -> None:
        """Paint a line whose width passes through `widths`, as a brush's does."""
        points = np.array(
            [line[0], *(b for a, b in pairwise(line) if np.hypot(a[0] - b[0], a[1] - b[1]) > 0.01)]
        )
        along = np.gradient(points, axis=0)
        width = np.interp(np.linspace(0, 1, len(points)), np.linspace(0, 1, len(widths)), widths)
        across = along[:, ::-1] * (1, -1) * (width / 2 / np.hypot(*along.T).clip(1e-6))[:, None]
        outline = [(x, y) for x, y in (*(points + across), *(points - across)[::-1])]
        self.fill(outline, colour, inside=inside, blur=blur, opacity=opacity)

    def done(self) -> Image.Image:
        return self._image.reduce(_FINE)

    def _placed(self, line: Sequence[Point]) -> list[Point]:
        return [((x - self._box[0]) * _FINE, (y - self._box[1]) * _FINE) for x, y in line]
