"""The search benchmark: quality on real cards, and speed and scale on generated ones."""

from debater.bench.search.quality import measure_quality
from debater.bench.search.report import SearchReport
from debater.bench.search.scale import measure_scale
from debater.bench.search.speed import measure_speed
from debater.bench.search.whole import measure_whole

__all__ = ["SearchReport", "measure_quality", "measure_scale", "measure_speed", "measure_whole"]
