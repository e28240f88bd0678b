"""The drawings that make up a debater. x runs from the middle of the figure, and y from the top."""

import math
import random
from dataclasses import dataclass
from functools import cache

from PIL import Image

from debater.media.pen import Box, Colour, Pen, Point, both_halves, curve, flipped, mix, oval

WHOLE: Box = (-240, 0, 240, 560)
HEAD: Box = (-135, 30, 135, 385)
EYES: Box = (-95, 175, 95, 260)
MOUTH: Box = (-45, 282, 45, 345)

_INK, _WHITE = (38, 28, 34), (252, 251, 248)
_SIDES = (-1, 1)


@dataclass(frozen=True)
class Look:
    skin: Colour
    hair: Colour
    iris: Colour
    style: str
    glasses: bool = False
    tie: bool = False

    @property
    def shade(self) -> Colour:
        return mix(self.skin, (110, 44, 40), 0.42)

    @property
    def shine(self) -> Colour:
        return mix(self.hair, (255, 232, 205), 0.26)


LOOKS = (
    Look((229, 174, 134), (62, 37, 30), (104, 64, 34), "long"),
    Look((156, 104, 72), (32, 25, 27), (74, 44, 26), "curls", tie=True),
    Look((246, 207, 180), (166, 82, 42), (66, 122, 90), "bun", glasses=True),
    Look((226, 180, 136), (36, 32, 40), (78, 50, 32), "parted", tie=True),
    Look((238, 194, 168), (176, 178, 186), (82, 114, 146), "parted", glasses=True, tie=True),
)
"""The last is the judge's."""

# Each style's hair behind the face, and the locks in front of it.
_HAIR = {
    "long": (
        "0,80 62,92 102,142 112,215 102,280 70,290! -70,290! -102,280 -112,215 -102,142 -62,92",
        "-22,128! 8,164 52,192 76,226 84,290! 100,250 104,180 76,108 10,84 -56,96 -98,150 -104,230 -84,290! "
        "-80,226 -66,176 -42,150",
    ),
    "bun": (
        "0,86 58,96 93,142 99,200 88,250! -88,250! -99,200 -93,142 -58,96",
        "14,128! 38,156 70,182 83,236! 96,196 88,140 54,99 0,89 -56,100 -90,144 -96,200 -83,240! -72,196 "
        "-42,172 -6,154",
    ),
    "parted": (
        "0,96 60,104 92,148 95,200 86,240! -86,240! -95,200 -92,148 -60,104",
        "54,138! 70,164 78,198 83,232! 94,196 96,148 80,110 56,100! 30,78 -20,72 -70,90 -97,134 -96,190 "
        "-83,232! -78,196 -70,160! -36,163 12,156",
    ),
    "curls": (
        "0,84 60,94 94,140 96,196 86,236! -86,236! -96,196 -94,140 -60,94",
        "0,146 46,148 70,160 78,196 83,230! 95,190 92,136 56,96 0,86 -56,96 -92,136 -95,190 -83,230! -78,196 "
        "-70,160 -46,148",
    ),
}
_STRANDS = {
    "long": (
        "-12,112 30,136 76,170 95,232",
        "0,98 50,112 88,160",
        "-34,116 -68,142 -90,206",
        "-6,130 30,162 66,188",
    ),
    "bun": (
        "4,116 -34,140 -78,176",
        "-4,102 -48,116 -82,156",
        "26,116 58,138 84,184",
        "28,104 58,116 78,142",
    ),
    "parted": (
        "44,118 0,104 -50,112 -82,146",
        "36,100 -6,86 -52,96",
        "40,134 -6,132 -56,142",
        "66,118 82,144 87,180",
    ),
    "curls": (),
}


def backdrop(colour: Colour) -> Image.Image:
    pen = Pen(WHOLE)
    pen.fill(oval(0, 280, 500, 500), mix(colour, _WHITE, 0.74))
    pen.fill(oval(0, 250, 205, 205), mix(colour, _WHITE, 0.86))
    return pen.done().convert("RGB")


