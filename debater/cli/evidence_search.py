"""`debater evidence search`: finding cards."""

from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.evidence_options import PracticeOption, opened, say
from debater.cli.options import JsonOption, LibraryOption, print_json, tell
from debater.core.defaults import ADD_EVIDENCE

if TYPE_CHECKING:
    from debater.core.cards import Card

_SHOWN_WORDS = 70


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

    cards = opened(library, practice, engine)
    found = cards.search(
        query, top, side=side, since=since, until=until, event=event, source=source, embeddings=embeddings
    )
    if as_json:
        print_json([card_json(card) for card in found])
    elif found:
        say("\n\n".join(_listing(rank, card) for rank, card in enumerate(found, 1)))
    if not found:
        advice = "Try fewer filters." if side or since or until or event or source else ADD_EVIDENCE
        tell(f'No cards match "{query[:80]}" in {cards.path} ({counted(len(cards), "card")}). {advice}')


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
