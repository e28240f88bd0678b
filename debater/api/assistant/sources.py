"""A user's documents and the web: reading an article or a case, and cutting a card from an article."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby, islice
from pathlib import Path

from debater.api.assistant.evidence import CardTable, check_pointers, check_tag
from debater.api.assistant.folders import MOST_LISTED, AllowedFolders
from debater.core.cards import Card, Span
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.core.text import one_line, plain_words, sentence_spans
from debater.desk import pages
from debater.desk.marking import marked
from debater.journal import Playbook
from debater.library.cutting import Article, faults, read_article
from debater.library.cutting.cards import as_printed, card_from
from debater.library.cutting.citing import CiteWords, cited, front_matter, lacks_cite
from debater.models import render_prompt
from debater.models.prompts import block, quote
from debater.prep.scouting.cases import read_case
from debater.prep.scouting.leads import case_cards
from debater.render.labels import FICTION

_MOST_BODY_CHARACTERS = 15_000
"""Five times the median card."""


def listing(folders: AllowedFolders) -> str:
    files = [str(path) for path in islice(folders.listed(), MOST_LISTED)]
    where = f"The folders open to you: {', '.join(map(str, folders.roots))}."
    if not files:
        return (
            f"{where}\nThey have no documents. The user can copy one there, or add --folder to the settings."
        )
    more = f" Only the first {MOST_LISTED} files are listed." * (len(files) == MOST_LISTED)
    return f"{where}{more}\n{block(chr(10).join(files))}"


def article_at(source: str, folders: AllowedFolders) -> Article:
    """The text at a public address, or in an allowed file."""
    if re.match(r"[a-zA-Z][\w+.-]+://", source):
        return _fetched(source)
    return read_article(folders.to_read(source))


@lru_cache(maxsize=8)
def _fetched(address: str) -> Article:
    """Fetched once, so that its sentences keep their numbers from page to page."""
    return read_article(address, public_only=True)


def numbered(article: Article) -> str:
    """The article with its sentences numbered, under what is known of its cite."""
    text = "\n".join(article.paragraphs)
    body = "".join(
        f"({number}) {text[start:end]}" for number, (start, end) in enumerate(sentence_spans(text), 1)
    )
    head = [f"Cite: {article.details or 'unknown'}"]
    if lacks_cite(article):
        head += ["Lines that may give its author and date:", *front_matter(article)]
    return f"{block(chr(10).join(head))}\n{block(body)}"


def cut_from(
    source: str, read: Sequence[str], tag: str, cite: CiteWords | None, folders: AllowedFolders
) -> tuple[Card, list[str]]:
    """A card of the whole paragraphs that hold the words pointed at, and what to check in it."""
    if "://" not in source and folders.is_assistants_work(folders.to_read(source)):
        raise InputError("You wrote that file, so it is not evidence. Cut from what an author published.")
    article = article_at(source, folders)
    article = cited(article, cite) if cite else article
    whole = card_from(article, "\n".join(article.paragraphs), (), ())
    if not read:
        raise InputError("Give the numbers of the sentences to read aloud, as read_source shows them.")
    check_pointers(whole, read)
    spans = marked(whole, read).read_spans
    start, end = _paragraphs_around(spans, article)
    moved = tuple((low - start, min(high, end) - start) for low, high in spans if low < end)
    card = card_from(article, whole.text[start:end], moved, moved).but(tag=one_line(tag))
    check_tag(card.tag, card, "")
    card = as_printed(card, article)
    return card, [*faults(card), *_unused(cite, card)]


def _unused(cite: CiteWords | None, card: Card) -> list[str]:
    """A caution for the words that were offered for the cite, and are not in it."""
    offered = (*cite.authors, cite.standing, cite.date, cite.title) if cite else ()
    left = [
        quote(each[:120]) for each in offered if not set(plain_words(each)) <= set(plain_words(card.cite))
    ]
    return [
        f"The cite does not use {', '.join(left)}. `cite` fills only what the source's own details lack, "
        "with words that it prints."
    ] * bool(left)


def _paragraphs_around(spans: Sequence[Span], article: Article) -> Span:
    starts = [0, *accumulate(len(paragraph) + 1 for paragraph in article.paragraphs)]
    first = max(at for at, start in enumerate(starts) if start <= spans[0][0])
    last = max(at for at, start in enumerate(starts) if start < spans[-1][1])
    if any(first < gap <= last for gap in article.gaps):
        raise InputError("Some of the source is missing between those sentences. Cut from one side of it.")
    if starts[last + 1] - starts[first] > _MOST_BODY_CHARACTERS and first < last:
        raise InputError(
            "Those sentences are too far apart for one card. Cut from one stretch of paragraphs."
        )
    return starts[first], starts[last + 1] - 1


def scouted(path: Path, side: Side | None, format: str, book: Playbook, table: CardTable) -> str:
    """A case as it is heard, with each card's id and what code noticed, and how to scout it."""
    case = read_case(path, book, side=side, format=format or None)
    table.note(case.speech.cards)
    leads = {each.card.id: each.weaknesses for each in case_cards(case)}
    kinds = {position.name: position.kind for position in case.speech.positions}
    # Of the command line's options, only the side and the format can be given here.
    notes = (note.removesuffix(" Set the year (--today).") for note in case.notes)
    rows = [f"Note: {note.replace('(--', '(')}" for note in notes]
    for sheet, moves in groupby(case.speech.moves, lambda move: move.position):
        rows.append(f"Sheet: {sheet} (its kind is guessed: {kinds[sheet]})")
        for move in moves:
            rows.append(one_line(f"{move.signpost} {move.text}"))
            for card in move.cards:
                rows.append(f"  Card {card.id}, {card.spoken_cite} ({pages.source(card)}) reads: {card.read}")
                rows += [f"  Code noticed: {lead.point}" for lead in leads[card.id]]
    fiction = FICTION if any(card.origin.fiction for card in case.speech.cards) else ""
    prompt = render_prompt(
        book,
        "scout/case",
        case=case,
        side=case.speech.side.opponent.full_name,
        ours=False,
        outline="\n".join(rows),
    )
    return "\n\n".join(filter(None, (prompt.system, fiction, scouting_guide(book), prompt.user)))


def scouting_guide(book: Playbook) -> str:
    return render_prompt(book, "assistant/scout", pages="").user
