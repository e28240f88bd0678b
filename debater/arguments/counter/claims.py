"""Several claims, and a vote among them."""

from debater.arguments.counter.brief import Brief, affirms
from debater.arguments.counter.replies import LETTERS
from debater.arguments.counter.simple import steps_for
from debater.core.counters import Candidate
from debater.core.errors import Refused
from debater.core.text import plain_words
from debater.models import together

VOTERS = 3


async def ranked_claims(brief: Brief) -> list[Candidate]:
    """Claims against the proposition, most votes first. A tie goes to the one written first."""
    different: dict[tuple[str, ...], str] = {}
    for claim in await steps_for(brief.model).claims(brief):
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


async def _vote(brief: Brief, claims: list[str], voter: int) -> str:
    """The claim that one voter prefers, or "" if its provider refuses to say."""
    # Each voter sees another claim first, so a liking for one place in the list makes no majority.
    start = voter * len(claims) // min(VOTERS, len(claims))
    lettered = dict(zip(LETTERS, claims[start:] + claims[:start], strict=False))
    try:
        reply = await brief.ask("vote", steps_for(brief.model).vote_schema(len(claims)), claims=lettered)
    except Refused as refused:
        brief.go_without("a vote on the claims", refused)
        return ""
    return lettered[reply.best]
