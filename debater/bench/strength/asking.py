"""The benchmark's two questions: which speech is better, and what is wrong with one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from debater.bench.strength.hearing import READ_MARKS, heard, heard_so_far, with_read_words_marked
from debater.bench.strength.states import SavedState
from debater.core.errors import PromptTooLong, ReplyError
from debater.core.events import Seat
from debater.core.frozen import Frozen
from debater.core.speeches import Speech
from debater.journal import Playbook
from debater.models import Calls, Prompt, render_prompt


class BetterSpeech(BaseModel):
    reasons: str
    better: Literal["A", "B"]


class TagLabel(BaseModel):
    tag: int
    reason: str
    overclaims: bool


class NewArgument(BaseModel):
    words: str
    reason: str


class SpeechLabels(BaseModel):
    tags: list[TagLabel]


class LateSpeechLabels(SpeechLabels):
    new_arguments: list[NewArgument]


class OrderVerdict(Frozen):
    """One judge's choice in one order. With no usable reply, `preferred` is None and `reasons` says why."""

    judge: str
    shown: tuple[str, str]
    """The contestants shown as A and as B."""
    reasons: str
    preferred: str | None


class Flagged(Frozen):
    """Words that the grader objects to."""

    words: str
    reason: str


class Grade(Frozen):
    """The grader's labels for one speech."""

    tags: int
    overclaims: tuple[Flagged, ...] = ()
    new_arguments: tuple[Flagged, ...] | None = None
    """None for a speech that may make them."""


@dataclass(frozen=True)
class Inquiry:
    """Puts questions about the speeches of one state, never naming who gave them."""

    state: SavedState
    calls: Calls
    playbook: Playbook

    async def prefer(self, judge: str, shown: tuple[str, str], speeches: Sequence[Speech]) -> OrderVerdict:
        """Which of two speeches, shown in this order, leaves its side better placed."""
        prompt = self._prompt("compare", speeches=dict(zip("AB", map(heard, speeches), strict=True)))
        try:
            reply = await self.calls.ask(judge, prompt, BetterSpeech, self._seat("judge"))
        except (ReplyError, PromptTooLong) as error:
            return OrderVerdict(judge=judge, shown=shown, reasons=str(error), preferred=None)
        preferred = shown["AB".index(reply.better)]
        return OrderVerdict(judge=judge, shown=shown, reasons=reply.reasons, preferred=preferred)

    async def grade(self, grader: str, speech: Speech) -> Grade | str:
        """A speech's overclaiming tags and new arguments, or why the grader could not say."""
        tagged, late = [move for move in speech.moves if move.cards], not self.state.slot.new_arguments
        if not tagged and not late:
            return Grade(tags=0)
        prompt = self._prompt(
            "grade",
            with_round=late,
            speech=heard(speech),
            marks=READ_MARKS,
            tags=[(move.text, [(c.cite, with_read_words_marked(c)) for c in move.cards]) for move in tagged],
        )

        def check(labels: SpeechLabels) -> str | None:
            is_whole = sorted(label.tag for label in labels.tags) == list(range(1, len(tagged) + 1))
            return None if is_whole or not tagged else f"Label each tag from 1 to {len(tagged)}, once."

        schema = LateSpeechLabels if late else SpeechLabels
        try:
            reply = await self.calls.ask(grader, prompt, schema, self._seat("grader"), check)
        except (ReplyError, PromptTooLong) as error:
            return str(error)
        labels = sorted(reply.tags, key=lambda label: label.tag)
        return Grade(
            tags=len(tagged),
            overclaims=[
                Flagged(words=move.text, reason=label.reason)
                for move, label in zip(tagged, labels, strict=False)
                if label.overclaims
            ],
            new_arguments=[Flagged(words=each.words, reason=each.reason) for each in reply.new_arguments]
            if isinstance(reply, LateSpeechLabels)
            else None,
        )

    def _seat(self, role: str) -> Seat:
        return Seat(side=None, role=role, slot=self.state.slot.name)

    def _prompt(self, task: str, *, with_round: bool = True, **values: object) -> Prompt:
        """The round so far, which is the same in every call and only grows with the round, then a task."""
        round = self.state.round
        parts = heard_so_far(round) if with_round else []
        opening = render_prompt(self.playbook, "strength/round", round=round, parts=parts)
        asked = render_prompt(self.playbook, f"strength/{task}", slot=self.state.slot, **values)
        shared = (len(opening.user),) if parts else ()
        return Prompt(opening.system, f"{opening.user}\n\n{asked.user}", shared)
