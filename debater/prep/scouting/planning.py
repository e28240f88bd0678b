"""The game plan: which positions to run or expect, how to attack each sheet, and what to ask."""

import re
from dataclasses import dataclass, field

from debater.core.blocks import Use
from debater.core.cards import Card
from debater.core.formats import Slot
from debater.core.positions import Position, PositionKind, kind_called, kind_of
from debater.core.scouting import PreparedQuestion, RankedStrategy
from debater.core.speeches import words_within
from debater.core.strategy import one_route
from debater.core.text import count_words, one_line, spaced, speakable
from debater.desk.shelf import Shelf
from debater.prep.scouting import schedule
from debater.prep.scouting.job import ScoutingJob
from debater.prep.scouting.replies import Approach, GamePlan, NewPosition, ProposedStrategy, QuestionList
from debater.prep.scouting.weaknesses import CaseFindings
from debater.reading.signposts import read_heading

MOST_POSITIONS = 4
MOST_SHEETS = 8
_MOST_STRATEGIES = 3
_MOST_QUESTIONS = 10
_QUESTION_WORDS = 45
_ADVICE_WORDS = 110
_NAME_WORDS = 6
_SHORTEST_SHEET = 25
"""A sheet with no card and fewer words is a greeting or a definition, and gets no block."""
_NEW_POSITIONS_SHARE = 0.55
"""Of a speech that both opens or answers new positions and debates the case."""
_LONGEST_BLOCK_SECONDS = 130
_RESULT_CHARACTERS = 230


@dataclass(frozen=True)
class BlockErrand:
    """The blocks to write on one position. `use` is that of the first, which is for `slot`."""

    use: Use
    position: str
    kind: PositionKind
    slot: Slot
    later: Slot | None
    """The speech to write an extension for."""
    words: int
    story: str = ""
    searches: tuple[str, ...] = ()
    cards: tuple[Card, ...] = ()
    """Library cards of the case's opponent: ours to open, or those to expect against our own case."""


@dataclass(frozen=True)
class ScoutingPlan:
    summary: str = ""
    strategies: list[RankedStrategy] = field(default_factory=list)
    errands: list[BlockErrand] = field(default_factory=list)


def sheets_of(job: ScoutingJob) -> dict[str, int]:
    """The case's sheets that have something to answer, with their lengths in words."""
    sheets = {}
    for position in job.case.speech.positions:
        moves = [
            move for move in job.case.speech.moves if move.position == position.name and not move.is_plan
        ]
        words = sum(move.words for move in moves)
        if words >= _SHORTEST_SHEET or any(move.cards or move.is_proposal for move in moves):
            sheets[position.name] = words
    return sheets


async def questions_on(job: ScoutingJob, found: CaseFindings, notes: str) -> list[PreparedQuestion]:
    """Questions for cross-examination, best first."""
    reply = await job.ask("questioner", "questioner", QuestionList, "writing questions", notes)
    questions = []
    for asked in reply.questions[:_MOST_QUESTIONS] if reply else ():
        said = (asked.question, asked.purpose, asked.follow_up, asked.answer * job.ours)
        question, purpose, follow_up, answer = (speakable(text, 2 * _QUESTION_WORDS) for text in said)
        if not (question and purpose) or count_words(question) > _QUESTION_WORDS:
            job.dropped.append("question: it is too long, or has no purpose")
        elif job.is_true_to("\n".join((question, purpose, follow_up, answer)), "question"):
            card = asked.card if 0 < asked.card <= len(found.cards) else None
            questions.append(
                PreparedQuestion(
                    question=question, purpose=purpose, follow_up=follow_up, answer=answer, card=card
                )
            )
    return questions


