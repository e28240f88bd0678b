"""Each entrant's files on each side, read once for the whole tournament."""

from collections.abc import Mapping

from debater.api import setup
from debater.api.files import check_cases, files_for
from debater.core.blocks import Files
from debater.core.errors import InputError
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.journal import Playbook
from debater.lab.tournament.plan import Plan

Shelf = Mapping[tuple[str, Side], Files]
"""By an entrant's name and a side."""


def read_shelf(plan: Plan) -> Shelf:
    """The files that a plan names, or an error for any that would stop an entrant's rounds."""
    book = Playbook(plan.playbook)
    format = book.format(plan.format)
    bare = Settings(resolution="", format=format, wpm=plan.wpm or format.wpm)
    library = setup.source_library(next(iter(plan.resolutions), ""), plan.library or None)
    read: dict[tuple[tuple[str, ...], Side], Files] = {}
    shelf: dict[tuple[str, Side], Files] = {}
    for name, entrant in plan.entrants.items():
        seated = bare.but(cases={format.slot(slot).name: "" for slot in entrant.cases})
        given = {side: read.get((entrant.sources(side), side), entrant.sources(side)) for side in Side}
        try:
            settings, found = files_for(seated, given, entrant.files_only or (), library, book)
            check_cases(settings)
        except InputError as error:
            raise InputError(f'For "{name}": {error}') from None
        for files in found:
            shelf[name, files.side] = read[entrant.sources(files.side), files.side] = files
    if len(set(plan.resolutions)) > 1:
        _refuse_cases(shelf, format.slots[0].name)
    return shelf


def _refuse_cases(shelf: Shelf, opening: str) -> None:
    for (name, _), files in shelf.items():
        if any(block.use == "shell" and block.speech == opening for block in files.blocks):
            raise InputError(
                f'The files of "{name}" hold a {opening}, which fits one resolution. '
                "Write a tournament file for each resolution."
            )


def summaries(shelf: Shelf) -> list[str]:
    """What was found in each set of files, and which entrants have it."""
    holders: dict[int, tuple[Files, list[str]]] = {}
    for (name, _), files in shelf.items():
        holders.setdefault(id(files), (files, []))[1].append(name)
    return [
        " ".join([f"For {', '.join(names)}: {files.summary}", *files.remarks[:3]])
        + f' "debater files" lists {len(files.remarks) - 3} more remarks.' * (len(files.remarks) > 3)
        for files, names in holders.values()
    ]
