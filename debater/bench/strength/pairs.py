"""Whole rounds in mirrored pairs, as a tournament between players."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from debater.bench.strength.scoring import markdown_table, percent
from debater.bench.strength.states import (
    SAVED,
    WITH_FILES,
    Folders,
    Words,
    contestants_named,
    each_once,
    results_folder,
    saved_rounds,
)
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.journal import read_round
from debater.lab.statistics import Estimate, proportion
from debater.lab.tournament import Tournament
from debater.lab.tournament.draw import digest
from debater.lab.tournament.outcomes import Outcome
from debater.library import Library
from debater.models import Answerer
from debater.reading.files import Sources


class PairedBallots(Frozen):
    """The first player's ballots against one rival, in the pairs whose rounds both have a result."""

    rival: str
    pairs: int
    ballots_for: int
    ballots_against: int
    ballots_won: Estimate | None
    """Its interval counts pairs."""
    aff_ballots: int
    """Those for the affirmative, whoever that was."""


class PairsReport(Frozen):
    """The first player against each of the others, on both sides of one resolution."""

    first: str
    against: tuple[PairedBallots, ...]
    rounds: tuple[Outcome, ...]
    folder: str
    """The tournament that holds the rounds."""
    usage: Usage

    def markdown(self) -> str:
        """The figures as tables."""
        head = [f"{self.first} against", "Pairs", "Ballots for", "Against", "Share", "For the affirmative"]
        totals = (
            [a.rival, a.pairs, a.ballots_for, a.ballots_against, percent(a.ballots_won), a.aff_ballots]
            for a in self.against
        )
        rounds = ([each.repeat, each.aff, each.neg, _ballots(each)] for each in self.rounds)
        return (
            f"{markdown_table(head, totals)}\n\n{markdown_table(['Pair', 'Aff', 'Neg', 'Ballots'], rounds)}"
        )


def bench_pairs(
    round: Folders | None = None,
    players: Words | None = None,
    *,
    pairs: int = 1,
    model: str | None = None,
    library: Library | str | Path | None = None,
    aff_files: Sources | None = None,
    neg_files: Sources | None = None,
    judges: Words | None = None,
    out: str | Path | None = None,
    cap: float | None = DEFAULT_CAP,
    at_once: int = 8,
    playbook: str | Path | None = None,
    notify: Callable[[str], None] | None = None,
    answerer: Answerer | None = None,
) -> PairsReport:
    """The ballots of whole rounds in which each player takes each side.

    They have a saved round's resolution, library and format, and its first speech if that was a document.
    """
    names, (source, *others) = contestants_named(players), saved_rounds(round)
    if others:
        raise InputError("Pairs are played on one resolution at a time. Name one saved round.")
    if SAVED in names or len(names) < 2:
        raise InputError(f"Pairs need two players that can debate a whole round, which {SAVED} cannot.")
    if bool(aff_files or neg_files) != any(name.endswith(WITH_FILES) for name in names):
        raise InputError(
            f"Pairs with files need a player such as solo{WITH_FILES}, and --aff-files or --neg-files."
        )
    settings = read_round(source).settings
    opening = settings.format.slots[0].name
    cases = {opening: str(source / settings.cases[opening])} if opening in settings.cases else {}
    files = {"aff_files": aff_files or (), "neg_files": neg_files or ()}
    plan = {
        "resolution": settings.resolution,
        "format": settings.format.name,
        "wpm": settings.wpm,
        "playbook": str(playbook or settings.playbook),
        "entrants": {
            name: {"player": name.removesuffix(WITH_FILES), "cases": cases}
            | (files if name.endswith(WITH_FILES) else {})
            for name in names
        },
        "baseline": names[0],
        "calls_at_once": at_once,
    }
    tournament = Tournament(
        plan,
        results_folder(out) / "pairs" / digest(settings.resolution, settings.format.name),
        library=None if settings.practice else settings.library if library is None else library,
        model=model,
        judges=each_once(judges),
        repeats=pairs,
        cap=cap,
        answerer=answerer,
    )
    results = tournament.run(notify=notify)
    return PairsReport(
        first=names[0],
        against=[_paired(names[0], rival, results.rounds) for rival in names[1:]],
        rounds=results.rounds,
        folder=str(tournament.folder),
        usage=results.usage,
    )


def _paired(first: str, rival: str, rounds: Sequence[Outcome]) -> PairedBallots:
    by_pair: dict[int, list[Outcome]] = defaultdict(list)
    for each in rounds:
        if each.counts and rival in (each.aff, each.neg):
            by_pair[each.repeat].append(each)
    whole = [pair for pair in by_pair.values() if len(pair) == 2]
    votes = [(each, vote.winner) for pair in whole for each in pair for vote in each.ballots if vote.winner]
    won = sum(each.entrant(side) == first for each, side in votes)
    return PairedBallots(
        rival=rival,
        pairs=len(whole),
        ballots_for=won,
        ballots_against=len(votes) - won,
        ballots_won=proportion(won / len(votes) * len(whole), len(whole)) if votes else None,
        aff_ballots=sum(side is Side.AFF for _, side in votes),
    )


def _ballots(round: Outcome) -> str:
    if not round.counts:
        return f"{round.status}. {round.error}"
    return ", ".join(round.entrant(vote.winner) if vote.winner else "abstained" for vote in round.ballots)
