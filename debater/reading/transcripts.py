"""Any round in: our own, a transcript, speech documents, captions or a recording. No model is asked."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.journal import JOURNAL_FILE, Playbook, read_round
from debater.journal.paths import user_path
from debater.reading.alignment import align
from debater.reading.captions import lines_of_cues
from debater.reading.documents import SUFFIXES, files_in, label_in_name, lines_of_documents
from debater.reading.exports import is_our_markdown, lines_of_our_markdown, read_json
from debater.reading.foreign import refuse_source
from debater.reading.labels import read_label
from debater.reading.lines import (
    WORD_FILES,
    TextLine,
    has_words,
    lines_of_file,
    lines_of_text,
    numbered,
    remarks_on,
    text_of,
)
from debater.reading.outline import ReadRound, TranscriptSource, finished, read_split, round_of
from debater.reading.plain import is_by_sides, plain_format, split_by_sides
from debater.reading.recorders import recorded_lines
from debater.reading.sections import Section, Split, split_by_names
from debater.reading.unlabelled import is_debate, one_speech, propose_split, whose_document
from debater.reading.voices import split_by_voices

__all__ = [
    "CAPTIONS",
    "RECORDINGS",
    "ReadRound",
    "from_turns",
    "read_any",
    "read_transcript",
    "refuse_if_no_debate",
]

RECORDINGS = {".mp3", ".wav", ".m4a", ".aac", ".flac", ".ogg", ".opus", ".mp4", ".mov", ".mkv", ".webm"}
CAPTIONS = {".srt", ".vtt"}


def read_transcript(
    source: Path | str,
    resolution: str = "",
    format: str | Format | None = None,
    documents: Path | Sequence[Path] | None = None,
    playbook: Playbook | None = None,
) -> ReadRound:
    """The round in a file or folder (a Path) or in some text (a str).

    `documents` are the speech documents that captions or a recording are matched to.
    """
    return refuse_if_no_debate(read_any(source, resolution, format, documents, playbook))


def read_any(
    source: Path | str,
    resolution: str = "",
    format: str | Format | None = None,
    documents: Path | Sequence[Path] | None = None,
    playbook: Playbook | None = None,
) -> ReadRound:
    """The same, even of text that does not read as a debate, so that a model can still be asked."""
    playbook = playbook or Playbook()
    format = playbook.format(format) if isinstance(format, str) else format
    formats, kinds = playbook.formats(), playbook.position_kinds()
    files = _files(documents)
    notes: list[str] = []
    guess = ""
    if isinstance(source, Path):
        source = user_path(source)
        if source.name == "round.html" and source.with_name(JOURNAL_FILE).is_file():
            source = source.parent
        if source.name == JOURNAL_FILE or (source / JOURNAL_FILE).is_file():
            return finished(read_round(source), resolution=resolution)
        if source.is_dir():
            source, files = _in_folder(source, files)
    if isinstance(source, Path) and source.is_dir():
        lines, notes = lines_of_documents(files, format)
        files = []
    elif isinstance(source, Path) and source.suffix.lower() in RECORDINGS:
        lines = _hear(source, resolution)
        notes.append("The words were transcribed by a machine, which mishears fast speech.")
    elif isinstance(source, Path) and source.suffix.lower() in WORD_FILES:
        lines = lines_of_file(source)
    else:
        text, guess = text_of(source) if isinstance(source, Path) else (source.removeprefix("\ufeff"), "")
        read = _in_text(text, format, playbook)
        if isinstance(read, Round):
            return finished(read, [guess] * bool(guess), resolution)
        lines = read
    if not has_words(lines):
        raise InputError(" ".join(("The transcript has no speeches in it.", *notes, "Check the file.")))
    notes += remarks_on(lines)
    named, path = format, source if isinstance(source, Path) and source.is_file() else None
    if files:
        lines, format, unread = _with_documents(lines, files, format, formats, kinds)
        notes += unread
    split, is_known = _split(lines, format, formats, kinds, path)
    return read_split(
        split, TranscriptSource(kinds, resolution, named, tuple(notes), (guess,) * bool(guess), is_known)
    )


def refuse_if_no_debate(read: ReadRound) -> ReadRound:
    """The round, unless nothing has shown that its source is a debate."""
    if read.source and not read.source.is_debate:
        raise InputError(
            "This does not read as a debate: no speeches were found. Put a label such as "
            '"1AC" or "PRO:" on a line before each speech.'
        )
    return read


def from_turns(resolution: str, turns: Iterable[tuple[Side | str, str]]) -> Round:
    """A plain two-sided debate from each turn's side ("pro", "con", "aff" or "neg") and text."""
    turns = list(turns)
    sides = []
    for side, _ in turns:
        label = read_label(str(side))
        if not label or not label.side:
            raise InputError(f'"{side}" is not a side. Use pro, con, aff or neg.')
        sides.append(label.side)
    kinds = Playbook().position_kinds()
    format = plain_format(sides, kinds)
    sections = [
        Section(slot, lines_of_text(text)) for slot, (_, text) in zip(format.slots, turns, strict=False)
    ]
    return round_of(Split(format, sections), resolution, kinds)


