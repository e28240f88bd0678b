"""The search benchmark: quality on real cards, and speed and scale on generated ones."""

from debater.lab.search_bench.quality import measure_quality
from debater.lab.search_bench.report import SearchReport
from debater.lab.search_bench.scale import measure_scale
from debater.lab.search_bench.speed import measure_speed

__all__ = ["SearchReport", "measure_quality", "measure_scale", "measure_speed"]
