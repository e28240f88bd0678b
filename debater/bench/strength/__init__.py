"""Which player debates better: speech against speech from saved states, and in mirrored pairs of rounds."""

from debater.bench.strength.pairs import PairsReport, bench_pairs
from debater.bench.strength.running import abench_strength, bench_strength
from debater.bench.strength.scoring import StrengthReport

__all__ = ["PairsReport", "StrengthReport", "abench_strength", "bench_pairs", "bench_strength"]
