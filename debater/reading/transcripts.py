"""Any round in: our own, a transcript, speech documents, captions or a recording. No model is asked."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from debater.core.errors import InputError
from debater.core.flow import Flow
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.text import count_words, one_line
from debater.journal import JOURNAL_FILE, Playbook, read_round, read_text
from debater.journal.paths import user_path
from debater.reading.alignment import align
from debater.reading.captions import is_captions, lines_of_cues, read_cues
from debater.reading.documents import SUFFIXES, files_in, label_in_name, lines_of_documents
from debater.reading.exports import is_our_markdown, lines_of_our_markdown, read_json
from debater.reading.labels import read_label
from debater.reading.lines import MAX_CHARACTERS, TextLine, has_words, lines_of_file, lines_of_text
from debater.reading.passages import passages
from debater.reading.placing import on_sheets, speech_of
from debater.reading.plain import plain_format, split_by_sides
from debater.reading.questions import cross_examination
from debater.reading.sections import Section, Split, split_by_names
from debater.reading.unlabelled import one_speech, propose_split

RECORDINGS = {".mp3", ".wav", ".m4a", ".aac", ".flac", ".ogg", ".opus", ".mp4", ".mov", ".mkv", ".webm"}
CAPTIONS = {".srt", ".vtt"}

_RESOLUTION = re.compile(r"\bresolved ?:[^\n]{10,400}?(?:\.(?=\s|$)(?<![A-Z]\.)|$)", re.I)
_TOPIC = re.compile(r"\W*(?:resolution|motion|topic)\W*:[\s*_]*(.{10,400})", re.I)


@dataclass(frozen=True)
class ReadRound:
    """A round as it was read, with what was guessed or left out."""

    round: Round
    notes: tuple[str, ...] = ()
    complete: bool = True
    """Whether it has every speech of its format."""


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
    playbook = playbook or Playbook()
    format = playbook.format(format) if isinstance(format, str) else format
    files = _files(documents)
    notes: list[str] = []
    if isinstance(source, Path):
        source = user_path(source)
        if source.name == "round.html" and source.with_name(JOURNAL_FILE).is_file():
            source = source.parent
        if source.name == JOURNAL_FILE or (source / JOURNAL_FILE).is_file():
            return _finished(read_round(source), resolution, notes)
        if source.is_dir():
            source, files = _in_folder(source, files)
    if isinstance(source, Path) and source.is_dir():
        lines, notes = lines_of_documents(files, format)
        files = []
    elif isinstance(source, Path) and source.suffix.lower() in RECORDINGS:
        lines = _hear(source, resolution)
        notes.append("The words were transcribed by a machine, which mishears fast speech.")
    elif isinstance(source, Path) and source.suffix.lower() not in {
        *CAPTIONS,
        ".txt",
        ".md",
        ".json",
        ".jsonl",
    }:
        lines = lines_of_file(source)
    else:
        text = read_text(source) if isinstance(source, Path) else source.removeprefix("\ufeff")
        if re.match(r'\s*\{\s*"', text):
            read = read_json(text, format, playbook)
            if isinstance(read, Round):
                return _finished(read, resolution, notes)
            lines = read
        elif is_our_markdown(text):
            lines = lines_of_our_markdown(text)
        elif len(text) <= 4 * MAX_CHARACTERS and is_captions(text):
            lines = lines_of_cues(read_cues(text))
        else:
            lines = lines_of_text(text)
    if not has_words(lines):
        raise InputError(" ".join(("The transcript has no speeches in it.", *notes, "Check the file.")))
    formats, kinds = playbook.formats(), playbook.position_kinds()
    name = label_in_name(source, format) if isinstance(source, Path) and source.is_file() else ""
    split = _split(lines, files, format, formats, kinds, name)
    if not split.sections:
        raise InputError("The transcript has labels, but no words under them. Check the file.")
    notes += split.notes
    if format is None and split.format.name != "plain":
        notes.append(f"Read as {split.format.title or split.format.name}.")
    if (before := sum(count_words(line.spoken) for line in split.preamble)) > 60:
        notes.append(f"The {before} words before the first label are in no speech, and are left out.")
    stated = resolution or _resolution([*split.preamble, *split.sections[0].lines[:8]], kinds)
    return _finished(_round(split, stated, kinds), resolution, notes)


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
    return _round(Split(format, sections), resolution, kinds)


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

    return lines_of_cues(transcribe(path, glossary=resolution))


def _split(
    lines: list[TextLine],
    files: list[Path],
    format: Format | None,
    formats: dict[str, Format],
    kinds: Kinds,
    name: str,
) -> Split:
    choices = [format] if format else list(formats.values())
    notes: list[str] = []
    if files:
        written, notes = lines_of_documents(files, format)
        if documents := split_by_names(written, choices, kinds):
            lines, unread = align(lines, documents.sections, kinds)
            notes += unread
            format = documents.format if any(line.slot for line in lines) else format
        else:
            notes.append("The speech documents are not used: none of them says which speech it is.")
    split = split_by_names(lines, choices, kinds) or split_by_sides(lines, format, kinds)
    label = read_label(name, format)
    if not split and label and label.is_coded:
        split = split_by_names([TextLine(name, 1), *lines], choices, kinds)
    if not split and any(line.card and not line.slot for line in lines):
        has_plan = any(re.search(r"\bplan\b", line.text, re.I) for line in lines)
        event = format or formats["hs-policy" if has_plan else "public-forum"]
        split = one_speech(lines, label.side if label else None, event)
    split = split or propose_split(lines, format, formats, kinds)
    split.notes += notes
    return split


def _resolution(lines: Sequence[TextLine], kinds: Kinds) -> str:
    for line in passages(lines, kinds):
        if topic := _TOPIC.fullmatch(line.text):
            return one_line(topic[1].strip("*_ "))
        if stated := _RESOLUTION.search(line.text.replace("**", "")):
            return one_line(stated[0])
    return ""


def _round(split: Split, resolution: str, kinds: Kinds) -> Round:
    format = split.format
    speeches: list[Speech] = []
    for section in split.sections:
        slot = section.slot
        placed, positions = on_sheets(passages(section.lines, kinds), slot, Flow(format, speeches), kinds)
        speeches.append(speech_of(slot, format.wpm, placed, positions))
    asked = [
        cross_examination(each.questions, each.slot, format) for each in split.sections if each.questions
    ]
    settings = Settings(resolution=resolution, format=format, wpm=format.wpm)
    return Round(settings=settings, speeches=tuple(speeches), cross_examinations=tuple(asked))


def _finished(round: Round, resolution: str, notes: list[str]) -> ReadRound:
    if resolution:
        round = round.but(settings=round.settings.but(resolution=resolution))
    elif not round.resolution:
        notes.append("The transcript does not state the resolution.")
    if not round.speeches:
        raise InputError("The round has no speeches yet. Run it first.")
    missing = [slot.name for slot in round.format.slots if not round.speech(slot.name)]
    if missing:
        notes.append(f"The round is partial: it has no {', '.join(missing)}.")
    return ReadRound(round, tuple(notes), complete=not missing)
