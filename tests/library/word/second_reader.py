"""A plain reading of Verbatim files with python-docx, to check Debater's reader against.

python -m tests.library.word.second_reader FOLDER [--untagged | --saved-again FOLDER]
"""

import argparse
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import docx
from docx.oxml.ns import qn
from docx.text.run import Run

from debater.library.word import read_cards
from tests.word_files import zipped

SHORTEST_CARD = 300


@dataclass
class Entry:
    """A Heading 4, and for each paragraph below it, its letters and those that are highlighted."""

    tag: str
    below: list[tuple[str, str]] = field(default_factory=list)
    length: int = 0

    @property
    def highlighted(self):
        """The first paragraph is taken to be the cite."""
        return "".join(lit for _, lit in self.below[1:])


def letters(text):
    return "".join(filter(str.isalnum, text))


def entries(path):
    """Each Heading 4 with over 300 characters below it."""
    document = docx.Document(path)
    styles = {style.style_id: style for style in document.styles}
    found, current = [], None
    for paragraph in document.paragraphs:
        style = styles.get(paragraph._p.style)
        runs = [Run(each, paragraph) for each in paragraph._p.xpath(".//w:r[not(ancestor::w:del)]")]
        text = "".join(run.text for run in runs)
        if not letters(text):
            continue
        if style and style.name == "Heading 4":
            found.append(current := Entry(text))
        elif style and style.name in ("Heading 1", "Heading 2", "Heading 3"):
            current = None
        elif current:
            lit = "".join(run.text for run in runs if _is_lit(run, styles))
            current.below.append((letters(text), letters(lit)))
            current.length += len(text)
    return [entry for entry in found if entry.length > SHORTEST_CARD]


def _is_lit(run, styles):
    style = styles.get(run._r.style)
    looks = [look for look in (run._r.rPr, style and style.element.rPr) if look is not None]

    def first(tag, attribute):
        set_by = (found for look in looks if (found := look.find(qn(tag))) is not None)
        return next((each.get(qn(attribute), "") for each in set_by), "")

    fill = first("w:shd", "w:fill")
    channels = bytes.fromhex(fill) if len(fill) == 6 else b"\0"
    return first("w:highlight", "w:val") not in ("", "none", "white") or max(channels) - min(channels) > 32


def compare(expected, cards):
    """Each entry, with the highlighted letters of the cards that hold its text, or None if there are none."""
    left = [(letters(card.text), card) for card in cards]
    for entry in expected:
        whole = "".join(text for text, _ in entry.below)
        holding = defaultdict(list)
        for body, card in left:
            if body[:200] in whole and body[-200:] in whole:
                holding[letters(card.tag) == letters(entry.tag)].append((body, card))
        taken, reached = [], 0
        for body, card in holding[True] and [*holding[True], *holding[False]]:
            if (at := whole.find(body, reached)) >= 0:
                taken.append(card)
                reached = at + len(body)
        left = [pair for pair in left if not any(pair[1] is card for card in taken)]
        lit = "".join(card.text[start:end] for card in taken for start, end in card.highlight)
        yield entry, letters(lit) if taken else None


def untagged(path):
    """The file with tags that look the same, but whose style no longer says that they are tags."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in ("word/document.xml", "word/styles.xml")}
    for old, new in (
        (b'"Heading4"', b'"Big"'),
        (b'"heading 4"', b'"big"'),
        (b'Lvl w:val="3"', b'Lvl w:val="9"'),
    ):
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


def score(paths, source=lambda path: path):
    """Counts of the entries, of those that we find under their tag, and of those highlighted alike."""
    counts = Counter()
    for path in paths:
        cards = read_cards(source(path))
        counts["our cards"] += len(cards)
        for entry, lit in compare(entries(path), cards):
            counts.update(entries=1, found=int(lit is not None), exact=int(lit == entry.highlighted))
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--untagged", action="store_true")
    parser.add_argument("--saved-again", type=Path, help="the same files, as another program saved them")
    given = parser.parse_args()

    def changed(path):
        path = (given.saved_again or given.folder) / path.relative_to(given.folder)
        return untagged(path) if given.untagged else path

    print(dict(score(sorted(given.folder.rglob("*.docx")), changed)))
