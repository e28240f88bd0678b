"""A ballot or comments from a small model, which can only say which of two sentences is stronger.

Such a model leans to one letter whatever it is shown. So each pair is put to it in both orders, with
no word of whose is whose, and only the change in its odds counts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from debater.core.ballots import Ballot, Feedback, Finding, SpeakerPoints
from debater.core.errors import ReplyError
from debater.core.formats import Slot
from debater.core.marks import Mark
from debater.core.moves import Move
from debater.core.sides import Side
from debater.core.text import counted
from debater.judging.chair import Chair, on_the_scale
from debater.judging.clerk import marks_of, sure_marks
from debater.judging.paradigms import Paradigm, Preferences
from debater.judging.points import ranked
from debater.judging.simple.clashes import Clash, clashes_in, gist
from debater.models import Odds, together

MOST_COMPARISONS = 4
_CLEAR = 1.0
"""A lead, in log odds, that counts as clear. An unanswered argument is given it."""
_TRUST = (
    "Do not rely on this {0}. A small model compared {1} of short excerpts and read nothing else; code put "
    "the result into words and set the points from it. It cannot follow a round: in our tests the default "
    "one did about as well as a coin. A hosted judge reads the whole round."
)


class Choice(BaseModel):
    """The chance, from 0 to 1, that A is the stronger argument."""

    odds_of_a: Odds


@dataclass(frozen=True)
class _Result:
    clash: Clash
    lead: float
    """Above zero the aff's argument is the stronger, and below it the neg's."""

    @property
    def winner(self) -> Side | None:
        return None if self.lead == 0 else Side.AFF if self.lead > 0 else Side.NEG

    @property
    def is_compared(self) -> bool:
        return len(self.clash.last_words) == len(Side)

    @property
    def finding(self) -> Finding:
        words, winner = self.clash.last_words, self.winner
        if winner is None:
            reason = f"I cannot choose between {' and '.join(map(_cited, words.values()))}."
        elif self.is_compared:
            margin = "clearly" if abs(self.lead) >= _CLEAR else "a little"
            reason = (
                f"I find {_cited(words[winner])} {margin} stronger than {_cited(words[winner.opponent])}."
            )
        else:
            reason = f"The {winner.opponent.full_name} has no live answer to {_cited(words[winner])}."
        moves = tuple(move.id for move in words.values())
        return Finding(issue=self.clash.issue, reason=reason, winner=winner, moves=moves)


async def compared_ballot(chair: Chair, paradigm: Paradigm) -> Ballot:
    """A ballot from the model's preference on each live issue, taken in the paradigm's order."""
    settings = paradigm.settings
    live = clashes_in(chair.round, chair.playbook.position_kinds())
    live = [clash for clash in live if _is_heard(clash, settings)]
    passed_over = [clash for clash in live if len(clash.last_words) > 1][MOST_COMPARISONS:]
    results = await together(*(_resolve(chair, clash) for clash in live if clash not in passed_over))
    if results and not any(result.winner for result in results):
        raise ReplyError(f"{chair.model.name} could not tell any two arguments apart. Use another judge.")
    winner, why, last = await _decide(chair, results, settings)
    if {speech.side for speech in chair.round.speeches} == {winner}:
        why = "Only that side has spoken."
    if last and last not in results:
        results.append(last)
    basis = last or next((result for result in results if result.winner is winner), None)
    caveats = [_TRUST.format("ballot", counted(sum(result.is_compared for result in results), "pair"))]
    if passed_over:
        caveats.append(f"It did not reach {', '.join(clash.issue for clash in passed_over)}.")
    needed = f"The {winner.opponent.full_name} needed to carry a reason to vote for it into its last speech."
    if basis:
        needed = f"The {winner.opponent.full_name} needed to beat {_cited(basis.clash.last_words[winner])}."
    return Ballot(
        judge=chair.model.name,
        findings=tuple(result.finding for result in results),
        rfd=f"I vote {winner.full_name}. {why} {basis.finding.reason if basis else ''}".strip(),
        deciding=basis.finding.moves if basis else (),
        winner=winner,
        loser_needed=needed,
        points=ranked(_scores(chair, results), chair.round, winner),
        caveats=tuple(caveats),
    )


async def compared_feedback(chair: Chair, slot: Slot) -> Feedback:
    """Comments on the last speech of the chair's round: its drops, and how its main answers fare."""
    flow = chair.round.flow
    live = clashes_in(chair.round, chair.playbook.position_kinds())
    own = [clash for clash in live if any(move.slot == slot.name for move in clash.last_words.values())]
    results = await together(*(_resolve(chair, clash) for clash in own[:2]))
    marks = [mark for mark in marks_of(chair.round, chair.playbook) if mark.slot == slot.name]
    missed = (id for mark in marks if mark.check in {"dropped", "unanswered position"} for id in mark.moves)
    comments = [f"{result.clash.issue}: {result.finding.reason}" for result in results]
    points, fix = _score(slot.side, results, marks)
    return Feedback(
        judge=chair.model.name,
        slot=slot.name,
        comments=" ".join([*comments, *(mark.message for mark in marks)]) or "It keeps no argument alive.",
        dropped=tuple(id for id in dict.fromkeys(missed) if flow.side_of(flow.moves[id]) is not slot.side),
        points=points,
        fix=fix,
        caveats=(_TRUST.format("comment", counted(sum(result.is_compared for result in results), "pair")),),
    )


