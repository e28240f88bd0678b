"""Giving a round's sides their files, and what became of them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from debater.api.files_report import FilesReport, files_report
from debater.core.blocks import Files
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.sides import Side, side_named
from debater.core.text import counted
from debater.journal import Playbook
from debater.library import Library
from debater.reading.documents import left_unread
from debater.reading.files import Sources, read_files
from debater.reading.matching import Names

__all__ = ["FilesReport", "GivenFiles", "check_cases", "files_for", "files_report", "seating_warning"]

GivenFiles = Files | Sources | None
"""What `read_files` takes, or what it gave."""


def files_for(
    settings: Settings,
    given: Mapping[Side, GivenFiles],
    only: Iterable[str] | str,
    library: Library | str | Path | None,
    book: Playbook,
) -> tuple[Settings, list[Files]]:
    """The settings with these files, and the files as read, which the round's folder must keep."""
    kept_to = set()
    for name in [only] if isinstance(only, str) else only:
        if (side := side_named(str(name))) is None:
            raise InputError(f'There is no side called "{name}" to keep to its files. Choose aff or neg.')
        kept_to.add(side)
    found = []
    for side, files in given.items():
        if not files:
            continue
        if not isinstance(files, Files):
            files = read_files(
                files, side, format=settings.format, library=library, playbook=book, wpm=settings.wpm
            )
        speeches = {"", *(slot.name for slot in settings.format.slots)}
        if files.side is not side or any(block.speech not in speeches for block in files.blocks):
            raise InputError(f"The {side}'s files were read for another side or format. Read them again.")
        settings = settings.with_files(files, only=settings.is_kept_to_files(side))
        found.append(files)
    for side in sorted(kept_to):
        if side not in settings.files:
            raise InputError(f"The {side} is kept to its files, and has none. Give them with --{side}-files.")
        settings = settings.but(files=settings.files | {side: settings.files[side].but(only=True)})
    return settings, found


def check_cases(settings: Settings, given: int = 0) -> None:
    """Raise if a side is kept to files that lack the case which it has yet to read."""
    for slot in settings.format.slots[given : 1 if settings.case_only else None]:
        is_due = slot.opens and not slot.answers and slot.name not in (*settings.humans, *settings.cases)
        index = settings.files.get(slot.side)
        if is_due and index and index.only and all(block.use != "shell" for block in index.blocks):
            raise InputError(
                f"The {slot.side} is kept to its files, which hold no {slot.name}. Add one under the heading "
                f'"{slot.name}", seat one with --case, or leave out --files-only.'
            )


def seating_warning(round: Round, slot: str, path: Path, book: Playbook) -> str:
    """What to say of a document about to be seated as a speech, such as a card that was not read, or ""."""
    unread = left_unread(path, round.format, slot)
    return " ".join(filter(None, [*unread, _looks_like_files(round, slot, path, book)]))


def _looks_like_files(round: Round, slot: str, path: Path, book: Playbook) -> str:
    rules = round.format.slot(slot)
    try:
        files = read_files(path, rules.side, format=round.format, playbook=book)
    except InputError:
        return ""
    blocks = [block for block in files.blocks if block.speech in {"", rules.name}]
    names = Names(book.position_kinds())
    theirs = (each for each in blocks if each.whose is rules.side.opponent and names.subject(each.position))
    unrun = list(dict.fromkeys(block.position for block in theirs if not names.sheets(block, round.flow)))
    seconds = sum(block.words for block in blocks) * 60 / round.settings.wpm
    if unrun:
        cause = f"it answers {counted(len(unrun), 'position')} that nobody has run ({', '.join(unrun[:3])})"
    elif blocks and seconds < rules.seconds / 3 and (rules.answers or len(blocks) == 1):
        cause = f"it fills only about {seconds:.0f} of {rules.seconds} seconds"
    else:
        return ""
    return (
        f"The document for the {rules.name} is read as the whole speech, and {cause}. If it holds shells or "
        f"blocks, give it with --{rules.side}-files in place of --case: the team then reads those that fit, "
        "and fills the rest of its time."
    )
