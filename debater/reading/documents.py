"""Speech documents: one file, or a folder with a file for each speech or side."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.journal.paths import WORD_SUFFIXES, as_people_sort, is_litter
from debater.reading.drafts import lines_of_draft
from debater.reading.labels import read_label, slot_for
from debater.reading.lines import TextLine, lines_of_file, lines_of_text, numbered, remarks_on
from debater.reading.sections import labels_of, split_by_names

SUFFIXES = {*WORD_SUFFIXES, ".txt", ".md", ".markdown"}
MAX_FILES = 60
_EXTENSION = re.compile(r"(?:extensions?|ext|xt)\b", re.I)


def files_in(folder: Path) -> list[Path]:
    """A folder's files as a person would sort them, without hidden ones and Word's lock files."""
    files = [path for path in folder.iterdir() if path.is_file() and not is_litter(path.name)]
    if len(files) > MAX_FILES:
        raise InputError(f"{folder} has over {MAX_FILES} files. Give a folder that holds one round.")
    return sorted(files, key=lambda path: as_people_sort(path.name))


def lines_of_documents(files: Sequence[Path], format: Format | None) -> tuple[list[TextLine], list[str]]:
    """The files as one transcript, each under the label in its name if it has none of its own; and notes."""
    lines: list[TextLine] = []
    notes = []
    for path in files:
        try:
            if path.suffix.lower() not in SUFFIXES:
                raise InputError("It is not a Word, text or Markdown file.")
            own = lines_of_file(path)
        except InputError as error:
            notes.append(f"Skipped {path.name}: {error}")
            continue
        inside = [label for label in labels_of(own, format).values() if label.side]
        speeches = {
            (label.side, label.count, label.stage) for label in inside if label.stage and not label.extra
        }
        named = label_in_name(path, format)
        if named and len(speeches) < 2:
            if not _is_coded(named, format) and any(label.is_coded for label in inside):
                lines += own
            else:
                lines += [TextLine(named, 1), *(_below(line) for line in own)]
        elif inside:
            lines += own
        else:
            notes.append(
                f'Skipped {path.name}: no heading says which speech it is. Name the file as in "2AC".'
            )
    return numbered(lines), notes


def lines_in(source: Path | str | SpeechDraft) -> list[TextLine]:
    """The lines of a file, of typed words or of a draft."""
    if isinstance(source, SpeechDraft):
        return lines_of_draft(source)
    return lines_of_file(source) if isinstance(source, Path) else lines_of_text(source)


def lines_for(source: Path | str | SpeechDraft, format: Format, slot: str) -> list[TextLine]:
    """The lines that may be read in a speech. Of a team's whole file, only the blocks headed for it."""
    lines = lines_in(source)
    return (_blocks_for(lines, format, slot) or lines) if isinstance(source, Path) else lines


def _blocks_for(lines: Sequence[TextLine], format: Format, name: str) -> list[TextLine]:
    """The blocks such as "1AC — Case", if they stand among extensions, which no first speech can read."""
    slot = format.slot(name)
    if slot != next(each for each in format.slots if each.side is slot.side):
        return []
    headings = {at: line for at, line in enumerate(lines) if line.is_heading}
    labels = {at: read_label(line.text, format, heading=True) for at, line in headings.items()}
    named = {at: slot_for(label, format) for at, label in labels.items() if label and label.is_coded}
    own = {at for at in named if named[at] == slot}
    levels = {headings[at].level for at in own}
    if any(headings[at].level <= min(levels, default=0) for at in named.keys() - own):
        # A document of several speeches is divided by their labels.
        return []
    if not any(line.level in levels and _EXTENSION.match(line.text) for line in headings.values()):
        return []
    kept, under = [], 0
    for at, line in enumerate(lines):
        if line.is_heading and (not under or line.level <= under):
            under = line.level * (at in own)
        kept += [line] * bool(under)
    return kept


def left_unread(source: Path | str | SpeechDraft, format: Format, slot: str) -> list[str]:
    """What to tell someone who gives this file or these words as a speech, of cards that do not count."""
    lines = lines_in(source)
    if isinstance(source, SpeechDraft):
        return [*source.notes, *remarks_on(lines)]
    if isinstance(source, Path) and (blocks := _blocks_for(lines, format, slot)):
        only = f'{source.name} is a file of blocks, so only those headed "{slot}" are read.'
        return [only, *remarks_on(blocks)]
    split = split_by_names(lines, [format], {}) if remarks_on(lines) else None
    others = [each for each in split.sections if each.slot.name != slot] if split else []
    if split and len(others) < len(split.sections):
        elsewhere = {line.number for each in others for line in (each.label, *each.lines) if line}
        lines = [line for line in lines if line.number not in elsewhere]
    return remarks_on(lines)


def label_in_name(path: Path, format: Format | None) -> str:
    """The speech that a file's name gives, as "Round 3_2ac final.docx" gives "2ac"."""
    words = re.findall(r"[^\W_]+", path.stem)
    runs = [" ".join(words[at : at + size]) for size in (3, 2, 1) for at in range(len(words) - size + 1)]
    labels = {
        run: label for run in runs if (label := read_label(run, format)) and label.side and not label.extra
    }
    return max(labels, key=lambda run: (labels[run].is_coded, bool(labels[run].stage)), default="")


def _is_coded(name: str, format: Format | None) -> bool:
    label = read_label(name, format)
    return bool(label and label.is_coded)


def _below(line: TextLine) -> TextLine:
    return replace(line, level=2) if line.level == 1 else line
