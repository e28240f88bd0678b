"""Tournaments: many rounds between entrants, on one machine or a cluster, and what they show."""

from debater.lab.tournament.replaying import replay
from debater.lab.tournament.results import Results, read_results
from debater.lab.tournament.running import Progress, Tournament

__all__ = ["Progress", "Results", "Tournament", "read_results", "replay"]
