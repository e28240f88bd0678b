"""A drawn debater: a body, and a head whose mouth, eyes and tilt change from frame to frame."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image, ImageChops, ImageDraw

Colour = tuple[int, int, int]
Point = tuple[float, float]

SIZE = (480, 560)

MOUTHS: dict[str, tuple[float, float, float]] = {
    # Half its width, how far it opens, and how much of the upper teeth shows.
    "_": (27, 0, 0),
    "m": (24, 0, 0),
    "f": (25, 6, 6),
    "s": (27, 9, 9),
    "l": (25, 13, 5),
    "i": (31, 12, 7),
    "e": (28, 19, 6),
    "a": (26, 28, 6),
    "o": (18, 25, 0),
    "u": (13, 14, 0),
}

_FINE = 3
_HEAD = (90, 50, 390, 400)
_CHIN: Point = (240, 330)
_INK = (44, 32, 34)


@dataclass(frozen=True)
class _Look:
    skin: Colour
    hair: Colour
    iris: Colour
    style: str
    glasses: bool = False
    tie: bool = False


_LOOKS = (
    _Look((226, 172, 132), (66, 40, 30), (92, 58, 34), "long"),
    _Look((150, 100, 70), (30, 25, 26), (58, 36, 24), "curls", tie=True),
    _Look((244, 204, 176), (168, 88, 44), (62, 112, 84), "bun", glasses=True),
    _Look((214, 166, 120), (36, 32, 38), (64, 42, 30), "parted", tie=True),
    _Look((236, 192, 164), (188, 190, 196), (78, 106, 132), "parted", glasses=True, tie=True),
)


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


class _Pen:
    """Draws large and shrinks, because Pillow's shapes have jagged edges."""

    def __init__(self, ground: Colour | None = None) -> None:
        self.image = Image.new("RGBA", (SIZE[0] * _FINE, SIZE[1] * _FINE), ground or (0, 0, 0, 0))
        self.draw = ImageDraw.Draw(self.image)

    def oval(self, x: float, y: float, across: float, down: float, colour: Colour) -> None:
        self.draw.ellipse([each * _FINE for each in (x - across, y - down, x + across, y + down)], colour)

    def shape(self, points: Sequence[Point], colour: Colour, smooth: bool = True) -> None:
        self.draw.polygon(_scaled(_rounded([*points, *points[:2]])[7:-7] if smooth else points), colour)

    def stroke(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        curve = _rounded(points)
        self.draw.line(_scaled(curve), colour, round(width * _FINE), joint="curve")
        for x, y in (curve[0], curve[-1]):
            self.oval(x, y, width / 2, width / 2, colour)

    def through(self, inside: "_Pen", opening: Sequence[Point]) -> None:
        """Show another drawing through an opening, as an iris shows between the lids."""
        hole = _Pen()
        hole.shape(opening, _INK)
        self.image.paste(
            inside.image, mask=ImageChops.darker(hole.image.getchannel("A"), inside.image.getchannel("A"))
        )

    def done(self, box: tuple[int, int, int, int] = (0, 0, *SIZE)) -> Image.Image:
        left, top, right, bottom = (edge * _FINE for edge in box)
        return self.image.crop((left, top, right, bottom)).convert("RGBa").reduce(_FINE).convert("RGBA")


def _scaled(points: Sequence[Point]) -> list[Point]:
    return [(x * _FINE, y * _FINE) for x, y in points]


def _rounded(points: Sequence[Point]) -> list[Point]:
    """The line with its corners cut, three times over, and its ends where they were."""
    line = list(points)
    for _ in range(3):
        cuts = [
            (ax + (bx - ax) * share, ay + (by - ay) * share)
            for (ax, ay), (bx, by) in pairwise(line)
            for share in (0.25, 0.75)
        ]
        line = [line[0], *cuts, line[-1]]
    return line


def _mirrored(half: Sequence[Point]) -> list[Point]:
    """A closed outline from its left half, given from top to bottom."""
    return [*half, *((480 - x, y) for x, y in reversed(half))]


class Avatar:
    """One speaker. Seat -1 is the judge."""

    def __init__(self, seat: int, colour: Colour) -> None:
        self._look = _LOOKS[-1] if seat < 0 else _LOOKS[seat % (len(_LOOKS) - 1)]
        self._shade = mix(self._look.skin, (120, 60, 50), 0.25)
        self._body = self._draw_body(colour)
        self._face = self._draw_face()
        self._eyes = [self._draw_eyes(lids) for lids in (1.0, 0.45, 0.0)]
        self._mouths = {shape: self._draw_mouth(*size) for shape, size in MOUTHS.items()}
        self._seed = seat

    def frame(self, seconds: float, mouth: str) -> Image.Image:
        """The speaker at this moment."""
        head = self._face.copy()
        head.alpha_composite(self._eyes[self._blink(seconds)], (70, 130))
        head.alpha_composite(self._mouths.get(mouth, self._mouths["_"]), (105, 225))
        phase = seconds + 7 * self._seed
        tilt = 2.2 * math.sin(phase * 0.9) + 1.1 * math.sin(phase * 2.3)
        nod = 2.2 * math.sin(phase * 3.1) * math.sin(phase * 0.7)
        pivot = (_CHIN[0] - _HEAD[0], _CHIN[1] - _HEAD[1])
        head = head.rotate(
            tilt, Image.Resampling.BILINEAR, center=pivot, translate=(2 * math.sin(phase * 0.5), nod)
        )
        picture = self._body.copy()
        picture.paste(head, _HEAD[:2], head)
        return picture

    def _blink(self, seconds: float) -> int:
        """Once in every four seconds, at no fixed beat."""
        window, within = divmod(seconds, 4)
        since = within - random.Random(f"{self._seed} {window}").uniform(0.3, 3.6)
        return 0 if not 0 <= since < 0.2 else 2 if 0.05 <= since < 0.15 else 1

    def _draw_body(self, colour: Colour) -> Image.Image:
        look, white = self._look, (250, 249, 246)
        pen = _Pen(mix(colour, white, 0.84))
        pen.oval(240, 270, 205, 205, mix(colour, white, 0.74))
        if look.style == "long":
            pen.shape(
                _mirrored([(200, 110), (140, 150), (128, 300), (118, 420), (200, 430)]),
                mix(look.hair, _INK, 0.4),
            )
        pen.shape(_mirrored([(205, 368), (170, 388), (92, 408), (66, 470), (52, 600), (52, 640)]), colour)
        pen.shape([(198, 376), (282, 376), (262, 500), (240, 545), (218, 500)], white, smooth=False)
        pen.shape(_mirrored([(208, 290), (208, 330), (206, 385), (232, 412)]), look.skin)
        pen.shape(_mirrored([(208, 290), (207, 345), (225, 366)]), self._shade)
        if look.tie:
            knot = mix(colour, _INK, 0.55)
            pen.shape([(240, 410), (253, 422), (246, 438), (256, 505), (240, 545), (224, 505), (234, 438), (227, 422)], knot, smooth=False)  # fmt: skip
        for side in (-1, 1):
            collar = [(240 + side * 36, 366), (240, 410), (240 + side * 26, 434), (240 + side * 48, 384)]
            pen.shape(collar, (232, 232, 234), smooth=False)
            lapel = [(46, 376), (72, 392), (80, 436), (60, 442), (72, 458), (0, 556), (26, 460)]
            pen.shape([(240 + side * x, y) for x, y in lapel], mix(colour, _INK, 0.25), smooth=False)
            pen.stroke([(240 + side * 128, 490), (240 + side * 131, 560)], 3, mix(colour, _INK, 0.25))
        return pen.done().convert("RGB")

    def _draw_face(self) -> Image.Image:
        look, pen = self._look, _Pen()
        shine = mix(look.hair, (255, 240, 220), 0.18)
        if look.style == "bun":
            pen.oval(240, 92, 40, 36, mix(look.hair, _INK, 0.15))
        if look.style == "long":
            pen.shape(
                _mirrored([(215, 92), (140, 112), (130, 230), (134, 350), (175, 372), (200, 300)]), look.hair
            )
        else:
            pen.shape(_mirrored([(215, 98), (150, 116), (144, 200), (160, 250)]), look.hair)
        for side in (-1, 1):
            pen.oval(240 + side * 84, 236, 13, 21, look.skin)
            pen.oval(240 + side * 86, 236, 6, 12, self._shade)
        pen.shape(_mirrored([(210, 122), (156, 140), (156, 230), (164, 295), (214, 350)]), look.skin)
        for side in (-1, 1):
            pen.oval(240 + side * 51, 268, 17, 11, mix(look.skin, (226, 100, 96), 0.16))
            brow = [(240 + side * 17, 196), (240 + side * 38, 187), (240 + side * 58, 196)]
            pen.stroke(brow, 6 if look.tie else 4.5, mix(look.hair, _INK, 0.35))
        pen.stroke([(236, 232), (231, 254), (226, 264), (240, 271), (252, 265)], 3.2, self._shade)
        if look.style == "curls":
            for step in range(13):
                angle = math.pi * (step / 12)
                pen.oval(
                    240 - 76 * math.cos(angle),
                    178 - 66 * math.sin(angle),
                    19 + 7 * math.sin(angle),
                    22,
                    look.hair,
                )
            pen.oval(240, 134, 68, 26, look.hair)
        elif look.style == "parted":
            fringe = [(156, 226), (140, 150), (170, 96), (260, 82), (335, 118), (336, 180), (322, 228), (314, 176), (292, 146), (250, 168), (186, 160), (166, 176)]  # fmt: skip
            pen.shape(fringe, look.hair)
            pen.stroke([(186, 132), (226, 110), (282, 116)], 5, shine)
        else:
            for side in (-1, 1):
                swept = [(-14, 100), (70, 104), (100, 170), (86, 250), (76, 190), (34, 168), (-4, 132)]
                pen.shape([(240 + side * x, y) for x, y in swept], look.hair)
                pen.stroke([(240 + side * 22, 122), (240 + side * 56, 130), (240 + side * 76, 164)], 4, shine)
        return pen.done(_HEAD)

    def _draw_eyes(self, lids: float) -> Image.Image:
        pen = _Pen()
        for side in (-1, 1):
            x = 240 + side * 37
            lid = [(x - 17, 223), (x - 8, 227 - 18 * lids), (x + 8, 227 - 18 * lids), (x + 17, 223)]
            if lids:
                eye = _Pen((252, 250, 248))
                eye.oval(x + 1, 220, 9, 9, self._look.iris)
                eye.oval(x + 1, 220, 4.6, 4.6, (20, 16, 18))
                eye.oval(x + 4, 217, 2.2, 2.2, (255, 255, 255))
                pen.through(eye, [(x - 20, 223), *lid[1:3], (x + 20, 223), (x + 8, 231), (x - 8, 231)])
            pen.stroke(lid, 2.8, _INK)
            if self._look.glasses:
                box = [each * _FINE for each in (x - 28, 202, x + 28, 242)]
                pen.draw.rounded_rectangle(box, 15 * _FINE, outline=(58, 54, 62), width=3 * _FINE)
        if self._look.glasses:
            pen.stroke([(231, 217), (240, 212), (249, 217)], 3, (58, 54, 62))
        return pen.done((160, 180, 320, 250))

    def _draw_mouth(self, half: float, opening: float, teeth: float) -> Image.Image:
        pen, lips = _Pen(), mix(self._look.skin, (170, 60, 70), 0.3 if self._look.tie else 0.55)
        top = 296 - opening * 0.2
        corner = 293 + opening * (0.45 if half < 20 else 0.15)

        def outline(margin: float) -> list[Point]:
            wide, bottom = half + margin, top + opening + margin * 1.5
            return _mirrored(
                [(240 - wide * 0.45, top - margin), (236 - wide, corner), (240 - wide * 0.55, bottom + 1)]
            )

        pen.shape(outline(4.5), lips)
        if opening:
            inside = _Pen((74, 24, 32))
            inside.oval(240, top + opening + 3, half * 0.6, 3 + opening * 0.25, (206, 98, 104))
            if teeth:
                inside.shape(
                    [(200, 270), (280, 270), (280, top + teeth), (200, top + teeth)],
                    (250, 248, 242),
                    smooth=False,
                )
            pen.through(inside, outline(0))
        else:
            smile = [(240 - half, 292 + 27 - half), (230, 298), (250, 298), (240 + half, 292 + 27 - half)]
            pen.stroke(smile, 2.4, mix(lips, _INK, 0.55))
        return pen.done((195, 275, 285, 340))
