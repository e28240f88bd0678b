"""A scouting report as JSON, as a page and in a few lines, and the words that its views share."""

import textwrap
from collections import Counter
from typing import Any, NamedTuple

from debater.core.addresses import without_addresses
from debater.core.scouting import CaseCard, Need, RankedStrategy, ScoutingReport, Weakness, WrittenBlock
from debater.core.text import counted
from debater.render import labels
from debater.render.json_shape import card_json

JSON_VERSION = 1


class Titles(NamedTuple):
    """What each part of a report is called."""

    report: str
    strategies: str
    questions: str
    cards: str


def titles(report: ScoutingReport) -> Titles:
    if report.ours:
        return Titles("Preparing our case", "What to expect", "Questions to expect", "Our cards")
    return Titles("Scouting report", "Strategies", "Cross-examination", "Their cards")


def setting(report: ScoutingReport) -> str:
    """The case, its format and who read it, in a line."""
    case = report.case
    reader = f"Read by {labels.model_name(report.model)}" if report.model else "Checked by code alone"
    return (
        f"{case.name}: the {case.speech.slot}, {counted(len(report.cards), 'card')} · "
        f"{case.format.title or case.format.name} · for the {report.side.full_name} · "
        f"times at {case.speech.wpm} words a minute · {reader}"
    )


def notices(report: ScoutingReport) -> list[str]:
    """What every view must say first."""
    return [*[labels.FICTION] * report.is_fiction, *report.warnings]


def dropped_line(report: ScoutingReport) -> str:
    """What failed a check, counted by reason; empty if nothing did."""
    counts = [(reason.split(": "), count) for reason, count in Counter(report.dropped).items()]
    listed = "; ".join(f"{counted(count, what)} ({why})" for (what, why), count in counts)
    return f"Dropped by the checks: {listed}." if listed else ""


def weakness_label(weakness: Weakness) -> str:
    weight = " (a lead, by code)" if weakness.by == "code" else " (serious)" * weakness.serious
    return weakness.kind.capitalize() + weight


def clean_bill(report: ScoutingReport, each: CaseCard) -> str:
    """What to say of a card with no weakness of its own, which depends on how much of it was read."""
    shared = [other for other in report.cards for found in other.weaknesses if each.number in found.others]
    if shared:
        return f"See also {shared[0].label}."
    how = {
        "whole": "No weakness found.",
        "in part": "No weakness in the part that was read.",
        "no": "No lead.",
    }
    return "" if each.weaknesses else how[each.read_by_model]


def block_time(report: ScoutingReport, block: WrittenBlock) -> str:
    size = f"{counted(len(block.cards), 'card')}, {counted(len(block.lines) - len(block.cards), 'analytic')}"
    advice = " Best first: trim from the bottom." * (block.use == "frontline" and len(block.lines) > 1)
    return f"{labels.clock(report.seconds(block))} to read; {size}.{advice}"


def strategy_facts(report: ScoutingReport, strategy: RankedStrategy) -> list[tuple[str, str]]:
    """A strategy as labelled lines."""
    format = report.case.format
    last = [slot for slot in format.slots if slot.side is not report.case.speech.side][-1]
    facts = [("Why:", strategy.why), ("They read:", ", ".join(strategy.positions) * report.ours)]
    for slot, blocks in report.speeches(strategy).items():
        named = (
            f"{each.heading.partition(' — ')[2]} {labels.clock(report.seconds(each))}" for each in blocks
        )
        total = f"{labels.clock(report.seconds(*blocks))} of {labels.clock(format.slot(slot).seconds)}"
        facts.append((f"Our {slot}:", f"{', '.join(named)}. In all, {total}."))
    kept = f"Goes for {' and '.join(strategy.goes_for)}. " * bool(strategy.goes_for)
    facts += [(f"{'Their' if report.ours else 'Our'} {last.name}:", kept + strategy.last_speech)]
    facts += [("Their risk:" if report.ours else "Risk:", strategy.risk)]
    facts += [
        ("Not ready:", f"There is no shell for {', '.join(strategy.lacking)}." * bool(strategy.lacking))
    ]
    return [(label, text) for label, text in facts if text]


def sections(report: ScoutingReport) -> dict[str, dict[str, list[WrittenBlock]]]:
    """The blocks by section and position."""
    sheets = {position.name for position in report.case.speech.positions}
    new, case = ("Their positions", "Our case") if report.ours else ("Our positions", "Their case")
    found: dict[str, dict[str, list[WrittenBlock]]] = {}
    for block in report.blocks:
        section = found.setdefault(case if block.position in sheets else new, {})
        section.setdefault(block.position, []).append(block)
    return found


