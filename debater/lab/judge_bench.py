"""The judge's benchmark under the name that was released first. It lives in `debater.bench.judge`."""

from debater.core.lazy import lazy_names

_NAMES = "JudgeReport JudgedRound abench_judge bench_judge constructed_rounds read_judged"

__getattr__ = lazy_names(__name__, {"debater.bench.judge": _NAMES})
