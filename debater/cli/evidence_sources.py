"""`debater evidence pull` and `cut`: cards from the public corpus, and from an article."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import (
    EstimateOption,
    JsonOption,
    LibraryOption,
    ModelOption,
    PlaybookOption,
    print_json,
    tell,
)


def pull(
    full: Annotated[bool, typer.Option("--full", help="The whole set, not the deduplicated one.")] = False,
    season: Annotated[
        list[int] | None,
        typer.Option(metavar="YEAR", help="Keep the season that starts in this year. Repeat it for more."),
    ] = None,
    event: Annotated[
        list[str] | None, typer.Option(metavar="cx|ld|pf", help="Keep this event. Repeat it for more.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="State the size and stop.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before downloading.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Download OpenDebateEvidence into a library. Run it again to resume."""
    from debater.core.errors import InputError
    from debater.core.text import counted
    from debater.library import Library
    from debater.library.pull import Pull, PullReport

    cards = Library(library)
    download = Pull(cards, full=full, seasons=season or (), events=event or ())
    tell(str(download))
    stated = {"repository": download.repository, "download_bytes": download.download_bytes}
    report = PullReport()
    if download.files and not dry_run:
        download.check_disk()
        if not yes and sys.stdin.isatty() and sys.stderr.isatty():
            typer.confirm("Download it?", default=True, abort=True, err=True)
        report = download.run(tell)
        for name, reason in report.skipped:
            tell(f"Skipped {name}: {reason}.")
        if download.files and not report.files:
            raise InputError("None of the files could be read. Run the command again, or pull the other set.")
    if as_json:
        print_json(stated | asdict(report) | {"library": str(cards.path), "cards": len(cards)})
    elif not dry_run:
        print(f"Added {counted(report.new_cards, 'card')}. {cards.path} holds {counted(len(cards), 'card')}.")


def cut(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A PDF, web page, text file or URL.")],
    claim: Annotated[str, typer.Option(metavar="TEXT", help="What the card should prove.")],
    words: Annotated[int, typer.Option(metavar="N", min=1, help="The most words to highlight.")] = 80,
    author: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An author, in place of the source's own.")
    ] = None,
    qualifications: Annotated[str, typer.Option(metavar="TEXT", help="The author's qualifications.")] = "",
    date: Annotated[str, typer.Option(metavar="TEXT", help="The date, in place of the source's own.")] = "",
    title: Annotated[str, typer.Option(metavar="TEXT", help="The title, in place of the source's own.")] = "",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the card as a .docx.")] = None,
    add: Annotated[bool, typer.Option(help="Add the card to the library.")] = True,
    model: ModelOption = None,
    playbook: PlaybookOption = None,
    library: LibraryOption = None,
    estimate: EstimateOption = False,
    as_json: JsonOption = False,
) -> None:
    """Cut a card from an article and add it to a library."""
    from rich.console import Console

    from debater import render
    from debater.api.cutting import estimate_cut
    from debater.core.errors import InputError
    from debater.journal import Playbook
    from debater.journal.files import write_whole
    from debater.library import Library, card_json, cutting
    from debater.models import Calls, default_debater, parse_model
    from debater.render.word import cards_document

    if out and (out.suffix.lower() != ".docx" or out.exists()):
        raise InputError(f"{out} exists already or is not a .docx. Give --out a new name that ends in .docx.")
    given = {"authors": author, "qualifications": qualifications, "date": date, "title": title}
    article = cutting.read_article(source).but(**{name: value for name, value in given.items() if value})
    cutter = parse_model(model or default_debater())
    if estimate:
        cost = estimate_cut(article, model)
        print_json(cost.to_json()) if as_json else print(cost)
        return
    card = cutting.cut(
        article, claim, cutter, words=words, calls=Calls(notify=tell), playbook=Playbook(playbook)
    )
    warnings = [*cutting.faults(card), *cutting.cautions(cutter)]
    if as_json:
        print_json(card_json(card) | {"warnings": warnings})
    else:
        render.show_card(Console(), card, full=True)
    for warning in warnings:
        tell(f"Warning: {warning}")
    if out:
        tell(f"Wrote {write_whole(out, cards_document('', [card]))}")
    if add:
        cards = Library(library)
        report = cards.add_cards([card], card.origin.source)
        if report.skipped:
            raise InputError("\n".join(report.skipped_lines()))
        tell(f"{'Added it to' if report.new_cuts else 'It is already in'} {cards.path}.")