def body(look: Look, colour: Colour) -> Image.Image:
    pen, dark = Pen(WHOLE), mix(colour, _INK, 0.55)
    if look.style == "long":
        fall = both_halves([(0, 150), (90, 170), (110, 240), (116, 320), (126, 390), (96, 440), (0, 440)])
        pen.fill(fall, look.hair)
        pen.fill(oval(0, 360, 74, 80), _INK, inside=fall, blur=10, opacity=0.75)
        for side in _SIDES:
            pen.stroke(flipped(curve("104,290 104,340 112,392"), side), (0, 4, 0), look.shine, opacity=0.4)
    wide = 1 if look.tie else 0.92
    shoulders = [(0, 376), (44, 376), (84, 398), (150, 420), (182, 470), (198, 580), (190, 640), (0, 640)]
    jacket = both_halves([(x * wide, y) for x, y in shoulders])
    pen.fill(jacket, colour)
    pen.fill(oval(-130, 430, 60, 22), _WHITE, inside=jacket, blur=14, opacity=0.18)
    pen.fill(oval(200, 520, 50, 120), _INK, inside=jacket, blur=16, opacity=0.35)
    shirt = curve("-44,374! 44,374! 40,470 0,560! -40,470", closed=True)
    pen.fill(shirt, mix(_WHITE, colour, 0.06))
    neck = curve("-35,290! 35,290! 35,350 39,386! 0,424! -39,386! -35,350", closed=True)
    pen.fill(neck, look.skin)
    pen.fill(oval(4, 340, 48, 38), look.shade, inside=neck, blur=4, opacity=0.7)
    if look.tie:
        tie = curve("0,412! 14,426! 8,444! 19,520! 0,560! -19,520! -8,444! -14,426!", closed=True)
        pen.fill(tie, dark)
        for y in range(462, 540, 18):
            pen.stroke([(-24, y + 12), (24, y - 6)], (3, 3), _WHITE, inside=tie, opacity=0.35)
        pen.stroke(curve("-9,443 0,446 9,443"), (2, 2), _INK, opacity=0.6)
    for side in _SIDES:
        tip = "37,368! 30,392 0,414! 28,440! 50,388!" if look.tie else "37,370! 28,398 0,426! 24,452! 52,390!"
        collar = flipped(curve(tip, closed=True), side)
        pen.fill([(x, y + 4) for x, y in collar], _INK, inside=shirt, blur=2, opacity=0.3)
        pen.fill(collar, _WHITE)
        lapel = flipped(
            curve("46,378! 74,398! 86,440! 68,448! 82,464! 44,524 0,572! 30,480", closed=True), side
        )
        pen.fill([(x + side * 2, y + 4) for x, y in lapel], _INK, inside=jacket, blur=3, opacity=0.4)
        pen.fill(lapel, mix(colour, _INK, 0.16))
        pen.stroke(flipped(curve("142,474 136,510 138,570"), side), (0, 4, 6), dark, opacity=0.6)
    return pen.done()


@cache
def microphone() -> Image.Image:
    pen, head = Pen(WHOLE), oval(-92, 424, 16, 16)
    pen.stroke(curve("-150,560 -140,490 -108,442"), (6, 6), (48, 50, 58))
    pen.stroke([(-120, 457), (-96, 428)], (13, 19), (66, 69, 78))
    pen.fill(head, (36, 37, 44))
    pen.fill(oval(-97, 418, 7, 6), _WHITE, inside=head, blur=3, opacity=0.35)
    return pen.done()


