"""How well a round's bare words are flowed, against the arrows that its own debaters drew."""

from debater.bench.flow.run import FlowReport, bench_flow

__all__ = ["FlowReport", "bench_flow"]
