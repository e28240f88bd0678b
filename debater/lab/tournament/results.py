"""A tournament's results, as objects, JSON, tables and a page."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from debater.core.addresses import without_addresses
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.marks import Check
from debater.core.sides import Side
from debater.core.spreadsheets import Row
from debater.core.text import counted
from debater.journal import write_whole
from debater.journal.paths import user_path
from debater.lab import pages
from debater.lab.saved import VERSION, read_saved
from debater.lab.statistics import Estimate
from debater.lab.tables import spread, write_tables
from debater.lab.tournament import standings
from debater.lab.tournament.draw import Draw, Evidence
from debater.lab.tournament.folder import PAGE_FILE, RESULTS_FILE
from debater.lab.tournament.judges import Agreement, JudgeRecord, agreements, judge_records
from debater.lab.tournament.outcomes import Outcome, Status

FEW_ROUNDS = 20


class Results(Frozen):
    """Every round, and what they add up to. Each estimate has a 95% interval."""

    version: int = VERSION
    title: str
    format: str
    library: Evidence
    counts: dict[Status, int]
    entrants: tuple[standings.Standing, ...]
    """The highest rated first."""
    meetings: tuple[standings.Meeting, ...]
    aff_win_rate: Estimate | None
    aff_advantage: Estimate | None
    """What the affirmative side adds to a rating."""
    judges: tuple[JudgeRecord, ...]
    agreement: tuple[Agreement, ...]
    usage: Usage
    notes: tuple[str, ...]
    rounds: tuple[Outcome, ...]

    def to_json(self) -> dict[str, Any]:
        return without_addresses(self.model_dump(mode="json"))

    def tables(self) -> dict[str, list[Row]]:
        """The results as rows, which pandas and Polars take as they are."""
        chairs = [record.judge for record in self.judges]
        return {
            "rounds": [_round_row(outcome, self.library) for outcome in self.rounds],
            "ballots": [
                {
                    "round": outcome.id,
                    "judge": judge,
                    "winner": vote.winner and vote.winner.value,
                    "winning_entrant": vote.winner and outcome.entrant(vote.winner),
                }
                for outcome in self.rounds
                for judge, vote in zip(chairs, outcome.ballots, strict=False)
            ],
            "entrants": [
                each.model_dump(include={"name", "model", "wins", "losses", "splits", "failed"})
                | _spread(each, "rating", "win_rate", "as_aff", "as_neg")
                | each.usage.model_dump()
                for each in self.entrants
            ],
            "meetings": [
                {"first": m.first, "second": m.second} | _spread(m, "win_rate") for m in self.meetings
            ],
            "judges": [
                each.model_dump(include={"judge", "family", "votes", "abstained"})
                | _spread(each, "aff_rate", "own_family_rate", "lean")
                for each in self.judges
            ],
            "win_rates_by_judge": [
                {"judge": each.judge, "entrant": entrant}
                | spread("win_rate", rate)
                | spread("against_first", each.against_first[entrant])
                for each in self.judges
                for entrant, rate in each.win_rates.items()
            ],
            "agreement": [
                {"first": each.first, "second": each.second} | _spread(each, "same", "kappa")
                for each in self.agreement
            ],
            "audit": [
                {"round": outcome.id, "entrant": outcome.entrant(side), "side": side.value}
                | shown.model_dump(include={"cards", "time_used", "coverage"})
                | {check.replace(" ", "_"): shown.marks.get(check, 0) for check in get_args(Check)}
                for outcome in self.rounds
                for side, shown in outcome.sides.items()
                if shown.cards is not None
            ],
        }

    def save(self, folder: str | Path) -> Path:
        """Write results.json, results.html and tables/ in a folder, and return the page's path."""
        folder = user_path(folder)
        write_whole(folder / RESULTS_FILE, without_addresses(self.model_dump_json(indent=1)))
        write_tables(folder / "tables", self.tables())
        return write_whole(
            folder / PAGE_FILE, pages.page("tournament.html", self.title, results=self, links=True)
        )

    def __repr__(self) -> str:
        return (
            f"<Results: {', '.join(f'{count} {status}' for status, count in self.counts.items() if count)}>"
        )

    def _repr_html_(self) -> str:
        return pages.fragment("tournament.html", results=self, links=False)


def read_results(folder: str | Path) -> Results:
    """The results that a tournament's last run wrote."""
    return read_saved(Results, user_path(folder) / RESULTS_FILE, "debater tournament")


def tally(draw: Draw, outcomes: Sequence[Outcome], notes: Sequence[str] = ()) -> Results:
    plan, names = draw.plan, list(draw.plan.entrants)
    ratings, aff_advantage = standings.strengths(outcomes)
    table = [
        standings.standing(name, each, outcomes, ratings.get(name)) for name, each in plan.entrants.items()
    ]
    meetings = standings.meetings(names, outcomes)
    counts = {status: sum(outcome.status == status for outcome in outcomes) for status in get_args(Status)}
    played, notes = counts["decided"] + counts["split"], list(notes)
    if 0 < played < FEW_ROUNDS:
        notes.append(f"With {counted(played, 'result')}, read the intervals and not the order.")
    if played and played < len(outcomes):
        notes.append("Rounds with no result are left out, so the sides and opponents may be uneven.")
    if not standings.is_connected(meetings):
        notes.append("No chain of results joins all the entrants, so not all their ratings can be compared.")
    if len({outcome.prompts for outcome in outcomes if outcome.counts}) > 1:
        notes.append("The prompts changed between rounds. The rounds table says which each one used.")
    missed = Counter(
        (each.entrant(side), wanted)
        for each in outcomes
        for side in Side
        for wanted in each.sides[side].not_run
    )
    notes += [
        f'{name} did not run "{wanted}", which was required, in {counted(count, "round")}.'
        for (name, wanted), count in missed.items()
    ]
    results = Results(
        title=plan.title or (plan.resolutions[0] if len(plan.resolutions) == 1 else "A tournament"),
        format=draw.format.name,
        library=draw.library,
        counts=counts,
        entrants=sorted(
            table, key=lambda each: (each.rating is None, -each.rating.value if each.rating else 0)
        ),
        meetings=meetings,
        aff_win_rate=standings.win_rate((outcome, Side.AFF) for outcome in outcomes),
        aff_advantage=aff_advantage,
        judges=judge_records(plan.judges, names, outcomes),
        agreement=agreements(plan.judges, outcomes),
        usage=sum((outcome.usage for outcome in outcomes), Usage()),
        notes=notes,
        rounds=outcomes,
    )
    # Results are shared, and what is returned is what a saved copy reads back as.
    return Results(**results.to_json())


def _spread(record: Frozen, *names: str) -> dict[str, Any]:
    return {column: cell for name in names for column, cell in spread(name, getattr(record, name)).items()}


def _round_row(outcome: Outcome, library: Evidence) -> Row:
    row: dict[str, Any] = (
        outcome.model_dump(mode="json", exclude={"ballots", "sides", "usage", "charged", "journal_bytes"})
        | {f"{side}_model": showing.model for side, showing in outcome.sides.items()}
        | {f"{side}_votes": sum(vote.winner is side for vote in outcome.ballots) for side in Side}
        | {f"{side}_blocks": showing.blocks for side, showing in outcome.sides.items()}
        | {"library": library.digest, "fiction": library.fiction}
        | outcome.usage.model_dump()
    )
    return row
