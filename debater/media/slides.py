"""The words beside the avatar: the tag, and the card being read, lit word by word."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from debater.media.pen import Colour
from debater.media.recording import TimedLine

SIZE = (712, 560)
PAPER, INK, FAINT, MARK = (255, 255, 255), (29, 32, 38), (112, 117, 128), (255, 240, 156)

_MARGIN = 36
_SANS = ("Arial", "arial", "LiberationSans-Regular", "DejaVuSans")
_BOLD = ("Arial Bold", "arialbd", "LiberationSans-Bold", "DejaVuSans-Bold")

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@cache
def font(size: int, bold: bool = False) -> Font:
    """A usual sans-serif font of this system, else Pillow's own."""
    for name in _BOLD if bold else _SANS:
        try:
            return ImageFont.truetype(f"{name}.ttf", size)
        except OSError:
            continue
    return ImageFont.load_default(size)


def drawable(text: str, face: Font) -> str:
    """Pillow's own font has few letters beyond ASCII."""
    if isinstance(getattr(face, "path", None), str):
        return text
    plain = unicodedata.normalize("NFKD", text.translate(str.maketrans("‘’“”–—", "''\"\"--")))
    return plain.encode("ascii", "ignore").decode()


def fitted(text: str, face: Font, width: float) -> str:
    """The text, cut short with an ellipsis if it is wider than this."""
    text = drawable(text, face)[:300]
    while face.getlength(text) > width and len(text) > 4:
        text = text.removesuffix("...")[:-2].rstrip() + "..."
    return text


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    left: float
    top: int
    font: Font
    colour: Colour
    is_card: bool

    def draw(self, draw: ImageDraw.ImageDraw, lit: bool) -> None:
        if lit:
            box = (
                self.left - 1,
                self.top - 3,
                self.left + self.font.getlength(self.text + " ") - 1,
                self.top + 35,
            )
            draw.rectangle(box, MARK if self.is_card else PAPER)
        draw.text((self.left, self.top), self.text, self.colour if lit else FAINT, self.font)


@dataclass
class Slide:
    """One screenful."""

    start: float
    heading: str
    words: list[Word]

    def unlit(self, colour: Colour) -> Image.Image:
        picture = Image.new("RGB", SIZE, PAPER)
        draw = ImageDraw.Draw(picture)
        face = font(20, True)
        draw.text((_MARGIN, 28), fitted(self.heading.upper(), face, SIZE[0] - 2 * _MARGIN), colour, face)
        for word in self.words:
            word.draw(draw, lit=False)
        return picture


def slides(lines: Sequence[TimedLine], colours: Sequence[Colour]) -> Iterator[Slide]:
    """A slide for each move or exchange, and more where it runs over. A card's tag stays above it."""
    groups: list[list[tuple[TimedLine, Colour]]] = []
    for line, colour in zip(lines, colours, strict=True):
        if not groups or (line.kind not in {"cite", "card", "answer"}) or line.move != groups[-1][0][0].move:
            groups.append([])
        groups[-1].append((line, colour))
    for group in groups:
        first = group[0][0]
        heading = " · ".join(filter(None, (first.move, first.position))) or first.kind
        slide, top = Slide(first.words[0][1], heading, []), 76
        kept: list[Word] = []
        for line, colour in group:
            face = font(28, line.kind in {"tag", "cite", "question"})
            ink = colour if line.kind in {"cite", "question", "answer"} else INK
            left = float(_MARGIN)
            for text, start, _ in line.words:
                text = fitted(text, face, SIZE[0] - 2 * _MARGIN)
                if left > _MARGIN and left + face.getlength(text) > SIZE[0] - _MARGIN:
                    left, top = _MARGIN, top + 39
                if top > SIZE[1] - 56:
                    yield slide
                    slide, top = Slide(start, heading, list(kept)), kept[-1].top + 53 if kept else 76
                slide.words.append(Word(text, start, left, top, face, ink, line.kind == "card"))
                left += face.getlength(text + " ")
            top += 53
            if line.kind in {"tag", "cite"} and top < SIZE[1] * 0.6:
                kept = list(slide.words)
        yield slide
