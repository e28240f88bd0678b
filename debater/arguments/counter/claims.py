"""Several claims, and a vote among them."""

import asyncio

from debater.arguments.counter.brief import Brief, affirms
from debater.arguments.counter.replies import LETTERS, Claims, vote
from debater.core.counters import Candidate
from debater.core.text import plain_words
from debater.models import together

CLAIMS = 5
VOTERS = 3
_TAGS_SHOWN = 12
_OPENINGS = ("They overlook that", "That would do harm, because", "The trouble with that is that")


async def ranked_claims(brief: Brief) -> list[Candidate]:
    """Claims against the proposition, most votes first. A tie goes to the one written first."""
    different: dict[tuple[str, ...], str] = {}
    for claim in await _claims(brief):
        different.setdefault(tuple(plain_words(claim)), claim)
    claims = list(different.values())
    claims = [claim for claim in claims if not await affirms(claim, brief.proposition)] or claims
    votes: list[str] = []
    majority, voters = VOTERS // 2 + 1, min(VOTERS, len(claims))
    if voters > 1:
        votes = await together(*(_vote(brief, claims, voter) for voter in range(majority)))
    # The other voters are asked only if they could change the result.
    if len(set(votes)) > 1:
        votes += await together(*(_vote(brief, claims, voter) for voter in range(majority, voters)))
    ranked = sorted(claims, key=votes.count, reverse=True)
    return [Candidate(text=claim, votes=votes.count(claim)) for claim in ranked]


async def _claims(brief: Brief) -> list[str]:
    if brief.small:
        return [await brief.sentence("claims", opening, number=n) for n, opening in enumerate(_OPENINGS)]
    cards = await asyncio.to_thread(brief.search, brief.proposition, _TAGS_SHOWN) if brief.search else []
    reply = await brief.ask(
        "claims",
        Claims,
        lambda reply: None if reply.claims else "It had no claims.",
        count=CLAIMS,
        tags=[card.tag for card in cards],
    )
    return reply.claims[:CLAIMS]


async def _vote(brief: Brief, claims: list[str], voter: int) -> str:
    # Each voter sees another claim first, so a liking for one place in the list makes no majority.
    start = voter * len(claims) // min(VOTERS, len(claims))
    lettered = dict(zip(LETTERS, claims[start:] + claims[:start], strict=False))
    reply = await brief.ask("vote", vote(len(claims), brief.small), claims=lettered)
    return lettered[reply.best]
