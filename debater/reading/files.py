"""A side's files: Word files, folders of them, and sources in a library."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from debater.core.blocks import Files
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.highlighting import shortened
from debater.core.sides import Side, side_called
from debater.core.text import count_words, counted, one_line
from debater.journal import Playbook
from debater.journal.paths import WORD_SUFFIXES, as_people_sort, is_file, is_litter, user_path
from debater.library import Library
from debater.library.word import Heading, read_document
from debater.reading.blocks import BlockReader
from debater.reading.lines import TAG, TextLine, check_length, lines_of_file

MAX_FILES = 200
MAX_CARDS = 5000
"""A round keeps a copy of its sides' files. A season's evidence belongs in the library."""
_UNMARKED_WORDS = 170
"""A card with no marks at all is read whole only if it is no longer than this: 45 seconds."""

Source = str | PathLike[str]
Sources = Sequence[Source] | Source


def read_files(
    sources: Sources,
    side: Side | str,
    *,
    format: Format | str = "hs-policy",
    library: Library | str | Path | None = None,
    playbook: Playbook | str | Path | None = None,
    wpm: int | None = None,
) -> Files:
    """The blocks in one side's files, with what was skipped or guessed. Print the result to see them.

    Each source is a Word, text or Markdown file, a folder of Word files, or a source in `library`.
    """
    ours = side_called(side)
    book = playbook if isinstance(playbook, Playbook) else Playbook(playbook)
    rules = book.format(format) if isinstance(format, str) else format
    named = [sources] if isinstance(sources, str | PathLike) else list(dict.fromkeys(sources))
    readers: list[BlockReader] = []
    names, remarks, cards = list[str](), list[str](), 0
    for name, lines in (each for source in named for each in _opened(source, ours, library, remarks)):
        cards += sum(line.card is not None for line in lines)
        if cards > MAX_CARDS or len(names) == MAX_FILES:
            raise InputError(
                f"The {ours}'s files are over the limit of {MAX_CARDS:,} cards or {MAX_FILES} files. Give "
                'those for this round, and put the rest in the library ("debater evidence add").'
            )
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
        readers.append(BlockReader(names[-1], ours, rules, book.position_kinds()))
        title = re.sub(r"(?i)\.(?:doc[xm]|txt|md)$|.*[/:]", "", name)
        readers[-1].read(one_line(re.sub(r"[_-]", " ", title)), _readable(lines, name, ours, rules, remarks))
    remarks += [remark for reader in readers for remark in reader.remarks]
    # A block that is in two files is read once.
    blocks = {block.id: block for reader in reversed(readers) for block in reversed(reader.blocks)}
    files = Files(
        side=ours,
        sources=tuple(names),
        blocks=tuple(b for reader in readers for b in reader.blocks if blocks[b.id] is b),
        loose=tuple(card for reader in readers for card in reader.loose),
        notes=tuple(note for reader in readers for note in reader.notes),
        remarks=tuple(dict.fromkeys(remarks)),
        wpm=wpm or rules.wpm,
    )
    if not (files.blocks or files.loose):
        raise InputError(
            f"There is nothing for the {ours} to read in {', '.join(map(str, named)) or 'no files'}. "
            f"{' '.join([*remarks[:3], ''])}Give this side files with its own cards or blocks."
        )
    return files


def _opened(
    source: Source, side: Side, library: Library | str | Path | None, remarks: list[str]
) -> Iterator[tuple[str, list[TextLine]]]:
    path = user_path(source)
    if not str(source).strip():
        raise InputError(f"One of the {side}'s files has no name. Give a Word file or a folder.")
    if is_file(source):
        yield path.name, _lines_of(path)
    elif len(str(source)) < 250 and path.is_dir():
        yield from _in_folder(path, remarks)
    else:
        cards = library if isinstance(library, Library) else Library(library)
        try:
            filed = cards.filed(str(source))
        except InputError as error:
            raise InputError(f'There is no file or folder called "{source}". {error}') from None
        ours = [card for card in filed if card.origin.side is not side.opponent]
        if skipped := len(filed) - len(ours):
            remarks.append(f"Skipped {counted(skipped, 'card')} of {source}, cut for the {side.opponent}.")
        yield str(source), list(_under_headings(ours))


def _in_folder(folder: Path, remarks: list[str]) -> Iterator[tuple[str, list[TextLine]]]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in WORD_SUFFIXES)
    seen = (p for p in found if not any(map(is_litter, p.relative_to(folder).parts)))
    paths = list(islice(seen, MAX_FILES + 1))
    if not 0 < len(paths) <= MAX_FILES:
        count = f"over {MAX_FILES}" if paths else "no"
        raise InputError(f"{folder} has {count} Word files. Give the folder that holds this side's files.")
    for path in sorted(paths, key=lambda path: as_people_sort(str(path))):
        name = path.relative_to(folder).as_posix()
        try:
            yield name, _lines_of(path)
        except InputError as error:
            remarks.append(f"Skipped {name}: {error}")


def _lines_of(path: Path) -> list[TextLine]:
    """A file's lines with its notes. Each of a Word file's analytics stays one line, however long."""
    if path.suffix.lower() not in WORD_SUFFIXES:
        return lines_of_file(path)
    entries = read_document(path, path.name).entries
    check_length(entries)
    lines: list[TextLine] = []
    for entry in entries:
        if isinstance(entry, Card):
            shares_tag = lines and lines[-1].card and lines[-1].card.tag == entry.tag
            lines.append(TextLine("" if shares_tag else entry.tag, TAG, card=entry))
        elif isinstance(entry, Heading):
            lines.append(TextLine(entry.text, entry.level))
        elif text := one_line(entry.text):
            lines.append(TextLine(text, silent=True) if entry.is_note else TextLine(text, TAG))
    return lines


def _under_headings(cards: Iterable[Card]) -> Iterator[TextLine]:
    above: Sequence[str | None] = [None] * 3
    for card in cards:
        headings = ["", "", "", *card.origin.headings][-3:]
        first = next((at for at in range(3) if headings[at] != above[at]), 3)
        yield from (TextLine(text, level) for level, text in enumerate(headings, 1) if level > first)
        above = headings
        yield TextLine(card.tag, TAG, card=card)


def _readable(
    lines: list[TextLine], name: str, side: Side, format: Format, remarks: list[str]
) -> list[TextLine]:
    """The lines, with each card marked as this side's and fit to be read aloud."""
    cards = [line.card for line in lines if line.card]
    if cards and not format.evidence:
        remarks.append(f"Skipped the cards of {name}: nobody reads cards in {format.name}.")
        return [line for line in lines if not line.card]
    if cards and all(card.origin.side is side.opponent for card in cards):
        remarks.append(f"By its name or headings, {name} may be the {side.opponent}'s.")
    long = {
        card.id
        for card in cards
        if not (card.highlight or card.underline or card.emphasis)
        and count_words(card.text) > _UNMARKED_WORDS
    }
    if long:
        remarks.append(f"Debater chose the words to read in {counted(len(long), 'unmarked card')} of {name}.")

    def ready(card: Card) -> Card:
        card = shortened(card, card.tag, _UNMARKED_WORDS // 2) if card.id in long else card
        return card.but(origin=card.origin.but(side=side))

    return [replace(line, card=ready(line.card)) if line.card else line for line in lines]