def needs(report: ScoutingReport) -> dict[str, list[Need]]:
    """What needs research, by position."""
    wanted = report.needs_research
    return {need.position: [each for each in wanted if each.position == need.position] for need in wanted}


def scouting_json(report: ScoutingReport) -> dict[str, Any]:
    """The whole report as plain data."""

    def block(shown: WrittenBlock) -> dict[str, Any]:
        lines = [
            line.model_dump(mode="json") | {"card": line.card and card_json(line.card)}
            for line in shown.as_read
        ]
        timed = {"heading": shown.heading, "seconds": round(report.seconds(shown), 1), "lines": lines}
        return shown.model_dump(mode="json", exclude={"lines"}) | timed

    cards = [
        card_json(each.card)
        | each.model_dump(mode="json", exclude={"card"})
        | {
            "weaknesses": [
                w.model_dump(mode="json") | {"quotations": each.quotations(w)} for w in each.weaknesses
            ]
        }
        for each in report.cards
    ]
    strategies = [
        each.model_dump(mode="json")
        | {
            "shells": list(map(block, report.shells(each))),
            "seconds": {
                slot: round(report.seconds(*read), 1) for slot, read in report.speeches(each).items()
            },
        }
        for each in report.strategies
    ]
    case = report.case
    return {
        "version": JSON_VERSION,
        "case": case.model_dump(mode="json", exclude={"format", "speech"})
        | case.speech.model_dump(mode="json", include={"slot", "side", "wpm", "positions"})
        | {"format": case.format.name},
        "side": report.side.value,
        "fiction": report.is_fiction,
        **without_addresses(
            report.model_dump(mode="json", exclude={"case", "cards", "strategies", "blocks", "dropped"})
        ),
        "cards": cards,
        "strategies": strategies,
        "shells": [block(each) for each in report.blocks if each.use == "shell"],
        "frontlines": list(map(block, report.frontlines)),
        "extensions": [block(each) for each in report.blocks if each.use in ("extension", "answer")],
        "dropped": dict(Counter(report.dropped)),
    }


def scouting_text(report: ScoutingReport) -> str:
    """What a coach would say in handing it over."""
    named = titles(report)
    weak = [
        f"{each.label} ({weakness.kind}): {weakness.point}"
        for each in report.cards
        for weakness in each.weaknesses
    ]
    parts = {
        setting(report): [report.summary],
        named.cards: weak
        or ["No weakness was found." if report.model else "Code found no lead."] * bool(report.cards),
        "Missing steps": [f"{step.position}: {step.point}" for step in report.missing_steps],
        named.strategies: [
            f"{rank}. {each.name}. {each.why}"
            + f" No shell for {', '.join(each.lacking)}." * bool(each.lacking)
            for rank, each in enumerate(report.strategies, 1)
        ],
        "Blocks": [f"{labels.clock(report.seconds(block))}  {block.heading}" for block in report.blocks],
    }
    rows = [
        "\n".join(
            [title, *(textwrap.fill(row, 100, initial_indent="  ", subsequent_indent="    ") for row in said)]
        )
        for title, said in parts.items()
        if said
    ]
    asked, wanted = counted(len(report.questions), "question"), counted(len(report.needs_research), "need")
    rest = f"The files also have {asked}, and {wanted} for research."
    closing = [rest * bool(report.model), dropped_line(report), labels.FICTION * report.is_fiction]
    return "\n\n".join(filter(None, [*map(str.rstrip, rows), *closing]))


def scouting_html(report: ScoutingReport, *, whole_page: bool = True) -> str:
    """A page that loads nothing and runs nothing, or its contents alone for a notebook."""
    return _drawn("scouting.html", report, whole_page)


def scouting_parts(report: ScoutingReport) -> str:
    """The HTML below the report's heading, for a page that has round.css and scouting.css."""
    return _drawn("scouting_parts.html", report, True)


def _drawn(template: str, report: ScoutingReport, whole_page: bool) -> str:
    from markupsafe import Markup

    from debater.render.page import asset, environment

    return without_addresses(
        environment()
        .get_template(template)
        .render(
            report=report,
            whole_page=whole_page,
            style=Markup(asset("round.css") + asset("scouting.css")),
            titles=titles(report),
            setting=setting(report),
            notices=notices(report),
            sections=sections(report),
            needs=needs(report),
            dropped=dropped_line(report),
            block_time=block_time,
            weakness_label=weakness_label,
            clean_bill=clean_bill,
            strategy_facts=strategy_facts,
        )
    )
