"""`debater evidence`: add, search, export and remove cards."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.evidence_sources import cut, pull
from debater.cli.options import JsonOption, LibraryOption, print_json, tell
from debater.core.defaults import ADD_EVIDENCE

if TYPE_CHECKING:
    from debater.core.cards import Card
    from debater.library import Library

PracticeOption = Annotated[
    bool, typer.Option("--practice", help="Use the practice packet, which is fiction.")
]

_SHOWN_WORDS = 70


def register(app: typer.Typer) -> None:
    evidence = typer.Typer(no_args_is_help=True)
    for command in (add, search, export, sources, remove, pull, cut):
        evidence.command()(command)
    app.add_typer(evidence, name="evidence", help="Build and search your library of cards.")


def add(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Word files; Parquet, JSON Lines or CSV rows; folders; zips."),
    ],
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add cards to a library."""
    from rich.console import Console
    from rich.text import Text

    from debater.core.text import counted, one_line
    from debater.library import Library

    cards = Library(library)
    with Console(stderr=True).status("Opening the library") as status:
        report = cards.add(
            *paths,
            progress=lambda name, found: status.update(Text(one_line(f"{found:,} cards; reading {name}"))),
        )
    if as_json:
        print_json(asdict(report) | {"library": str(cards.path), "cards": len(cards)})
    else:
        _say(f"{report}\n{cards.path} holds {counted(len(cards), 'card')}.")


def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="Words or a claim.")],
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many cards.")] = 10,
    side: Annotated[
        str | None, typer.Option(metavar="aff|neg", help="Leave out the other side's cuts.")
    ] = None,
    since: Annotated[int | None, typer.Option(metavar="YEAR", help="Cards from this year on.")] = None,
    until: Annotated[int | None, typer.Option(metavar="YEAR", help="Cards up to this year.")] = None,
    event: Annotated[str | None, typer.Option(metavar="cx|ld|pf", help="Cards read in this event.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Cards from this source.")] = None,
    embeddings: Annotated[bool, typer.Option(help="Reorder the best matches by meaning.")] = True,
    engine: Annotated[str, typer.Option(metavar="NAME", help="bm25, or ducksearch with its extra.")] = "bm25",
    library: LibraryOption = None,
    practice: PracticeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find the best cards for a query."""
    from debater.core.text import counted
    from debater.library import card_json

    cards = _opened(library, practice, engine)
    found = cards.search(
        query, top, side=side, since=since, until=until, event=event, source=source, embeddings=embeddings
    )
    if as_json:
        print_json([card_json(card) for card in found])
    elif found:
        _say("\n\n".join(_listing(rank, card) for rank, card in enumerate(found, 1)))
    if not found:
        advice = "Try fewer filters." if side or since or until or event or source else ADD_EVIDENCE
        tell(f'No cards match "{query[:80]}" in {cards.path} ({counted(len(cards), "card")}). {advice}')


def export(library: LibraryOption = None, practice: PracticeOption = False) -> None:
    """Print every card as JSON, one to a line. `add` reads this back unchanged."""
    for row in _opened(library, practice).export():
        # Escapes keep a card on one line for tools that also split at U+2028.
        sys.stdout.write(json.dumps(row) + "\n")


def sources(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List where the cards came from."""
    found = _opened(library).sources()
    if as_json:
        print_json([source._asdict() for source in found])
    else:
        _say("\n".join(f"{source.cards:>9,}  {source.name}" for source in found) or "The library is empty.")


def remove(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A name that `sources` lists.")],
    library: LibraryOption = None,
) -> None:
    """Remove a source's cards. Those that another source has too will stay."""
    from debater.core.text import counted

    cards = _opened(library)
    removed = cards.remove(source)
    _say(
        f"Removed {counted(removed, 'cut')} from {source}. {cards.path} holds {counted(len(cards), 'card')}."
    )


def _opened(path: Path | None, practice: bool = False, engine: str = "bm25") -> "Library":
    from debater.core.errors import InputError
    from debater.library import Library, practice_packet

    if path and practice:
        raise InputError("The practice packet never mixes with a library. Give --practice or --library.")
    library = Library(Library.practice().path if practice else path, engine=engine)
    if not library.path.exists():
        raise InputError(f"There is no library at {library.path}. {ADD_EVIDENCE}")
    if library.is_practice:
        tell(practice_packet().notice)
    return library


def _listing(rank: int, card: "Card") -> str:
    import shutil
    import textwrap

    from debater.core.text import one_line

    origin, words = card.origin, card.read.split()
    facts = [card.spoken_cite, "FICTION" * origin.fiction, origin.side or "", origin.source, card.id]
    read = " ".join(words[:_SHOWN_WORDS]) + " …" * (len(words) > _SHOWN_WORDS)
    width = max(40, min(shutil.get_terminal_size().columns, 110))
    lines = (card.tag or "(no tag)", " · ".join(filter(None, facts)), read)
    return "\n".join(
        textwrap.fill(one_line(line), width, initial_indent=indent, subsequent_indent="    ")
        for line, indent in zip(lines, (f"{rank:>2}. ", "    ", "    "), strict=True)
    )


def _say(text: str) -> None:
    from debater.core.text import printable

    print(printable(text))
