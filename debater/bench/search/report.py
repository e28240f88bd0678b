"""The search benchmark's figures, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from debater.bench.search.quality import Quality
from debater.bench.search.scale import Clock, Scale
from debater.bench.search.speed import OURS, Speed
from debater.bench.search.whole import PEER, Whole
from debater.render.markdown import table


@dataclass(frozen=True)
class SearchReport:
    """The parts that were measured. The others are empty."""

    quality: list[Quality]
    speed: list[Speed]
    scale: list[Scale]
    whole: list[Whole] = field(default_factory=list)

    def markdown(self) -> str:
        tables = [_quality(self.quality), _speed(self.speed), _scale(self.scale), _whole(self.whole)]
        return "\n\n".join(filter(None, tables))


def _quality(rows: Sequence[Quality]) -> str:
    return _table(
        ["Search", "Queries", "MRR@10", "Recall@10", "MRR over bm25s (95% interval)"],
        [[row.name, f"{row.queries:,}", f"{row.mrr:.3f}", f"{row.recall:.3f}", _ratio(row)] for row in rows],
    )


def _speed(rows: Sequence[Speed]) -> str:
    ours = next((row.query.cpu for row in rows if row.name == OURS), 0.0)
    return _table(
        ["Engine", "Build, CPU s", "Query, CPU ms (wall)", "Times ours", "Same top ten"],
        [
            [
                row.name,
                f"{row.build_cpu:.0f}",
                _both(row.query, 1000, 2),
                f"{row.query.cpu / ours:.1f}" if ours else "",
                f"{round(row.same_top_ten * row.queries)} of {row.queries}",
            ]
            for row in rows
        ],
    )


def _scale(rows: Sequence[Scale]) -> str:
    return _table(
        [
            "Cards",
            "Build, CPU s (wall)",
            "Disk, GB",
            "Peak memory, GB",
            "First search, CPU s (wall)",
            "Search, CPU ms (wall)",
            "Add 100, CPU s (wall)",
        ],
        [
            [
                f"{row.cards:,}",
                _both(row.build, 1, 0),
                f"{row.disk_bytes / 1e9:.2f}",
                f"{row.peak_memory_bytes / 1e9:.2f}" if row.peak_memory_bytes else "",
                _both(row.first_search, 1, 1),
                _both(row.search, 1000, 0),
                _both(row.add_100, 1, 1),
            ]
            for row in rows
        ],
    )


def _whole(rows: Sequence[Whole]) -> str:
    peer = next((row.median.cpu for row in rows if row.name == PEER), 0.0)
    return _table(
        [
            "Search with filters",
            "Cards",
            "Found",
            "Median, CPU ms (wall)",
            "9 in 10 within",
            "Times tantivy",
        ],
        [
            [
                row.name,
                f"{row.cards:,}",
                f"{row.found:.1f}",
                _both(row.median, 1000, 0),
                _both(row.slow, 1000, 0),
                f"{row.median.cpu / peer:.1f}" if peer else "",
            ]
            for row in rows
        ],
    )


def _ratio(row: Quality) -> str:
    return f"{row.ratio.value:.2f} ({row.ratio.low:.2f} to {row.ratio.high:.2f})" if row.ratio else ""


def _both(clock: Clock, unit: int, places: int) -> str:
    return f"{clock.cpu * unit:,.{places}f} ({clock.wall * unit:,.{places}f})"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return table(header, rows) if rows else ""
