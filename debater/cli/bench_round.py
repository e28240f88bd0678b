"""`debater bench round`."""

from typing import Annotated

import typer

from debater.cli.options import JsonOption, LibraryOption, print_report


def register(bench: typer.Typer) -> None:
    bench.command("round")(bench_round)


def bench_round(
    resolution: Annotated[str | None, typer.Argument(help="Default: the practice packet's.")] = None,
    library: LibraryOption = None,
    seed: Annotated[int, typer.Option(metavar="N")] = 0,
    solo: Annotated[bool, typer.Option("--solo", help="Measure the lone agent, not the team.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Count a full-size round's calls, prompt characters and CPU time, with a scripted model."""
    from debater.bench import round as round_bench

    figures = round_bench.bench_round(resolution, library, seed, "solo" if solo else "team")
    peer, target = round_bench.DEEPDEBATER, round_bench.TARGET
    if as_json:
        print_report(figures.model_dump() | {"target": target.model_dump(), "deepdebater": peer.model_dump()})
        return
    print(
        f"A scripted round: {figures.advantages} advantages, {figures.off_case} off-case positions, "
        f"{figures.cards_read} cards read, "
        f"every speech at {figures.least_time_used:.0%} of its time or more.\n"
    )
    print(f"{'':18}{'Debater':>12}{'Target':>12}{'DeepDebater':>14}{'Ratio':>8}")
    for label, name in (
        ("Calls", "calls"),
        ("Longest chain", "longest_chain"),
        ("Prompt characters", "prompt_chars"),
        ("Of which fresh", "fresh_chars"),
    ):
        ours, most, theirs = (getattr(cost, name) for cost in (figures.cost, target, peer))
        print(f"{label:18}{ours:>12,}{f'{most:,}' if most else '':>12}{theirs:>14,}{ours / theirs:>8.3f}")
    print(
        f"\nOur own CPU time: {figures.cpu_seconds:.1f} s warm (target 20), "
        f"{figures.cold_cpu_seconds:.1f} s cold, "
        f"{'with' if figures.encoders else 'WITHOUT'} the ranking and entailment models.\n"
        f"Openings sent before, which providers cache: {figures.cacheable_share:.0%} of the characters.\n"
        "DeepDebater's figures are for a round of this size, and were not measured in this run."
    )
