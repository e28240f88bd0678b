"""The researcher writes searches; code runs them and lays out the best cards."""

from itertools import chain, zip_longest

from pydantic import BaseModel

from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.players import briefs
from debater.players.choices import LETTERS, speakable
from debater.players.drafts import Draft
from debater.players.limits import open_kinds, required_positions
from debater.players.prep import Prep

_SURVEY_SEARCHES = 16
_SURVEY_CARDS = 60
_SHEET_SEARCHES = 6
_RANKED = 15
"""Cards per search where the ranker chooses, and so no prompt has to hold them."""


class Searches(BaseModel):
    searches: list[str]


def _tidy(reply: Searches, most: int) -> list[str]:
    return list(filter(None, dict.fromkeys(speakable(search, 40) for search in reply.searches)))[:most]


def subject(prep: Prep) -> str:
    """What the round is about, as words to search for."""
    return briefs.plan_text(prep) or prep.round.resolution.removeprefix("Resolved:").strip()


async def survey(prep: Prep) -> list[Card]:
    """What the library has for a speech that opens positions, so that its strategy rests on real cards."""
    glimpse = await prep.search(subject(prep), 20, "survey")
    searches: list[str] = []
    if not prep.is_small("researcher"):
        reply = await prep.ask(
            "researcher",
            Searches,
            "survey",
            prompt="survey",
            kinds=[prep.kinds[kind] for kind in open_kinds(prep)],
            required=[f"{kind} {topic}".strip() for kind, topic in required_positions(prep)],
            outline=briefs.outline(prep),
            glimpse="\n".join(f"{speakable(card.tag, 30)} ({briefs.filed_as(card)})" for card in glimpse),
            most=_SURVEY_SEARCHES,
        )
        searches = _tidy(reply, _SURVEY_SEARCHES)
    room = min(_SURVEY_CARDS, prep.model("strategist").profile.context_tokens // 500)
    results = [await prep.search(search, 4, "survey") for search in searches]
    return _best_of([*results, glimpse[:8] if searches else glimpse], [], room)


async def research(prep: Prep, draft: Draft) -> str:
    """Decide what to search for. On a sheet that exists, the strategist has already said."""
    assignment = draft.assignment
    if draft.objections or (assignment.new and not draft.found):
        kind = prep.kind(assignment.position)
        if not prep.is_small("researcher"):
            reply = await prep.ask(
                "researcher",
                Searches,
                draft.name,
                assignment=assignment,
                kind=kind,
                plan=assignment.plan or briefs.plan_text(prep),
                leads=briefs.offer(assignment.leads),
                objections=draft.objections,
                tried=list(draft.found),
                most=_SHEET_SEARCHES,
            )
            draft.searches = _tidy(reply, _SHEET_SEARCHES)
        if assignment.new and not draft.searches and not draft.found:
            draft.searches = [
                part_search(prep, draft, part.search) for part in kind.parts if part.card != "none"
            ]
    elif not draft.found:
        draft.searches = list(assignment.searches)
    return "searching" if draft.searches else "nothing to find"


def part_search(prep: Prep, draft: Draft, words: str) -> str:
    """The search for one part of a shell when no model writes one."""
    # A whole plan text would drown out the part's own words, and a resolution ends on its subject.
    topic = " ".join(prep.round.resolution.split()[-3:]) if draft.assignment.plan else subject(prep)
    return f"{draft.assignment.orders or topic} {words}"


async def search(prep: Prep, draft: Draft) -> str:
    """Run the searches, and offer the writer the cards that it has and the best new ones."""
    out = [*draft.elsewhere, *draft.rejected]
    each = max(2, prep.model("writer").profile.candidates)
    if draft.assignment.new and prep.is_small("writer"):
        each = _RANKED
    for query in draft.searches:
        draft.found[query] = await prep.search(query, each, draft.name, out)
    fresh = [draft.found[query] for query in draft.searches]
    draft.searches = []
    held = [line.card for line in draft.lines if line.card]
    best = _best_of([[*held, *draft.assignment.leads]], out, len(LETTERS))
    room = min(len(LETTERS), prep.model("writer").profile.context_tokens // 600)
    for tier in (fresh, [draft.candidates]):
        best += _best_of(tier, [*out, *best], room - len(best))
    draft.candidates = best
    return "found" if best else "none found"


def _best_of(results: list[list[Card]], skip: list[Card], most: int) -> list[Card]:
    """Distinct cards, taking each search's best before any search's second."""
    best: list[Card] = []
    for card in filter(None, chain.from_iterable(zip_longest(*results))):
        if len(best) < most and not is_among(card, (*skip, *best)):
            best.append(card)
    return best
