"""`debater evidence show`, `browse` and `edit`: reading and correcting cards."""

from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.evidence_options import PracticeOption, opened, say
from debater.cli.options import JsonOption, LibraryOption, print_json, tell

if TYPE_CHECKING:
    from debater.core.cards import Card
    from debater.library import Listing, WholeCard

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="A card's id, or the start of it.")]

_MOST_CUTS = 10


def show(
    card_id: IdArgument,
    library: LibraryOption = None,
    practice: PracticeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print one card whole, with its marks and its other cuts."""
    whole = opened(library, practice).show(card_id)
    if as_json:
        print_json(whole.json())
        return
    say(_head(whole.card) + "\n")
    _print_body(whole.card)
    if others := whole.other_cuts:
        say("\nOther cuts:")
        for cut in others[:_MOST_CUTS]:
            say(f"  {_tag(cut)}\n    {_place(cut)}")
        if len(others) > _MOST_CUTS:
            say(f"  and {len(others) - _MOST_CUTS:,} more, which --json lists")
    _print_foot(whole)


def browse(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help="A file, as listed.")] = None,
    headings: Annotated[
        list[str] | None, typer.Argument(metavar="[HEADING]...", help="Its headings, outermost first.")
    ] = None,
    page: Annotated[int, typer.Option(metavar="N", help="Which page.")] = 1,
    per_page: Annotated[int, typer.Option(metavar="N", help="How many to a page.")] = 50,
    library: LibraryOption = None,
    practice: PracticeOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the files, or the headings and cards in one."""
    listing = opened(library, practice).browse(source, *headings or (), page=page, per_page=per_page)
    if as_json:
        print_json(listing.json())
    else:
        say(_listed(listing))


def edit(
    card_id: IdArgument,
    tag: Annotated[str | None, typer.Option(metavar="TEXT", help="The new tag.")] = None,
    cite: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The full cite, which gives the author and year.")
    ] = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="The name to say aloud.")] = None,
    year: Annotated[int | None, typer.Option("--year", metavar="YEAR", help="The year to say.")] = None,
    side: Annotated[str | None, typer.Option(metavar="aff|neg|none", help="Whose card it is.")] = None,
    heading: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Repeat for each level, outermost first.")
    ] = None,
    highlight: Annotated[
        list[str] | None,
        typer.Option(metavar="WORDS", help='Words to read, or "first words ... last words". Repeat it.'),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Change only this source's cuts.")
    ] = None,
    undo: Annotated[
        int,
        typer.Option(
            "--undo", count=True, show_default=False, metavar="", help="Take back the last edit. Repeat it."
        ),
    ] = 0,
    library: LibraryOption = None,
    practice: PracticeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Correct a card's tag, cite, side, headings or highlighting. Its body never changes."""
    from debater.core.errors import InputError
    from debater.core.text import counted

    if undo and any(each is not None for each in (tag, cite, author, year, side, heading, highlight, source)):
        raise InputError("--undo takes back a whole edit, so give it alone.")
    cards = opened(library, practice)
    before = cards.show(card_id)
    whole = (
        cards.undo(card_id, undo)
        if undo
        else cards.edit(
            card_id,
            tag=tag,
            cite=cite,
            author=author,
            year=year,
            side=side,
            headings=heading,
            highlight=highlight,
            source=source,
        )
    )
    if as_json:
        print_json(whole.json())
        return
    say(f"Took back {counted(undo, 'edit')}." if undo else whole.change_from(before))
    say(f"\n{_head(whole.card)}\nRead aloud: {whole.card.read}")
    _print_foot(whole)


def _tag(card: "Card") -> str:
    from debater.core.text import one_line

    return one_line(card.tag) or "(no tag)"


def _place(card: "Card") -> str:
    origin = card.origin
    filed = " › ".join([origin.source, *origin.headings])
    return " · ".join(filter(None, [card.spoken_cite, "FICTION" * origin.fiction, origin.side, filed]))


def _head(card: "Card") -> str:
    return f"{_tag(card)}\n{_place(card)} · {card.id}\n{card.cite}"


def _print_body(card: "Card") -> None:
    """In a terminal the marks are styles. Elsewhere they are signs around the words."""
    from rich.console import Console
    from rich.text import Text

    from debater.core.cards import covers, merge_spans
    from debater.core.text import printable
    from debater.render.labels import stretches

    console = Console(soft_wrap=True)
    if console.is_terminal and not console.no_color:
        body, at = Text(), 0
        for piece in stretches(card):
            marked = "black on yellow" * covers(card.highlight, at)
            looks = (marked, "underline" * (piece.underline or piece.emphasis), "bold" * piece.emphasis)
            body.append(printable(piece.text), " ".join(filter(None, looks)))
            at += len(piece.text)
        console.print(body)
        return
    letters = [*card.text]
    for spans, opening, closing in (
        (card.highlight, "[[", "]]"),
        (merge_spans((*card.underline, *card.emphasis)), "__", "__"),
    ):
        for start, end in spans:
            letters[start] = opening + letters[start]
            letters[end - 1] += closing
    is_marked = bool(card.highlight or card.underline or card.emphasis)
    say("".join(letters) + "\n\n[[highlighted]], __underlined__" * is_marked)


def _print_foot(whole: "WholeCard") -> None:
    if whole.edits:
        made = "; then ".join(", ".join(fields) for fields in whole.edits)
        say(f"\nEdited: {made}. To take back the last: debater evidence edit {whole.card.id} --undo")
    for warning in filter(None, [whole.doubt, *whole.warnings]):
        tell(f"Warning: {warning}")


def _listed(listing: "Listing") -> str:
    from debater.core.text import counted, one_line

    lines = [f"{section.cards:>9,}  {one_line(section.name)}" for section in listing.sections]
    if listing.source is None:
        lines = lines or ["The library is empty."]
    else:
        title = " › ".join([listing.source, *listing.headings])
        lines.insert(0, one_line(f"{title}: {counted(listing.card_count, 'card')}"))
    above = None
    for card in listing.cards:
        if (headings := card.origin.headings[len(listing.headings) :]) != above:
            lines += ["", one_line(" › ".join(headings))] if headings else [""]
            above = headings
        lines.append(f"  {card.id}  {_tag(card)} ({one_line(card.spoken_cite)})")
    if listing.pages > 1:
        onward = f" Next: --page {listing.page + 1}" * (listing.page < listing.pages)
        lines += ["", f"Page {listing.page:,} of {listing.pages:,}.{onward}"]
    return "\n".join(lines)
