"""The argument itself: drafted from its parts, evaluated, refined and, if asked, judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from debater.arguments.counter.brief import Brief, affirms
from debater.arguments.counter.reasoning import lettered
from debater.arguments.counter.simple import steps_for
from debater.chats import hold
from debater.core.counters import CounterDraft, CounterReview, Parts
from debater.core.errors import Refused
from debater.core.text import count_words, sentences
from debater.models import Model

OVERRUN = 1.1
"""A draft may be this many times the length asked for."""


async def draft(
    brief: Brief, parts: Parts, judge: Model | None, limit: int, others: Sequence[str] = ()
) -> list[CounterDraft]:
    """Every draft with its feedback. `others` are the claims that lost the vote, best first.

    A judge may send the answer back `limit` times.
    """
    chat = _DraftingChat(brief, parts, replace(brief, model=judge or brief.model), others)
    await hold(brief.playbook, "counter-refinement", {"writer": chat.write, "evaluator": chat.evaluate})
    if not chat.drafts:
        await chat.write()
    if judge:
        members = {"writer": chat.write, "judge": chat.rule}
        await hold(brief.playbook, "counter-judging", members, turns=2 * limit + 1)
    return chat.drafts


@dataclass
class _DraftingChat:
    brief: Brief
    parts: Parts
    judge: Brief
    others: Sequence[str]
    drafts: list[CounterDraft] = field(default_factory=list)

    async def write(self) -> str:
        if self.parts.argument and not self.drafts:
            self.drafts.append(CounterDraft(text=self.parts.argument))
            return "written"
        brief, parts, last = self.brief, self.parts, self.drafts[-1] if self.drafts else None
        values = parts.model_dump(include={"claim", "reasoning", "concession"})
        values |= {"others": self.others}
        values |= {"cards": lettered(parts.cards), "last": last, "repeat": last and sentences(last.text)[-1]}
        text = await steps_for(brief.model).argument(brief, parts, **values)
        self.drafts.append(CounterDraft(text=brief.without_false_quotations(text, parts.cards)))
        return "written"

    async def evaluate(self) -> str:
        return await self._review(self.brief, "evaluator")

    async def rule(self) -> str:
        return await self._review(self.judge, "judge")

    async def _review(self, brief: Brief, by: Literal["evaluator", "judge"]) -> str:
        if not self.drafts:
            return "revise"
        last = self.drafts[-1]
        schema = steps_for(brief.model).review_schema(by)
        try:
            reply = await brief.ask(by, schema, text=last.text, cards=lettered(self.parts.cards))
        except Refused as refused:
            brief.go_without(f"the {by}'s review", refused)
            return "refused"
        said = reply.model_dump()
        wrong_side = said.pop("stance", "opposes") != "opposes" or await affirms(last.text, brief.proposition)
        faults = ["The stance is wrong: the answer must plainly oppose their argument."] * wrong_side
        if (length := count_words(last.text)) > brief.words * OVERRUN:
            faults.append(f"It has {length} words. Cut it to {brief.words}.")
        accepted = said.pop("verdict") == "accept" and not faults
        review = CounterReview(by=by, accepted=accepted, wrong_side=wrong_side, faults=tuple(faults), **said)
        self.drafts[-1] = last.but(feedback=(*last.feedback, review))
        brief.notify(f"Draft {len(self.drafts)}: the {by} {'accepts it' if accepted else 'wants changes'}.")
        return "accept" if accepted else "revise"
