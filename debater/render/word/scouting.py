"""A scouting report as a team's file. Only its blocks are set in styles that are spoken."""

from debater.core.scouting import ScoutingReport, WrittenBlock
from debater.render import labels, scouting
from debater.render.word.writer import WordWriter


def scouting_document(report: ScoutingReport) -> bytes:
    """The strategies and questions, the blocks, the notes on each card, and what needs research."""
    writer, titles = WordWriter(labels.FICTION if report.is_fiction else ""), scouting.titles(report)
    writer.heading(1, titles.report)
    for note in (
        scouting.setting(report),
        report.case.resolution,
        *scouting.notices(report),
        " ".join(report.case.notes),
    ):
        writer.note(note)
    if report.summary:
        writer.remark("In short.", report.summary)
    for rank, strategy in enumerate(report.strategies, 1):
        writer.remark(f"{'Their strategy' if report.ours else 'Strategy'} {rank}: {strategy.name}")
        for label, text in scouting.strategy_facts(report, strategy):
            writer.remark(label, text, 1)
    if report.questions:
        writer.heading(1, titles.questions)
    for count, asked in enumerate(report.questions, 1):
        writer.remark(f"{count}. {asked.question}")
        about = f" ({report.cards[asked.card - 1].label})" if asked.card else ""
        writer.remark("Purpose:", asked.purpose + about, 1)
        writer.remark("Follow-up:", asked.follow_up, 1)
        writer.remark("Our answer:", asked.answer, 1)
    for section, positions in scouting.sections(report).items():
        writer.heading(1, section)
        for position, blocks in positions.items():
            writer.heading(2, position)
            for block in blocks:
                _block(writer, report, block)
    if report.cards or report.missing_steps:
        if report.model:
            writer.heading(1, titles.cards)
        _cards(writer, report)
    if report.needs_research:
        writer.heading(1, "Needs research")
    for position, needs in scouting.needs(report).items():
        writer.remark(position)
        for need in needs:
            writer.remark("", need.claim + f" Search: {need.search}" * bool(need.search), 1)
    return writer.finish()


def _block(writer: WordWriter, report: ScoutingReport, block: WrittenBlock) -> None:
    writer.heading(3, block.heading)
    writer.note(scouting.block_time(report, block))
    for line in block.as_read:
        if line.card or line.is_proposal:
            writer.heading(4, line.text)
        else:
            writer.analytic(line.text)
        if line.card:
            writer.card(line.card)


def _cards(writer: WordWriter, report: ScoutingReport) -> None:
    writer.note("In a quotation, the underlined words are those that are read aloud.")
    for position in report.case.speech.positions:
        cards = [each for each in report.cards if each.position == position.name]
        steps = [step for step in report.missing_steps if step.position == position.name]
        if cards or steps:
            writer.remark(position.name.upper())
        for step in steps:
            writer.remark("Missing step:", step.point, 1)
        for each in cards:
            writer.remark(f"{each.label}:", each.card.tag)
            writer.remark("Proves:", each.proves, 1)
            for weakness in each.weaknesses:
                writer.remark(f"{scouting.weakness_label(weakness)}:", weakness.point, 1)
                for span in weakness.spans:
                    writer.remark("Text:", each.passage(span), 2)
                writer.remark("Cite:", each.card.cite * (not weakness.spans), 2)
            writer.remark("", scouting.clean_bill(report, each), 1)
    writer.note(scouting.dropped_line(report))
