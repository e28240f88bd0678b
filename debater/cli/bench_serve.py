"""`debater bench serve`: how soon an event reaches the people who watch."""

from typing import Annotated

import typer

from debater.cli.options import JsonOption, print_report


def register(bench: typer.Typer) -> None:
    bench.command("serve")(serve)


def serve(
    rounds: Annotated[int, typer.Option(min=1, max=12, metavar="N", help="Rounds at once.")] = 3,
    viewers: Annotated[int, typer.Option(min=12, max=200, metavar="N", help="Viewers in all.")] = 30,
    delay: Annotated[
        float, typer.Option(min=0, max=10, metavar="S", help="Seconds that each scripted reply takes.")
    ] = 1.0,
    as_json: JsonOption = False,
) -> None:
    """Time events from the journal to each viewer, beside one round with one viewer. No model is called."""
    from debater.bench.scripted import ScriptedDebater
    from debater.bench.serve import measure_delays
    from debater.render.markdown import table

    runs = [measure_delays(ScriptedDebater(1, delay=delay), *load) for load in ((1, 1), (rounds, viewers))]
    if as_json:
        print_report({"version": 1, "reply_seconds": delay, "runs": [run.model_dump() for run in runs]})
        return
    rows = (
        [
            run.rounds,
            run.viewers,
            f"{run.deliveries:,}",
            *(f"{s:.2f} s" for s in (run.median, run.p99, run.worst)),
        ]
        for run in runs
    )
    print(table(("Rounds", "Viewers", "Deliveries", "Median", "99th percentile", "Worst"), rows))
