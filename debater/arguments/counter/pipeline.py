"""Claim, reasoning, concession, argument: each is written from those before it."""

from collections.abc import Sequence

from debater.arguments.counter.brief import Brief
from debater.arguments.counter.claims import ranked_claims
from debater.arguments.counter.drafting import OVERRUN, draft
from debater.arguments.counter.reasoning import reason
from debater.arguments.counter.simple import steps_for
from debater.core.counters import Candidate, Counter, CounterDraft, Parts
from debater.core.errors import Refused
from debater.core.events import Seat
from debater.core.text import count_words, sentences
from debater.journal import Playbook
from debater.models import Calls, Model


async def build_counter(
    brief: Brief, given: Parts | None = None, judge: Model | None = None, limit: int = 3
) -> Counter:
    """The answer, from the parts that are `given`. A `judge` may send it back `limit` times."""
    parts = given or Parts()
    candidates: list[Candidate] = []
    reasonings: list[CounterDraft] = []
    if not parts.claim:
        candidates = await ranked_claims(brief)
        parts = parts.but(claim=candidates[0].text)
        brief.notify(f"Claim: {parts.claim}")
    if not parts.reasoning:
        reasonings, cards = await reason(brief, parts.claim)
        best = _best(reasonings)
        parts = parts.but(reasoning=reasonings[best].text, cards=cards[best])
    if not parts.concession:
        concession = await steps_for(brief.model).concession(
            brief, claim=parts.claim, reasoning=parts.reasoning
        )
        parts = parts.but(concession=concession)
    drafts = await draft(brief, parts, judge, limit, [each.text for each in candidates[1:]])
    final = drafts[_best(drafts)]
    return Counter(
        proposition=brief.proposition,
        context=brief.context,
        **dict(parts.but(argument=final.text)),
        candidates=tuple(candidates),
        reasoning_drafts=tuple(reasonings),
        drafts=tuple(drafts),
        satisfied=any(each.by == "judge" and each.accepted for each in final.feedback) if judge else None,
        warnings=(*brief.losses, *_warnings(brief, parts, final)),
        model=brief.model.name,
    ).sealed()


async def best_answer(
    argument: str, *, stance: str, words: int, calls: Calls, model: Model, playbook: Playbook, seat: Seat
) -> str:
    """An analytic against `argument` in at most `words`, for a side that holds `stance`.

    It is "" if the provider refused, no draft took our side, or not one sentence fits.
    """
    brief = Brief(argument, calls, model, playbook, words, stance=stance, seat=seat)
    try:
        counter = await build_counter(brief)
    except Refused:
        return ""
    if counter.drafts[_best(counter.drafts)].wrong_side:
        return ""
    kept = sentences(counter.argument)
    while count_words(" ".join(kept)) > words:
        # Cut from the middle, so that it never ends on the concession without the reply to it.
        del kept[-2 if len(kept) > 2 else -1]
    return " ".join(kept)


def _best(drafts: Sequence[CounterDraft]) -> int:
    """The place of the last draft on our side, or else of the last."""
    return max(range(len(drafts)), key=lambda place: (not drafts[place].wrong_side, place))


def _warnings(brief: Brief, parts: Parts, final: CounterDraft) -> list[str]:
    found = {
        "No draft passed the stance check: this answer may not oppose the argument.": final.wrong_side,
        f"The answer runs over {brief.words} words.": count_words(final.text) > brief.words * OVERRUN,
        "No card was found to support the reasoning, so it is an analytic.": brief.search and not parts.cards,
        steps_for(brief.model).card_warning: parts.cards,
    }
    return [warning for warning, applies in found.items() if warning and applies]