def _is_heard(clash: Clash, settings: Preferences) -> bool:
    if clash.procedural and "topicality and theory" not in settings.order:
        return False
    return _taste(clash, settings) != "not voted on"


def _taste(clash: Clash, settings: Preferences) -> str:
    """What the judge's settings say of this kind of position, if anything."""
    return str(getattr(settings, clash.kind.judged_by)) if clash.kind and clash.kind.judged_by else ""


async def _resolve(chair: Chair, clash: Clash) -> _Result:
    if len(clash.last_words) == 1:
        return _Result(clash, _CLEAR if Side.AFF in clash.last_words else -_CLEAR)

    async def log_odds(first: Side) -> float:
        texts = {"first": gist(clash.last_words[first]), "second": gist(clash.last_words[first.opponent])}
        # The embedded model's odds are read from its next letter. A served one must be asked for a number.
        prompt = chair.prompt("compare", in_figures=chair.model.provider != "local", **texts)
        odds = (await chair.ask(prompt, Choice)).odds_of_a
        return math.log((odds + 0.001) / (1.001 - odds))

    aff_first, neg_first = await together(log_odds(Side.AFF), log_odds(Side.NEG))
    return _Result(clash, (aff_first - neg_first) / 2)


async def _decide(
    chair: Chair, results: Sequence[_Result], settings: Preferences
) -> tuple[Side, str, _Result | None]:
    """The winner, the step of the paradigm that settled it, and the result at that step."""
    won = [(result.winner, result) for result in results if result.winner]
    offence = [(side, result) for side, result in won if side in result.clash.offence]
    for side, result in offence:
        if result.clash.procedural:
            return side, f"It wins {result.clash.issue}, which comes before the substance.", result
    for side, result in won:
        is_stock = result.clash.kind and result.clash.kind.holds_plan
        if "stock issues" in settings.order and is_stock and side is Side.NEG:
            return side, "It wins a stock issue.", result
    for side, result in offence:
        if _taste(result.clash, settings) == "come before the plan":
            return side, f"It wins {result.clash.issue}, which comes before the plan.", result
    best = dict(sorted(offence, key=lambda pair: abs(pair[1].lead)))
    if len(best) == len(Side):
        last_words = {side: result.clash.last_words[side] for side, result in best.items()}
        weighed = await _resolve(chair, Clash("Weighing", last_words, frozenset(Side)))
        if weighed.winner:
            return weighed.winner, "Each side wins an issue, so I weigh their best points.", weighed
        if not (lead := sum(result.lead for result in results)):
            raise ReplyError(f"{chair.model.name} found the two sides exactly level. Use another judge.")
        side = Side.AFF if lead > 0 else Side.NEG
        return side, "The best points weigh the same, and it leads on the issues as a whole.", best[side]
    for side, result in best.items():
        return side, f"It wins {result.clash.issue}, and its opponent wins no reason to vote for it.", result
    side = Side.AFF if settings.presumption == "aff" else Side.NEG
    return side, "Neither side wins a reason to vote for it, so presumption decides.", None


def _scores(chair: Chair, results: Sequence[_Result]) -> list[SpeakerPoints]:
    marks = sure_marks(chair.round, chair.playbook)
    scores = []
    for speaker, side in {speech.speaker: speech.side for speech in chair.round.speeches}.items():
        slots = {speech.slot for speech in chair.round.speeches if speech.speaker == speaker}
        points, fix = _score(side, results, [mark for mark in marks if mark.slot in slots])
        scores.append(SpeakerPoints(speaker=speaker, points=points, rank=0, fix=fix))
    return scores


def _score(side: Side, results: Sequence[_Result], marks: Sequence[Mark]) -> tuple[float, str]:
    """Points that rise with the side's lead and fall with each fault, and the gravest thing to fix."""
    leads = [result.lead if side is Side.AFF else -result.lead for result in results]
    points = on_the_scale(28.5 + math.tanh(sum(leads)) / 2 - min(1.0, 0.2 * len(marks)))
    if marks:
        return points, f"In the {marks[0].slot}: {marks[0].message}"
    threats = [result.clash.last_words.get(side.opponent) for result in results]
    lead, threat = min(zip(leads, threats, strict=True), key=lambda pair: pair[0], default=(0, None))
    if threat:
        return points, f"{'Beat' if lead < 0 else 'Keep your lead over'} {_cited(threat)}."
    return points, "This judge compared too little to name a fault."


def _cited(move: Move) -> str:
    return f'"{gist(move).rstrip(".,;:")}" ({move.id})'
