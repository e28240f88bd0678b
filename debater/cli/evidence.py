"""`debater evidence`: adding, following, exporting and removing cards."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.evidence_cards import browse, edit, show
from debater.cli.evidence_options import PracticeOption, opened, reading, say
from debater.cli.evidence_search import answers, search
from debater.cli.evidence_sources import cut, pull
from debater.cli.options import JsonOption, LibraryOption, print_json

if TYPE_CHECKING:
    from debater.library import AddReport, Library, RepairReport, SyncReport

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]


def register(app: typer.Typer) -> None:
    evidence = typer.Typer(no_args_is_help=True)
    for command in (
        add,
        sync,
        search,
        answers,
        browse,
        show,
        edit,
        export,
        sources,
        remove,
        repair,
        pull,
        cut,
    ):
        evidence.command()(command)
    app.add_typer(evidence, name="evidence", help="Build, search and keep your library of cards.")


def add(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Word files; Parquet, JSON Lines or CSV rows; folders; zips."),
    ],
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add cards to a library."""
    from debater.library import Library

    cards = Library(library)
    with reading() as progress:
        report = cards.add(*paths, progress=progress)
    _report(report, cards, as_json)


def sync(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Your squad's files.")],
    dry_run: DryRunOption = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Follow a folder's new, edited, renamed and deleted files."""
    from debater.library import Library

    cards = Library(library)
    with reading() as progress:
        report = cards.sync(folder, dry_run=dry_run, progress=progress)
    _report(report, cards, as_json)


def repair(dry_run: DryRunOption = False, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Split each body that has another author's card glued into it."""
    cards = opened(library)
    with reading() as progress:
        report = cards.repair(dry_run=dry_run, progress=progress)
    _report(report, cards, as_json)


def _report(report: "AddReport | SyncReport | RepairReport", cards: "Library", as_json: bool) -> None:
    from debater.core.text import counted

    if as_json:
        print_json(asdict(report) | {"library": str(cards.path), "cards": len(cards)})
    else:
        say(f"{report}\n{cards.path} holds {counted(len(cards), 'card')}.")


def export(library: LibraryOption = None, practice: PracticeOption = False) -> None:
    """Print every card as JSON, one to a line. `add` reads this back unchanged."""
    for row in opened(library, practice).export():
        # Escapes keep a card on one line for tools that also split at U+2028.
        sys.stdout.write(json.dumps(row) + "\n")


def sources(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List where the cards came from."""
    found = opened(library).sources()
    if as_json:
        print_json([source._asdict() for source in found])
    else:
        say("\n".join(f"{source.cards:>9,}  {source.name}" for source in found) or "The library is empty.")


def remove(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A name that `sources` lists.")],
    library: LibraryOption = None,
) -> None:
    """Remove a source's cards. Those that another source has too will stay."""
    from debater.core.text import counted

    cards = opened(library)
    removed = cards.remove(source)
    say(f"Removed {counted(removed, 'cut')} from {source}. {cards.path} holds {counted(len(cards), 'card')}.")
