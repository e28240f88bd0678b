"""A policy-debate simulator: agents research real cards, argue a timed round and get a ballot."""

from typing import TYPE_CHECKING

from debater.core.lazy import lazy_names

if TYPE_CHECKING:
    from debater.api.auditing import aaudit, audit
    from debater.api.counter import BlockWriter
    from debater.api.debate import Debate, write_case
    from debater.api.dialogue import Persuasion, play_beliefs
    from debater.api.drill import Drill
    from debater.api.estimates import CostEstimate
    from debater.api.estimating import estimate_ballot, estimate_round
    from debater.api.first_run import Setup
    from debater.api.judge import ajudge, judge, split_round
    from debater.api.research import Research
    from debater.api.scout import ascout, estimate_scouting, scout
    from debater.core.ballots import Ballot
    from debater.core.cards import Card
    from debater.core.errors import CapReached, DebaterError, InputError, ProviderError, Refused, ReplyError
    from debater.core.moves import Move
    from debater.core.rounds import Round
    from debater.core.settings import Team
    from debater.core.sides import Side
    from debater.core.speeches import Speech
    from debater.journal import read_round
    from debater.lab.ratings import make_packets, score_sheets
    from debater.lab.tournament import Tournament, read_results, replay
    from debater.library import Library

__version__ = "0.1.0"

__all__ = [
    "Ballot",
    "BlockWriter",
    "CapReached",
    "Card",
    "CostEstimate",
    "Debate",
    "DebaterError",
    "Drill",
    "InputError",
    "Library",
    "Move",
    "Persuasion",
    "ProviderError",
    "Refused",
    "ReplyError",
    "Research",
    "Round",
    "Setup",
    "Side",
    "Speech",
    "Team",
    "Tournament",
    "aaudit",
    "ajudge",
    "ascout",
    "audit",
    "estimate_ballot",
    "estimate_round",
    "estimate_scouting",
    "judge",
    "make_packets",
    "play_beliefs",
    "read_results",
    "read_round",
    "replay",
    "score_sheets",
    "scout",
    "split_round",
    "write_case",
]

_NAMES_IN = {
    ".api.auditing": "aaudit audit",
    ".api.counter": "BlockWriter",
    ".api.debate": "Debate write_case",
    ".api.dialogue": "Persuasion play_beliefs",
    ".api.drill": "Drill",
    ".api.estimates": "CostEstimate",
    ".api.estimating": "estimate_ballot estimate_round",
    ".api.first_run": "Setup",
    ".api.judge": "ajudge judge split_round",
    ".api.research": "Research",
    ".api.scout": "ascout estimate_scouting scout",
    ".core.ballots": "Ballot",
    ".core.cards": "Card",
    ".core.errors": "CapReached DebaterError InputError ProviderError Refused ReplyError",
    ".core.moves": "Move",
    ".core.rounds": "Round",
    ".core.settings": "Team",
    ".core.sides": "Side",
    ".core.speeches": "Speech",
    ".journal": "read_round",
    ".lab.ratings": "make_packets score_sheets",
    ".lab.tournament": "Tournament read_results replay",
    ".library": "Library",
}

if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _NAMES_IN)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