def head(look: Look, jaw: float) -> Image.Image:
    """The head without eyes or mouth, with its chin dropped by `jaw`."""
    pen, square = Pen(HEAD), 4 * look.tie
    behind, locks = (curve(path, closed=True) for path in _HAIR[look.style])
    if look.style == "bun":
        pen.fill(bun := oval(0, 78, 42, 36), mix(look.hair, _INK, 0.12))
        for strand in ("-30,84 -20,58 8,48", "-10,86 2,64 26,58"):
            pen.stroke(curve(strand), (0, 4, 0), look.shine, inside=bun, opacity=0.6)
    pen.fill(behind, look.hair)
    for side in _SIDES if look.style != "long" else ():
        pen.fill(flipped(curve("80,224 94,216 100,232 95,256 82,268", closed=True), side), look.skin)
        pen.stroke(flipped(curve("87,252 93,238 90,225"), side), (1, 5, 2), look.shade, opacity=0.7)
        if not look.tie:
            pen.fill(oval(side * 89, 268, 4.5, 4.5), (236, 192, 92))
    cheeks = [(0, 112), (52, 122), (80, 165), (85, 220), (82, 266), (69 + square, 310 + jaw / 2)]
    face = both_halves([*cheeks, (38 + square, 345 + jaw), (0, 358 + jaw)])
    pen.fill(face, look.skin)
    pen.stroke(
        curve("84,170 88,260 70,325 20,368"), (20, 30, 16), look.shade, inside=face, blur=8, opacity=0.5
    )
    pen.fill(oval(-20, 185, 42, 24), _WHITE, inside=face, blur=14, opacity=0.14)
    for side in _SIDES:
        pen.fill(
            oval(side * 52, 274, 19, 12),
            (232, 96, 92),
            inside=face,
            blur=8,
            opacity=0.16 if look.tie else 0.3,
        )
        pen.fill(oval(side * 34, 219, 21, 10), look.shade, blur=5, opacity=0.3)
    pen.stroke(curve("9,226 10,250 15,268"), (2, 7, 8), look.shade, blur=3, opacity=0.5)
    pen.fill(oval(1, 279, 13, 4), look.shade, blur=2.5, opacity=0.5)
    pen.stroke(
        curve("-15,269 -12,275 -6,275.5 0,278 6,275.5 12,275 15,269"), (0.5, 2.8, 2.8, 0.5), look.shade
    )
    pen.fill(oval(-2, 264, 5, 5), _WHITE, blur=3, opacity=0.3)
    pen.fill([(x, y + 7) for x, y in locks], look.shade, inside=face, blur=4, opacity=0.6)
    pen.fill(locks, look.hair)
    pen.fill(oval(-34, 116, 46, 16), look.shine, inside=locks, blur=12, opacity=0.5)
    for strand in _STRANDS[look.style]:
        pen.stroke(curve(strand), (0, 4, 0), look.shine, inside=locks, opacity=0.6)
    if look.style == "curls":
        _curls(pen, look)
    return pen.done()


def _curls(pen: Pen, look: Look) -> None:
    rng = random.Random(1)
    for across, down, count in ((88, 80, 17), (70, 56, 13), (58, 28, 8)):
        for step in range(count):
            angle = math.pi * (0.06 + 0.88 * step / (count - 1))
            x, y, size = across * math.cos(angle), 166 - down * math.sin(angle), rng.uniform(11, 15)
            pen.fill(oval(x, y, size, size), look.hair)
            start = rng.randrange(20, 30)
            pen.stroke(
                oval(x, y, size / 2, size / 2)[start : start + 18], (0, 2.4, 0), look.shine, opacity=0.55
            )


