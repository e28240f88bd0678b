"""How far a judge can be trusted: its ballots beside those of rounds that are already judged."""

from debater.bench.judge.judged import JudgedRound, constructed_rounds, read_judged
from debater.bench.judge.running import abench_judge, bench_judge
from debater.bench.judge.scoring import JudgeReport

__all__ = ["JudgeReport", "JudgedRound", "abench_judge", "bench_judge", "constructed_rounds", "read_judged"]
