"""A document's paragraphs, as a reader sees them with every tracked change accepted."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from debater.core.cards import Span, merge_spans
from debater.core.text import printable
from debater.library.word.archive import Archive, Element, W
from debater.library.word.styles import RunLook, Style, Styles

Run = tuple[str, RunLook]

MAX_LINES = 200_000

_CHARACTERS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "-",
}
# A drawing is stored twice, for new readers and for old.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {W + "del", W + "moveFrom", W + "pPr", W + "rPr", _FALLBACK}


@dataclass(frozen=True)
class Paragraph:
    """A paragraph's runs of text, with its style."""

    runs: tuple[Run, ...]
    style: Style
    mark: RunLook = RunLook()  # noqa: RUF009
    """The look of the paragraph mark at its end."""
    in_table: bool = False

    @cached_property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)

    @cached_property
    def words(self) -> str:
        """The text without the blank or invisible characters at its ends."""
        return self.text.strip().strip("\u200b\u200c\u200d\ufeff").strip()

    @cached_property
    def size(self) -> float:
        """The type size of its longest run."""
        return max(self.runs, key=lambda run: len(run[0].strip()))[1].size if self.runs else 0

    def share(self, has: Callable[[RunLook], bool]) -> float:
        """The part of its text, from 0 to 1, that has a look."""
        return sum(length for look, length in self._lengths.items() if has(look)) / (
            self._lengths.total() or 1
        )

    @cached_property
    def _lengths(self) -> Counter[RunLook]:
        lengths: Counter[RunLook] = Counter()
        for text, look in self.runs:
            lengths[look] += len(text.strip())
        return lengths

    def spans(self, has: Callable[[RunLook], bool]) -> tuple[Span, ...]:
        """The stretches of its text that have a look."""
        found = []
        start = 0
        for text, look in self.runs:
            if has(look):
                found.append((start, start + len(text)))
            start += len(text)
        return merge_spans(found)

    def cut(self, start: int, end: int | None = None) -> "Paragraph":
        """A stretch of it, as in a slice."""
        end = len(self.text) if end is None else end
        runs = []
        at = 0
        for text, look in self.runs:
            if piece := text[max(0, start - at) : max(0, end - at)]:
                runs.append((piece, look))
            at += len(text)
            if at >= end:
                break
        return replace(self, runs=tuple(runs))

    def lines(self) -> list["Paragraph"]:
        """It divided at its line breaks."""
        lines: list[list[Run]] = [[]]
        for text, look in self.runs:
            first, *others = text.split("\n")
            lines[-1].append((first, look))
            lines += [[(other, look)] for other in others]
        return [replace(self, runs=tuple(runs)) for runs in lines]

    def unstyled(self) -> "Paragraph":
        """It with the same look, but no longer a heading or a tag."""
        return replace(self, style=Style(frozenset(), 0, {}))


def read_paragraphs(archive: Archive) -> Iterator[Paragraph]:
    """The paragraphs in order, with those in tables, and a text box's after the one that holds it."""
    styles = Styles(archive.styles())
    carried: list[Run] = []
    lines = 0
    for outermost in archive.paragraphs():
        waiting = [] if _is_removed(outermost) else [outermost]
        for element in waiting:
            properties = element.find(W + "pPr")
            style = styles.of_paragraph(properties)
            mark = None if properties is None else properties.find(W + "rPr")
            runs = list(_runs(element, style, styles, waiting))
            lines += 1 + sum(text.count("\n") for text, _ in runs)
            if lines > MAX_LINES:
                raise archive.too_large(f"has over {MAX_LINES:,} paragraphs")
            carried += runs
            # A paragraph whose mark was deleted joins the next.
            if mark is None or mark.find(W + "del") is None:
                in_table = next(element.iterancestors(W + "tc"), None) is not None
                yield Paragraph(tuple(carried), style, styles.look(style, mark), in_table)
                carried = []
    if carried:
        yield Paragraph(tuple(carried), styles.of_paragraph(None))


def _is_removed(paragraph: Element) -> bool:
    return next(paragraph.iterancestors(*_UNSEEN), None) is not None


def _runs(parent: Element, style: Style, styles: Styles, boxed: list[Element]) -> Iterator[Run]:
    """The runs under `parent`. The paragraphs of its text boxes are added to `boxed`."""
    properties = None
    for child in parent:
        tag = str(child.tag)
        if tag == W + "rPr":
            properties = child
        elif text := printable(child.text or "") if tag == W + "t" else _CHARACTERS.get(tag):
            yield text, styles.look(style, properties)
        elif tag == W + "p":
            boxed.append(child)
        elif tag not in _UNSEEN:
            yield from _runs(child, style, styles, boxed)