def eyes(look: Look, lids: float, brows: float, gaze: float) -> Image.Image:
    """`lids` is 1 when open, `brows` lifts them, and `gaze` turns the eyes to the right."""
    pen = Pen(EYES)
    for side in _SIDES:
        lid = flipped(curve([(19, 231), (27, 234 - 13 * lids), (42, 234 - 14.5 * lids), (55, 229)]), side)
        under = flipped(curve("55,229 46,236 30,237 19,231"), side)
        if lids:
            white, x = [*lid, *under], side * 36 + gaze
            pen.fill(white, _WHITE)
            pen.fill(oval(x, 227.5, 10, 10), mix(look.iris, _INK, 0.5), inside=white)
            pen.fill(oval(x, 228.5, 8.4, 8), look.iris, inside=white)
            pen.fill(oval(x, 227.5, 5, 5), (16, 12, 14), inside=white)
            pen.stroke(lid, (3, 8, 3), _INK, inside=white, blur=1, opacity=0.3)
            pen.fill(oval(x - 3.5, 224.5, 2.3, 2.3), (255, 255, 255), inside=white)
            pen.stroke(under, (1.5, 1.2, 0.4), look.shade)
        pen.stroke(lid, (1, 2.8, 3, 1.5) if look.tie else (1, 3, 4, 3.5), _INK)
        if not look.tie:
            pen.stroke(flipped(curve("52,228 57,228 62,224"), side), (4, 3, 0), _INK)
        pen.stroke(flipped(curve("23,219 36,214 51,219"), side), (0, 1.6, 0), look.shade, opacity=0.7 * lids)
        brow = curve([(16, 203 - brows), (32, 198 - brows), (48, 197.5 - brows), (62, 204 - brows / 2)])
        widths = (6, 7.5, 6.5, 2) if look.tie else (4, 5.2, 4.4, 0.8)
        pen.stroke(flipped(brow, side), widths, mix(look.hair, _INK, 0.3))
        if look.glasses:
            rim, frame = (
                flipped(curve("11,222 20,210 52,209 66,219 61,245 40,252 17,245", True), side),
                (64, 52, 58),
            )
            pen.fill(rim, _WHITE, opacity=0.14)
            for half in (rim[:45], [*rim[40:], *rim[:3]]):
                pen.stroke(half, (3, 3), frame)
            pen.stroke(flipped([(65, 219), (85, 216)], side), (3.5, 3), frame)
            pen.stroke(flipped(curve("-2,219 5,219.6 11,223"), side), (3, 3), frame)
    return pen.done()


def mouth(look: Look, half: float, opening: float, teeth: float) -> Image.Image:
    """Lips `half` as wide as the mouth, and `opening` apart, with so much of the upper teeth showing."""
    pen = Pen(MOUTH)
    lips = mix(look.skin, (160, 62, 62), 0.36) if look.tie else mix(look.skin, (190, 56, 72), 0.66)
    pursed, full = min(max((25 - half) / 9, 0), 1), 0.8 if look.tie else 1
    top = 303 - opening * 0.14
    corner = top - 4 * (1 - pursed) * (half > 24.5) + opening * (0.16 + 0.34 * pursed)

    def edge(middle: float, dip: float = 0, wider: float = 0) -> list[Point]:
        near, far = (corner + (middle - corner) * share for share in (0.96, 0.66 + 0.06 * pursed))
        right = [(half * 0.26, near - dip), ((half + wider) * 0.7, far), (half + wider, corner)]
        return curve([*flipped(right[::-1]), (0, middle), *right])

    upper, lower, wider = edge(top), edge(top + opening), 1 + 3 * pursed
    under = edge(top + opening + 9 * full, wider=wider)
    pen.fill(oval(0, top + opening + 13, half * 0.5, 3), look.shade, blur=2.5, opacity=0.45)
    pen.fill([*edge(top - 5 * full, 1.8, wider), *under[::-1]], lips)
    pen.fill([*edge(top - 5 * full, 1.8, wider), *upper[::-1]], mix(lips, _INK, 0.14))
    pen.fill(oval(-2, top + opening + 4, half * 0.32, 1.6), _WHITE, blur=1.2, opacity=0.35)
    if opening >= 1:
        inside = [*upper, *lower[::-1]]
        pen.fill(inside, (70, 22, 30))
        pen.fill(oval(0, top + opening + 2, half * 0.6, 1 + opening * 0.32), (204, 96, 102), inside=inside)
        if teeth >= 1:
            pen.fill(oval(0, top + teeth - 22, 42, 22), _WHITE, inside=inside)
    pen.stroke(upper, (2.2, 1.6, 2.2), mix(lips, _INK, 0.55))
    return pen.done()