def _files(documents: Path | Sequence[Path] | None) -> list[Path]:
    given = (
        [Path(documents)] if isinstance(documents, str | Path) else [Path(each) for each in documents or ()]
    )
    if missing := [path for path in given if not path.exists()]:
        raise InputError(f"There is no file or folder {missing[0]}. Check the path.")
    return [file for path in given for file in (files_in(path) if path.is_dir() else [path])]


def _in_folder(folder: Path, documents: list[Path]) -> tuple[Path, list[Path]]:
    """What to read in a folder: its captions or recording, with its documents; else the documents alone."""
    files = files_in(folder)
    for suffixes in (CAPTIONS, RECORDINGS):
        heard = [path for path in files if path.suffix.lower() in suffixes]
        if len({path.stem for path in heard}) == 1:
            return heard[0], documents or [path for path in files if path.suffix.lower() in SUFFIXES]
    return folder, files + documents


def _hear(path: Path, resolution: str) -> list[TextLine]:
    from debater.media import transcribe

    return numbered(lines_of_cues(transcribe(path, glossary=resolution)))


def _in_text(text: str, format: Format | None, playbook: Playbook) -> Round | list[TextLine]:
    refuse_source(text)
    if (heard := recorded_lines(text)) is not None:
        return heard
    if re.match(r'\s*\{\s*"', text):
        read = read_json(text, format, playbook)
        return read if isinstance(read, Round) else numbered(read)
    if is_our_markdown(text):
        return numbered(lines_of_our_markdown(text))
    return lines_of_text(text)


def _with_documents(
    heard: list[TextLine], files: list[Path], format: Format | None, formats: dict[str, Format], kinds: Kinds
) -> tuple[list[TextLine], Format | None, list[str]]:
    """What was heard with the documents' cards in it, the format that they show, and notes."""
    written, notes = lines_of_documents(files, format)
    documents = split_by_names(written, [format] if format else list(formats.values()), kinds)
    if not documents:
        return (
            heard,
            format,
            [*notes, "The speech documents are not used: none of them says which speech it is."],
        )
    lines, unread = align(heard, documents.sections, kinds)
    return numbered(lines), documents.format if any(line.slot for line in lines) else format, notes + unread


def _split(
    lines: list[TextLine], format: Format | None, formats: dict[str, Format], kinds: Kinds, path: Path | None
) -> tuple[Split, bool]:
    """The speeches by voices, labels, the file's name or a guess, in that order; and if it is a debate."""
    choices = [format] if format else list(formats.values())
    name = label_in_name(path, format) if path else ""
    label = read_label(name, format)
    owner = label.side if label else None
    is_document = any(line.card and not line.slot for line in lines)
    split = split_by_voices(lines, format, formats, kinds)
    if not (split or is_by_sides(lines)):
        split = split_by_names(lines, choices, kinds, owner)
    if not (split or (is_document and owner)):
        split = split_by_sides(lines, format, kinds)
    if not split and label and label.is_coded:
        split = split_by_names([TextLine(name, 1, number=lines[0].number), *lines], choices, kinds, owner)
        for section in split.sections[:1] if split else ():
            section.label = None
    is_word = path is not None and path.suffix.lower() in WORD_FILES
    sides = [] if split else whose_document(lines, owner, is_word=is_word)
    is_known = bool(split or is_document or len(sides) == 1) or is_debate(lines)
    if sides:
        has_plan = any(re.search(r"\bplan\b", line.text, re.I) for line in lines)
        split = one_speech(lines, sides, format or formats["hs-policy" if has_plan else "public-forum"])
        split.unclear = not owner and (len(sides) > 1 or not is_document)
    return split or propose_split(lines, format, formats, kinds), is_known
