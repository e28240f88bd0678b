"""A judge's comments on one side of a cross-examination."""

import re
from typing import Any

from pydantic import BaseModel, OnErrorOmit

from debater.core.ballots import CrossExFeedback
from debater.core.faults import FAULTS, MOST_NAMED, AnsweringFault, AskingFault, meanings
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination
from debater.core.text import count_words, counted
from debater.core.turns import is_over, words_left
from debater.journal import Playbook
from debater.judging.chair import Chair, on_the_scale
from debater.judging.paradigms import Paradigm, parse_paradigm
from debater.judging.reasoned.checking import Checker
from debater.judging.reasoned.condensing import within_context
from debater.judging.reasoned.reasoning import Words, ask_about_round, struck
from debater.models import Calls, Model

_LONG_QUESTION, _LONG_ANSWER = 40, 80
"""Words. At the pace of conversation, twelve seconds of asking, and twice that of answering."""
_OPEN = re.compile(r"(?i)(?:^|[.?!,]\s+)(?:so |and |but )?(?:why|explain|tell me|how (?!many|much|long|old))")
_ONLY_COUNTED = (
    "A small model cannot follow a cross-examination, so none was asked and there are no points. Code "
    "counted words and open questions, and knows nothing of what was won. A hosted judge reads it all."
)


class _OnAsking(BaseModel):
    comments: Words
    fix: Words
    faults: list[OnErrorOmit[AskingFault]] = []
    points: float


class _OnAnswering(BaseModel):
    comments: Words
    fix: Words
    faults: list[OnErrorOmit[AnsweringFault]] = []
    points: float


async def cross_ex_feedback(
    round: Round,
    cx: CrossExamination,
    asking: bool,
    model: Model,
    calls: Calls,
    playbook: Playbook,
    paradigm: str = "",
) -> CrossExFeedback:
    """Comments on the questions, or the answers, that end the round so far. A model's failure raises."""
    if model.profile.small:
        return _counted(cx, asking)
    seated = Chair(round, model, calls, playbook)
    style = await seated.read(parse_paradigm(paradigm, playbook))
    return await within_context(seated, lambda it: _reasoned(it, style, cx, asking))


async def _reasoned(chair: Chair, paradigm: Paradigm, cx: CrossExamination, asking: bool) -> CrossExFeedback:
    values: dict[str, Any] = {"paradigm": paradigm, "notes": (), "background": "", "cx": cx, "asking": asking}
    values["habits"] = meanings(AskingFault if asking else AnsweringFault)
    values["words_left"] = 0 if is_over(chair.round, cx) else words_left(chair.round, cx)
    schema: Any = _OnAsking if asking else _OnAnswering
    reply, caveats = await ask_about_round(chair, "questioning", values, schema)
    check = Checker(chair.round, (paradigm.text,))
    return CrossExFeedback(
        judge=chair.model.name,
        comments=check.prose(reply.comments),
        fix=check.prose(reply.fix),
        points=on_the_scale(reply.points),
        faults=tuple(dict.fromkeys(reply.faults))[:MOST_NAMED],
        caveats=(*caveats, *struck(check.faults)),
    )


def _counted(cx: CrossExamination, asking: bool) -> CrossExFeedback:
    """What code alone can say."""
    said = {id: each.question if asking else each.answer for id, each in cx.by_id.items()}
    noun, most = ("question", _LONG_QUESTION) if asking else ("answer", _LONG_ANSWER)
    long = [id for id, text in said.items() if count_words(text) > most]
    opened = [id for id, text in said.items() if asking and _OPEN.search(text)]
    mean = sum(map(count_words, said.values())) / len(said)
    comments = [f"{counted(len(said), noun)}, of {mean:.0f} words on average."]
    comments += [f"Over {most} words: {', '.join(long)}."] * bool(long)
    comments += [f"Open questions, which let the witness explain: {', '.join(opened)}."] * bool(opened)
    faults = [f"long {noun}"] * bool(long) + ["open questions"] * (2 * len(opened) > len(said))
    return CrossExFeedback(
        judge="code",
        comments=" ".join(comments),
        fix=FAULTS[faults[0]].advice if faults else "",
        faults=tuple(faults),
        caveats=(_ONLY_COUNTED,),
    )
