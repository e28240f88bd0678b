"""The flow benchmark: strip saved rounds, flow them again, and compare."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from debater.bench.flow.scoring import FlowScore, scored
from debater.bench.flow.seating import TIMES, WORDS, Growth, growth
from debater.bench.flow.stripping import stripped
from debater.core.addresses import without_addresses
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.journal import Playbook, write_whole
from debater.models import Answerer, Calls, check_ready, parse_model, run_sync, together
from debater.reading.flowing import flowed, rough_flow

NO_MODEL = "no model"


class FlowResult(Frozen):
    round: str
    flower: str
    score: FlowScore
    notes: tuple[str, ...] = ()
    """Of speeches that the model did not flow. Their rough flow is in the score."""


class FlowReport(Frozen):
    """Agreement with each round's own arrows, and how seating grows."""

    run_on: bool
    rows: tuple[FlowResult, ...]
    seating: Growth | None = None
    auditing: Growth | None = None
    usage: Usage = Usage()

    def total(self, flower: str) -> FlowScore:
        return sum((row.score for row in self.rows if row.flower == flower), FlowScore())

    def markdown(self) -> str:
        rows = list(self.rows)
        if len({row.round for row in rows}) > 1:
            flowers = dict.fromkeys(row.flower for row in rows)
            rows += [FlowResult(round="all", flower=each, score=self.total(each)) for each in flowers]
        lines = [
            f"Each {'sheet' if self.run_on else 'move'} of a speech was given as one paragraph.",
            "",
            "| Round | Flowed by | Answers | Right sheet | And target | Arrows found | Arrows right |",
            "| --- | --- | --- | --- | --- | --- | --- |",
            *(f"| {row.round} | {row.flower} | {_shares(row.score)} |" for row in rows),
            "",
            *(f"{row.round}: {note}" for row in rows for note in row.notes),
        ]
        for work, grown in (("Seating", self.seating), ("Auditing", self.auditing)):
            if grown:
                lines.append(
                    f"{work} {WORDS * TIMES:,} words takes {grown.ratio:.1f} times as long as {WORDS:,} "
                    f"({grown.long:.2f} s and {grown.short:.2f} s)."
                )
        return without_addresses("\n".join(lines).strip())


def _shares(score: FlowScore) -> str:
    pairs = (
        (score.right_sheet, score.answers),
        (score.right_target, score.answers),
        (score.arrows_right, score.arrows),
        (score.arrows_right, score.arrows_drawn),
    )
    return " | ".join([str(score.answers), *(f"{some / of:.1%}" if of else "none" for some, of in pairs)])


def bench_flow(
    rounds: Mapping[str, Round],
    model: str | None = None,
    *,
    run_on: bool = False,
    speed: bool = True,
    disagreements: Path | None = None,
    cap: float | None = DEFAULT_CAP,
    playbook: Path | None = None,
    notify: Callable[[str], object] | None = None,
    answerer: Answerer | None = None,
) -> FlowReport:
    """Flow the bare words of these rounds, by name, with no model and with `model` if one is given.

    `disagreements` is a file for the answers that the last of those placed differently, one JSON line each.
    """
    book = Playbook(playbook)
    kinds, flower = book.position_kinds(), parse_model(model) if model else None
    for name, round in rounds.items():
        if not scored(round, round)[0].answers:
            raise InputError(f"No agent's speech in {name} answers another. Give a round that was played on.")
    if flower and answerer is None:
        check_ready(flower)
    if disagreements:
        write_whole(disagreements, "")
    bare = [stripped(round, kinds, run_on=run_on) for round in rounds.values()]
    flows: dict[str, list[tuple[Round, list[str]]]] = {NO_MODEL: [(rough_flow(e, kinds), []) for e in bare]}
    calls = Calls(cap=cap, notify=notify, answerer=answerer, playbook=book)

    async def flow_all() -> None:
        if flower:
            async with calls:
                flows[flower.name] = list(await together(*(flowed(e, calls, flower, book) for e in bare)))

    run_sync(flow_all())
    rows: list[FlowResult] = []
    lines: list[dict[str, object]] = []
    for by, results in flows.items():
        lines = []
        for (name, round), (again, notes) in zip(rounds.items(), results, strict=True):
            score, differing = scored(round, again)
            rows.append(FlowResult(round=name, flower=by, score=score, notes=tuple(notes)))
            lines += [{"round": name} | each.model_dump(mode="json") for each in differing]
    if disagreements:
        write_whole(disagreements, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))
    seating, auditing = growth(next(iter(rounds.values())), book) if speed and rounds else (None, None)
    return FlowReport(run_on=run_on, rows=tuple(rows), seating=seating, auditing=auditing, usage=calls.usage)
