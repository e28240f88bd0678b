"""A whole scouting, step by step, and how much work it is."""

from typing import NamedTuple

from debater.core.scouting import Case, ScoutingReport
from debater.core.text import counted
from debater.models import render_prompt, together
from debater.prep.scouting import schedule
from debater.prep.scouting.assembling import assembled
from debater.prep.scouting.job import MOST_CALLS, ScoutingJob
from debater.prep.scouting.leads import case_cards
from debater.prep.scouting.planning import MOST_POSITIONS, MOST_SHEETS, plan_for, questions_on, sheets_of
from debater.prep.scouting.reviewing import MOST_REVIEWS, reviewed
from debater.prep.scouting.weaknesses import MOST_CHECKS, MOST_READINGS, find_weaknesses, reading_batches
from debater.prep.scouting.writing import write_blocks

_SINGLE_CALLS = 3
"""Looking across the cards, the questions and the strategies."""
_SECOND_LOOKS = MOST_CALLS - (
    MOST_READINGS + MOST_CHECKS + _SINGLE_CALLS + MOST_POSITIONS + MOST_SHEETS + MOST_REVIEWS
)
_STAGES = 6
"""Reading, comparing, checking, planning, writing and reviewing: each waits for the one before."""
_OTHER_LIBRARY_CALLS = 3
"""The calls besides the writers' that are shown the library's cards."""

# Rough sizes in characters, for the estimate.
_INSTRUCTIONS = 8_000
_LIBRARY_SHOWN = 60_000
_READ_AGAIN_FOR_A_CARD = 1_500
_WRITTEN_FOR_A_CARD, _WRITTEN_BY_A_WRITER, _WRITTEN_BESIDES = 700, 4_500, 15_000

NO_LIBRARY = (
    "There is no library, so the blocks have analytics alone and every card is left to research. "
    'Choose a library (--library), or add cards to your own ("debater evidence add").'
)


class ScoutingWork(NamedTuple):
    """A scouting's calls, those that must wait for one another, and its characters in and out."""

    calls: int
    chain: int
    read: int
    written: int


async def scout_case(job: ScoutingJob) -> ScoutingReport:
    """Read the case, plan against it or for it, and write the blocks. A step that fails leaves a warning."""
    found = await find_weaknesses(job)
    weak = sum(bool(each.weaknesses) for each in found.cards)
    job.notify(f"Found {counted(weak, 'weak card')} and {counted(len(found.steps), 'missing step')}.")
    notes = render_prompt(job.playbook, "scout/notes", notes=found.notes(job.room // 5)).user

    async def blocks() -> ScoutingReport:
        plan = await plan_for(job, found, notes)
        job.notify(f"Writing blocks on {counted(len(plan.errands), 'position')}.")
        written = await together(
            *(
                write_blocks(job, errand, notes, plan.errands, looks=2 if at < _SECOND_LOOKS else 1)
                for at, errand in enumerate(plan.errands)
            )
        )
        drafted = [card for each in written for block in each.blocks for card in block.cards]
        report = ScoutingReport(
            case=job.case, ours=job.ours, summary=plan.summary, strategies=tuple(plan.strategies)
        )
        return assembled(job, report, await reviewed(job, written), drafted)

    async def questions() -> ScoutingReport:
        return ScoutingReport(case=job.case, questions=tuple(await questions_on(job, found, notes)))

    report, asked = await together(blocks(), questions())
    return report.but(
        model=job.model.name,
        cards=found.cards,
        missing_steps=found.steps,
        questions=asked.questions,
        dropped=sorted(job.dropped),
        warnings=[*[NO_LIBRARY] * (not job.library), *sorted(job.warnings)],
    )


def checked_by_code(case: Case, ours: bool, model: str) -> ScoutingReport:
    """The leads that code alone finds, for a model that is too small to read a card whole."""
    warning = (
        f"Checked by code alone: {model} is too small to read a card whole, and was not asked. "
        "These are leads, and many will be harmless. For findings, questions, strategies and blocks, "
        'choose a hosted model or one of 4B parameters or more (--model). Set-up helps ("debater setup").'
    )
    return ScoutingReport(case=case, ours=ours, cards=tuple(case_cards(case)), warnings=(warning,))


def workload(job: ScoutingJob) -> ScoutingWork:
    """The likely size of the work, from the case's own length. The other sizes are rough."""
    batches = reading_batches(job, case_cards(job.case))
    has_shells = schedule.opening_against(job.case) and (job.library or job.ours)
    writers = min(MOST_SHEETS, len(sheets_of(job))) + MOST_POSITIONS * bool(has_shells)
    calls = len(batches) + _SINGLE_CALLS + 1 + writers + 2 * bool(job.library)
    cards, library = len(job.case.speech.cards), min(job.room, _LIBRARY_SHOWN) * bool(job.library)
    pages = sum(len(page) for batch in batches for _, page in batch)
    read = pages + _READ_AGAIN_FOR_A_CARD * cards + (writers + _OTHER_LIBRARY_CALLS) * library
    # Calls that start together cannot read what one another have cached.
    read += calls * (len(job.outline) + _INSTRUCTIONS)
    written = _WRITTEN_FOR_A_CARD * cards + _WRITTEN_BY_A_WRITER * writers + _WRITTEN_BESIDES
    return ScoutingWork(calls, _STAGES, read, written)
