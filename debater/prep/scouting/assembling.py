"""From each writer's blocks to one file: no card twice, no broken shell, and speeches that fit their time."""

import re
from collections.abc import Sequence

from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.scouting import BlockLine, Need, RankedStrategy, ScoutingReport, WrittenBlock
from debater.core.speeches import words_within
from debater.prep.scouting.job import ScoutingJob
from debater.prep.scouting.writing import Written, with_lines

_SHELLS_SHARE = 0.75
"""The most of a speech that shells may take, if it has to answer the case too."""


def assembled(
    job: ScoutingJob, report: ScoutingReport, written: Sequence[Written], drafted: Sequence[Card]
) -> ScoutingReport:
    """The report with its blocks and needs. `drafted` are all the cards that the writers meant to read."""
    whole, needs = _distinct(job, written, report.strategies)
    kept = [card for each in whole for block in each.blocks for card in block.cards]
    blocks = []
    for each in whole:
        each = _true(job, each, kept, drafted)
        needs += _needs(each)
        if each.errand.use == "frontline" and not each.blocks[0].lines:
            # Its extension would extend nothing.
            needs.append(
                Need(position=each.errand.position, claim="There is no frontline: no answer passed.")
            )
        elif not each.missing:
            blocks += [block for block in each.blocks if block.lines]
    report = report.but(blocks=tuple(blocks), needs_research=tuple(dict.fromkeys(needs)))
    if not job.ours:
        strategies = [_runnable(job, report, each) for each in report.strategies]
        # One that cannot reach its last speech ranks below any that can.
        strategies.sort(key=lambda each: bool({*each.lacking} & {*each.goes_for}))
        report = report.but(strategies=tuple(strategies))
    return _in_time(job, report)


def _distinct(
    job: ScoutingJob, written: Sequence[Written], strategies: Sequence[RankedStrategy]
) -> tuple[list[Written], list[Need]]:
    """The errands that can be read, with each card only where it is first needed; and the others' needs.

    Two shells may share a card if no strategy reads both.
    """

    def fresh(block: WrittenBlock, taken: Sequence[Card]) -> list[BlockLine]:
        lines: list[BlockLine] = []
        for line in block.lines:
            if line.card and is_among(line.card, [*taken, *(each.card for each in lines if each.card)]):
                job.dropped.append("card: it is read elsewhere in the file")
            else:
                lines.append(line)
        return lines

    firsts: list[Written] = []
    needs: list[Need] = []
    for each in written:
        name = each.errand.position
        beside = {
            other for strategy in strategies if name in strategy.positions for other in strategy.positions
        }
        rivals = [one for one in firsts if each.errand.use != "shell" or one.errand.position in beside]
        taken = [card for one in rivals for card in one.blocks[0].cards]
        each = with_lines(
            each, [block.lines if at else fresh(block, taken) for at, block in enumerate(each.blocks)]
        )
        if each.missing or not each.blocks:
            needs += _needs(each)
        else:
            firsts.append(each)
    taken = [card for each in firsts for card in each.blocks[0].cards]
    whole = []
    for each in firsts:
        lines = [list(each.blocks[0].lines)]
        for block in each.blocks[1:]:
            lines.append(fresh(block, taken))
            taken += [line.card for line in lines[-1] if line.card]
        whole.append(with_lines(each, lines))
    return whole, needs


def _true(job: ScoutingJob, written: Written, kept: Sequence[Card], drafted: Sequence[Card]) -> Written:
    """The blocks without the analytics that misquote, or that lean on a card which is no longer read."""
    read = {card.author for card in (*kept, *job.case.speech.cards)}
    gone = {re.escape(card.author) for card in drafted if card.author and card.author not in read}

    def stands(line: BlockLine) -> bool:
        if not line.card and any(re.search(rf"\b{author}\b", line.text) for author in gone):
            job.dropped.append("line: it rests on a card that was dropped")
            return False
        return job.is_true_to(line.text, "line", [*kept, *written.errand.cards])

    return with_lines(written, [list(filter(stands, block.lines)) for block in written.blocks])


def _needs(written: Written) -> list[Need]:
    """What the writer asked for, after what keeps its shell from being read."""
    errand = written.errand
    if not written.missing:
        return written.needs
    parts = ", ".join(part.name for part in written.missing)
    claim = f"There is no shell, for want of its {parts}. The idea: {errand.story}"
    return [
        Need(position=errand.position, claim=claim, search="; ".join(errand.searches[:3])),
        *written.needs,
    ]


def _runnable(job: ScoutingJob, report: ScoutingReport, strategy: RankedStrategy) -> RankedStrategy:
    """The strategy with only the shells that exist and that its speech has time for."""
    shells = report.shells(strategy)
    lacking = [name for name in strategy.positions if name not in {shell.position for shell in shells}]
    while shells:
        slot = report.case.format.slot(shells[0].slot)
        share = _SHELLS_SHARE if any(block.slot == slot.name for block in report.frontlines) else 1
        if report.seconds(*shells) <= slot.seconds * share:
            break
        spare = [shell for shell in shells if shell.position not in strategy.goes_for] or shells
        shells.remove(spare[-1])
        lacking += [spare[-1].position] * (spare[-1].position in strategy.goes_for)
        job.warnings.append(f'"{strategy.name}" has no time for {spare[-1].position}.')
    return strategy.but(positions=tuple(shell.position for shell in shells), lacking=tuple(lacking))


def _in_time(job: ScoutingJob, report: ScoutingReport) -> ScoutingReport:
    """The frontlines trimmed from the bottom, longest first, until the first strategy fits its speeches."""
    first = next(
        iter(report.strategies), RankedStrategy(name="", why="", positions=(), goes_for=(), last_speech="")
    )
    for slot in report.case.format.slots:
        while True:
            read = report.speeches(first).get(slot.name, [])
            if sum(block.words for block in read) <= words_within(slot.seconds, report.case.speech.wpm):
                break
            frontlines = [block for block in read if block.use == "frontline"]
            longest = max(frontlines, key=lambda block: (len(block.lines) > 1, block.words))
            report = report.but(blocks=_trimmed(job, report.blocks, longest))
    return report


def _trimmed(
    job: ScoutingJob, blocks: Sequence[WrittenBlock], frontline: WrittenBlock
) -> tuple[WrittenBlock, ...]:
    """The blocks without the frontline's last line. If that is a card, its extension reads it instead."""
    last, trimmed, is_moved = frontline.lines[-1], [], False
    for block in blocks:
        if block == frontline:
            block = block.but(lines=block.lines[:-1])
        elif last.card and block.use == "extension" and block.position == frontline.position:
            block, is_moved = block.but(lines=(*block.lines, last)), True
        trimmed.append(block)
    job.dropped += ["line: the speech has no time for it"] * (not is_moved)
    return tuple(block for block in trimmed if block.lines)
