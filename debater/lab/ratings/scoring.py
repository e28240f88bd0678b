"""What the returned sheets show."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple, get_args

from debater.core.addresses import without_addresses
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.spreadsheets import Row
from debater.core.text import counted
from debater.journal import write_whole
from debater.journal.paths import user_path
from debater.lab import pages
from debater.lab.ratings.sheets import Rating, read_sheets
from debater.lab.ratings.study import HIGHEST, KEY_FILE, LOWEST, MEASURES, Author, Item, Key
from debater.lab.saved import VERSION, read_saved
from debater.lab.statistics import Estimate, alpha, student_interval
from debater.lab.tables import spread, write_tables


class Summary(Frozen):
    """One source's scores on one measure."""

    mean: float | None
    sd: float | None
    """Between its advantages' means."""
    interval: Estimate | None


class Measure(Frozen):
    """Quality, factuality or faithfulness. Intervals allow for both the advantages and the raters drawn."""

    name: str
    ours: Summary
    human: Summary
    difference: Estimate | None
    """Ours less human."""
    alpha: float | None
    """Krippendorff's, for how far the raters agree."""


class Scores(Frozen):
    """A study's results."""

    version: int = VERSION
    key: Key
    raters: int
    measures: tuple[Measure, ...]
    notes: tuple[str, ...]
    ratings: tuple[Rating, ...]

    def to_json(self) -> dict[str, Any]:
        return without_addresses(self.model_dump(mode="json"))

    def tables(self) -> dict[str, list[Row]]:
        """The results as rows, which pandas and Polars take as they are."""
        items = {item.code: item for item in self.key.items}
        return {
            "measures": [
                {"measure": each.name, "ours": each.ours.mean, "ours_sd": each.ours.sd}
                | {"human": each.human.mean, "human_sd": each.human.sd, "alpha": each.alpha}
                | spread("difference", each.difference)
                for each in self.measures
            ],
            "ratings": [
                {"rater": rating.rater}
                | items[rating.item].model_dump()
                | {measure: rating.scores.get(measure) for measure in MEASURES}
                | {"comments": rating.comments}
                for rating in self.ratings
            ],
        }

    def save(self, folder: str | Path) -> Path:
        """Write results.json, results.html and tables/ in a folder, and return the page's path."""
        folder = user_path(folder)
        write_whole(folder / "results.json", without_addresses(self.model_dump_json(indent=1)))
        write_tables(folder / "tables", self.tables())
        return write_whole(folder / "results.html", pages.page("scores.html", "Blind ratings", scores=self))

    def __repr__(self) -> str:
        return f"<Scores: {counted(len(self.ratings), 'rating')} by {counted(self.raters, 'rater')}>"

    def _repr_html_(self) -> str:
        return pages.fragment("scores.html", scores=self)


class _Score(NamedTuple):
    rater: str
    item: Item
    value: float


def score_sheets(folder: str | Path, *sheets: str | Path) -> Scores:
    """The results of the study in a folder, from sheets or folders of them: by default, its own packets."""
    folder = user_path(folder)
    key = read_saved(Key, folder / KEY_FILE, "debater rating make")
    ratings = read_sheets(sheets or [folder / "packets"], {item.code for item in key.items})
    if not ratings:
        raise InputError("No sheet has a score. Name the sheets that came back, or their folder.")
    return analyse(key, ratings)


def analyse(key: Key, ratings: Sequence[Rating]) -> Scores:
    items, raters = {item.code: item for item in key.items}, len({rating.rater for rating in ratings})
    notes = []
    if blank := raters * len(items) * len(MEASURES) - sum(len(rating.scores) for rating in ratings):
        notes.append(f"Missing from these raters' sheets: {counted(blank, 'score')}.")
    if raters == 1:
        notes.append("With one rater, the intervals say nothing of how others would score.")
    ours, human = (fmean(i.words for i in key.items if i.author == author) for author in get_args(Author))
    notes.append(f"Our advantages average {ours:.0f} words read aloud, and the human ones {human:.0f}.")
    measures = [
        _measure(name, [_Score(r.rater, items[r.item], r.scores[name]) for r in ratings if name in r.scores])
        for name in MEASURES
    ]
    return Scores(key=key, raters=raters, measures=measures, notes=notes, ratings=ratings)


def _measure(name: str, scores: Sequence[_Score]) -> Measure:
    ours, human = ([score for score in scores if score.item.author == author] for author in get_args(Author))
    our_items, human_items = (list(_means(each, lambda score: score.item).values()) for each in (ours, human))
    our_raters, human_raters = (_means(each, lambda score: score.rater) for each in (ours, human))
    gaps = [mean - human_raters[rater] for rater, mean in our_raters.items() if rater in human_raters]
    difference = None
    if ours and human:
        samples = [our_items, human_items, *([gaps] if len(gaps) > 1 else [])]
        gap = student_interval(fmean(our_items) - fmean(human_items), samples, len(our_items + human_items))
        difference = _within(gap, LOWEST - HIGHEST, HIGHEST - LOWEST)
    return Measure(
        name=name,
        ours=_summary(our_items, list(our_raters.values())),
        human=_summary(human_items, list(human_raters.values())),
        difference=difference,
        alpha=alpha(list(_grouped(scores, lambda score: score.item).values())),
    )


def _summary(items: Sequence[float], raters: Sequence[float]) -> Summary:
    if not items:
        return Summary(mean=None, sd=None, interval=None)
    interval = student_interval(fmean(items), [items, raters] if len(raters) > 1 else [items], len(items))
    sd = stdev(items) if len(items) > 1 else None
    return Summary(mean=fmean(items), sd=sd, interval=_within(interval, LOWEST, HIGHEST))


def _within(estimate: Estimate | None, low: float, high: float) -> Estimate | None:
    return estimate and estimate.but(low=max(estimate.low, low), high=min(estimate.high, high))


def _grouped(scores: Sequence[_Score], by: Callable[[_Score], Hashable]) -> dict[Hashable, list[float]]:
    groups: dict[Hashable, list[float]] = defaultdict(list)
    for score in scores:
        groups[by(score)].append(score.value)
    return groups


def _means(scores: Sequence[_Score], by: Callable[[_Score], Hashable]) -> dict[Hashable, float]:
    return {group: fmean(values) for group, values in _grouped(scores, by).items()}
