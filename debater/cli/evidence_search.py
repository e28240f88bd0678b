"""`debater evidence search`: finding cards, and `answers`: finding those against a claim."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.evidence_options import PracticeOption, opened, say
from debater.cli.options import JsonOption, LibraryOption, print_json, tell
from debater.core.defaults import ADD_EVIDENCE
from debater.core.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from debater.core.cards import Card

_SHOWN_WORDS = 70

TopOption = Annotated[int, typer.Option(metavar="N", min=1, help="How many cards.")]
SideOption = Annotated[str | None, typer.Option(metavar="aff|neg", help="Leave out the other side's cuts.")]
SinceOption = Annotated[int | None, typer.Option(metavar="YEAR", help="Cards from this year on.")]
UntilOption = Annotated[int | None, typer.Option(metavar="YEAR", help="Cards up to this year.")]
EventOption = Annotated[str | None, typer.Option(metavar="cx|ld|pf", help="Cards read in this event.")]
SourceOption = Annotated[str | None, typer.Option(metavar="NAME", help="Cards from this source.")]
OutOption = Annotated[Path | None, typer.Option(metavar="FILE.docx", help="Write the cards to a Word file.")]
PickOption = Annotated[
    str | None, typer.Option(metavar="1,3-5", help="With --out: only these cards, in this order.")
]


def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="Words, a claim, or an author and year.")],
    top: TopOption = 10,
    side: SideOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    event: EventOption = None,
    source: SourceOption = None,
    embeddings: Annotated[bool, typer.Option(help="Reorder the best matches by meaning.")] = True,
    engine: Annotated[str, typer.Option(metavar="NAME", help="bm25, or ducksearch with its extra.")] = "bm25",
    out: OutOption = None,
    pick: PickOption = None,
    library: LibraryOption = None,
    practice: PracticeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find the best cards for a query."""
    from debater.core.text import counted

    picked = _picked(pick, out)
    cards = opened(library, practice, engine)
    found = cards.search(
        query, top, side=side, since=since, until=until, event=event, source=source, embeddings=embeddings
    )
    if out:
        _write(out, query, found, picked)
    _show([(card, "") for card in found], as_json)
    if not found:
        advice = "Try fewer filters." if side or since or until or event or source else ADD_EVIDENCE
        tell(f'No cards match "{query[:80]}" in {cards.path} ({counted(len(cards), "card")}). {advice}')


def answers(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="The other side's claim, or a card's id.")],
    supports: Annotated[bool, typer.Option("--supports", help="Find cards for the claim instead.")] = False,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="Have this model search and read. It takes two calls.")
    ] = None,
    top: TopOption = 5,
    side: SideOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    event: EventOption = None,
    source: SourceOption = None,
    out: OutOption = None,
    pick: PickOption = None,
    library: LibraryOption = None,
    practice: PracticeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find cards against a claim or a card, and say why each is thought to be."""
    import re

    from debater.models import Calls
    from debater.render.labels import usage_line

    picked = _picked(pick, out)
    cards = opened(library, practice)
    # An id may be cut short, but then needs a digit, which no word has.
    is_id = re.fullmatch(r"(?i)\s*(?:[0-9a-f]{16}|(?=.*\d)[0-9a-f]{6,15})\s*", claim)
    target = cards.show(claim.strip()).card if is_id else claim
    calls = Calls(notify=tell)
    found = cards.answers(
        target,
        top,
        supports=supports,
        side=side,
        since=since,
        until=until,
        event=event,
        source=source,
        model=model,
        calls=calls,
    )
    if out:
        title = target if isinstance(target, str) else target.tag
        _write(out, title if supports else f"AT: {title}", [card for card, _ in found], picked)
    _show(found, as_json)
    guessed = "No capable model read these, and many such guesses are wrong. Name one with --model."
    tell(usage_line(calls.usage) if calls.usage.calls else guessed)
    if not found:
        tell(
            f'No card in {cards.path} seems to {"support" if supports else "answer"} "{claim[:80]}". '
            '"debater evidence search" lists every card on the subject.'
        )


def _picked(pick: str | None, out: Path | None) -> list[int]:
    """The numbers that --pick names, in its order. Empty for every card."""
    import re

    if out and out.suffix.lower() != ".docx":
        raise InputError(f"--out writes a Word file, and {out.name} is not one. End its name in .docx.")
    if pick is None:
        return []
    if not out:
        raise InputError("--pick chooses the cards to write to Word. Name the file with --out FILE.docx.")
    numbers: list[int] = []
    for part in pick.replace(",", " ").split() or [""]:
        run = re.fullmatch(r"([1-9]\d{0,3})(?:-([1-9]\d{0,3}))?", part)
        if not run or int(run[2] or run[1]) < int(run[1]):
            raise InputError(f'--pick "{pick[:40]}" is not a list of numbers. Write it as in --pick 1,3-5.')
        numbers += range(int(run[1]), int(run[2] or run[1]) + 1)
    return list(dict.fromkeys(numbers))


def _write(out: Path, title: str, found: "Sequence[Card]", picked: list[int]) -> None:
    from debater.core.text import counted
    from debater.journal import write_whole
    from debater.render.word import cards_document

    if not found:
        raise InputError(f"No card was found, so {out} was not written. Try other words.")
    if picked and max(picked) > len(found):
        raise InputError(
            f"--pick names card {max(picked)}, and the search found {len(found)}. Pick again, or raise --top."
        )
    cards = [found[number - 1] for number in picked] or found
    tell(f"Wrote {counted(len(cards), 'card')} to {write_whole(out, cards_document(title[:200], cards))}")


def _show(found: "Sequence[tuple[Card, str]]", as_json: bool) -> None:
    """Print cards, each with the reason that it was chosen for, if it has one."""
    from debater.library import card_json
    from debater.library.doubts import doubt

    if as_json:
        print_json(
            [card_json(card) | {"doubt": doubt(card)} | ({"why": why} if why else {}) for card, why in found]
        )
    elif found:
        say("\n\n".join(_listing(rank, card, why, doubt(card)) for rank, (card, why) in enumerate(found, 1)))


def _listing(rank: int, card: "Card", why: str, doubt: str) -> str:
    import shutil
    import textwrap

    from debater.core.text import one_line

    origin, words = card.origin, card.read.split()
    facts = [card.spoken_cite, "FICTION" * origin.fiction, origin.side or "", origin.source, card.id]
    read = " ".join(words[:_SHOWN_WORDS]) + " …" * (len(words) > _SHOWN_WORDS)
    width = max(40, min(shutil.get_terminal_size().columns, 110))
    lines = [card.tag or "(no tag)", " · ".join(filter(None, facts)), read]
    lines += [f"{label}: {text}" for label, text in (("Why", why), ("Check", doubt)) if text]
    return "\n".join(
        textwrap.fill(
            one_line(line), width, initial_indent="    " if at else f"{rank:>2}. ", subsequent_indent="    "
        )
        for at, line in enumerate(lines)
    )
