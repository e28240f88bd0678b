"""`debater bench tournament`."""

from typing import Annotated

import typer

from debater.cli.options import JsonOption, LibraryOption, print_report, tell


def register(bench: typer.Typer) -> None:
    bench.command("tournament")(bench_tournament)


def bench_tournament(
    resolution: Annotated[str, typer.Argument(help="Default: the practice packet's.")] = "",
    library: LibraryOption = None,
    rounds: Annotated[int, typer.Option(metavar="N")] = 100,
    at_once: Annotated[int, typer.Option(metavar="N")] = 16,
    delay: Annotated[float, typer.Option(metavar="SECONDS", min=0, help="How long each call takes.")] = 1.0,
    format: Annotated[str, typer.Option(metavar="NAME")] = "hs-policy",
    as_json: JsonOption = False,
) -> None:
    """Time scripted rounds side by side against one after another, and compare their memory."""
    from debater.bench import tournament as bench

    trial = bench.Workload(resolution=resolution, library=str(library or ""), format=format, delay=delay)
    figures = bench.bench_tournament(trial, rounds, at_once, tell)
    if as_json:
        print_report(figures.model_dump())
        return
    print(f"{'Rounds':>6}{'At once':>9}{'Seconds':>9}{'CPU seconds':>13}{'Peak MB':>9}")
    for run in (figures.one_by_one, figures.one_wave, figures.whole):
        peak = f"{run.peak_megabytes:.0f}" if run.peak_megabytes else "-"
        print(f"{run.rounds:>6}{run.at_once:>9}{run.seconds:>9.1f}{run.cpu_seconds:>13.1f}{peak:>9}")
    print(f"\n{figures.speed_up:.1f} times sooner than one after another (target {bench.LEAST_SPEED_UP:g}).")
    if growth := figures.memory_growth:
        print(f"{growth:.2f} times the memory of {at_once} rounds (target {bench.MOST_MEMORY_GROWTH:g}).")
    print(f"{'With' if figures.whole.encoders else 'WITHOUT'} the ranking and entailment models.")