async def plan_for(job: ScoutingJob, found: CaseFindings, notes: str) -> ScoutingPlan:
    """The strategies, with an errand for each of their positions and for each sheet of the case."""
    case, sheets = job.case, sheets_of(job)
    if len(sheets) > MOST_SHEETS:
        longest = sorted(sheets, key=lambda name: -sheets[name])[:MOST_SHEETS]
        left = ", ".join(name for name in sheets if name not in longest)
        job.warnings.append(f"Only the {MOST_SHEETS} longest sheets get blocks. Left out: {left}.")
        sheets = {name: words for name, words in sheets.items() if name in longest}
    opening, room = schedule.opening_against(case), job.room - len(notes)
    kinds = [job.kinds[name] for name in opening.opens if name in job.kinds] if opening else []
    shelf = Shelf(job.desk(case.speech.side.opponent), "survey", room)
    topic = next((move.text for move in case.speech.moves if move.is_plan), case.resolution)
    searches = list(filter(None, [topic, *found.searches]))[:12] or list(sheets)
    results = max(1, min(10, room // (_RESULT_CHARACTERS * max(1, len(searches)))))
    reply = await job.ask(
        "strategist",
        "strategist",
        GamePlan,
        "choosing strategies",
        notes,
        kinds=kinds,
        most=MOST_POSITIONS,
        sheets=list(sheets),
        opening=opening,
        last=schedule.last_against(case),
        survey=(await shelf.look(searches, results=results))[:room] if job.library else "",
    ) or GamePlan(summary="", positions=[], attacks=[], strategies=[])
    new = _named(job, reply.positions, kinds)
    strategies = [_strategy(job, route, new, list(sheets)) for route in reply.strategies[:_MOST_STRATEGIES]]
    strategies = [each for each in strategies if each.name and each.last_speech]
    order = dict.fromkeys([*(name for each in strategies for name in each.positions), *new])
    errands = _errands(job, {name: new[name] for name in order}, sheets, reply.attacks, strategies, shelf)
    return ScoutingPlan(_advice(job, reply.summary), strategies, errands)


def _advice(job: ScoutingJob, text: str) -> str:
    return speakable(text, _ADVICE_WORDS) if job.is_true_to(text, "note") else ""


def heading_words(text: str) -> str:
    """A model's name for something, fit to stand between the dashes of a block's heading."""
    text = re.sub(r"^\W*(?:AT|A2)\b\W*", "", one_line(re.sub(r"[—–*`#]|-{2,}| - ", " ", text)))
    return " ".join(text.replace(":", "").split()[:_NAME_WORDS]).strip(" .")


def _named(
    job: ScoutingJob, positions: list[NewPosition], kinds: list[PositionKind]
) -> dict[str, NewPosition]:
    """The positions that the format allows, each under a new name that says its kind."""
    named: dict[str, NewPosition] = {}
    taken = {spaced(position.name) for position in job.case.speech.positions}
    for position in positions:
        kind = job.kinds.get(kind_called(position.kind, job.kinds) or "")
        if not (name := heading_words(position.name)) or not kind or kind not in kinds:
            job.dropped.append("position: the format has no such kind")
            continue
        if read_heading(name, job.kinds).kind != kind.name and (not kind.plain or spaced(name) in taken):
            name += " " + next((alias for alias in kind.aliases if len(alias) == 2), kind.title)
        if spaced(name) not in taken and len(named) < MOST_POSITIONS:
            taken.add(spaced(name))
            named[name] = position.model_copy(update={"kind": kind.name})
    return named


def _strategy(
    job: ScoutingJob, route: ProposedStrategy, new: dict[str, NewPosition], sheets: list[str]
) -> RankedStrategy:
    names = {spaced(each.name): name for name, each in new.items()} | {spaced(name): name for name in new}

    def known(wanted: list[str], among: dict[str, str]) -> list[str]:
        return list(dict.fromkeys(among[spaced(name)] for name in wanted if spaced(name) in among))

    side = job.case.speech.side.opponent
    kept = (Position(name=name, kind=new[name].kind, side=side) for name in known(route.goes_for, names))
    one_way = [position.name for position in one_route(kept, job.kinds)]
    return RankedStrategy(
        name=speakable(route.name, 12),
        why=_advice(job, route.why),
        positions=tuple(known([*route.positions, *one_way], names)),
        goes_for=(*one_way, *known(route.goes_for, {spaced(name): name for name in sheets})),
        last_speech=_advice(job, route.last_speech),
        risk=_advice(job, route.risk),
    )


def _errands(
    job: ScoutingJob,
    new: dict[str, NewPosition],
    sheets: dict[str, int],
    attacks: list[Approach],
    strategies: list[RankedStrategy],
    shelf: Shelf,
) -> list[BlockErrand]:
    format = job.case.format
    own = format.slot(job.case.speech.slot)
    for_new, for_case = schedule.opening_against(job.case), schedule.first_attack(job.case)
    if job.ours:
        for_new, for_case = (slot and schedule.next_reply(format, slot, own) for slot in (for_new, for_case))
    is_shared = bool(new and sheets and for_new == for_case)

    def errand(
        use: Use, name: str, kind: PositionKind, slot: Slot, share: float, how: Approach
    ) -> BlockErrand:
        is_kept = use != "shell" or not strategies or any(name in each.goes_for for each in strategies)
        later = schedule.next_reply(format, slot, slot) if is_kept else None
        words = words_within(min(slot.seconds * share, _LONGEST_BLOCK_SECONDS), job.case.speech.wpm)
        cards = tuple(filter(None, map(shelf.card, how.cards)))
        story = speakable(how.story, _ADVICE_WORDS)
        return BlockErrand(use, name, kind, slot, later, words, story, tuple(how.searches), cards)

    errands = []
    for name, position in new.items() if for_new else ():
        beside = max((len(each.positions) for each in strategies if name in each.positions), default=len(new))
        share = (_NEW_POSITIONS_SHARE if is_shared else 1) / beside
        use: Use = "frontline" if job.ours else "shell"
        errands.append(errand(use, name, job.kinds[position.kind], for_new or own, share, position))
    approaches = {spaced(each.name): each for each in attacks}
    for sheet in job.case.speech.positions:
        if for_case and sheet.name in sheets:
            # Halfway between equal shares and shares by length, so that a short sheet still gets answers.
            share = (1 / len(sheets) + sheets[sheet.name] / sum(sheets.values())) / 2
            share *= 1 - _NEW_POSITIONS_SHARE * is_shared
            how = approaches.get(spaced(sheet.name)) or Approach(name="", story="", cards=[], searches=[])
            use = "extension" if sheet.side is job.side else "frontline"
            errands.append(errand(use, sheet.name, kind_of(sheet, job.kinds), for_case, share, how))
    return errands
