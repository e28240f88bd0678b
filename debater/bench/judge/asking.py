"""The benchmark's own questions: the plain baseline, and whether two reasons match."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, create_model

from debater.bench.judge.trials import JudgedCase
from debater.core.ballots import Ballot
from debater.core.errors import PromptTooLong, ProviderError, ReplyError
from debater.core.events import Seat
from debater.core.sides import Side
from debater.journal import Playbook
from debater.judging.paradigms import parse_paradigm
from debater.models import Calls, Model, render_prompt

_CHARACTERS_PER_TOKEN = 3.5


class PlainVote(BaseModel):
    """A reason and a winner."""

    reason: str
    winner: Literal["aff", "neg"]


class Comparison(BaseModel):
    comparison: str
    same: bool


async def asked_once(case: JudgedCase, model: Model, calls: Calls, playbook: Playbook, repeat: int) -> Ballot:
    """The ballot of a model that is given the paradigm and the whole transcript, and simply asked."""
    prompt = render_prompt(
        playbook,
        "judge/once",
        paradigm=case.real.paradigm and parse_paradigm(case.real.paradigm, playbook).text,
        resolution=case.round.resolution,
        background=case.judged.background,
        speeches=case.round.speeches,
        questions={cx.of: cx.exchanges for cx in case.round.cross_examinations},
    )
    if len(prompt.user) > model.profile.context_tokens * _CHARACTERS_PER_TOKEN:
        return Ballot(judge=model.name, rfd="The round does not fit this model's context.", winner=None)
    try:
        vote = await calls.ask(
            model, prompt, PlainVote, Seat(side=None, role="judge", chat=f"chair {repeat + 1}")
        )
    except (ReplyError, ProviderError) as error:
        retry = not isinstance(error, ReplyError | PromptTooLong)
        return Ballot(judge=model.name, rfd=str(error), winner=None, retry=retry)
    return Ballot(judge=model.name, rfd=vote.reason, winner=Side(vote.winner))


async def same_reasons(
    pairs: Sequence[tuple[str, str]], grader: Model, calls: Calls, playbook: Playbook
) -> list[bool]:
    """For each pair of a real RFD and a model's, whether they rest on the same thing."""
    fields: dict[str, Any] = {f"pair_{count}": (Comparison, ...) for count in range(1, len(pairs) + 1)}
    prompt = render_prompt(playbook, "judge/reasons", pairs=pairs)
    reply = await calls.ask(grader, prompt, create_model("Pairs", **fields), Seat(side=None, role="grader"))
    return [pair.same for _, pair in reply]
