"""A policy-debate simulator: agents research real cards, argue a timed round and get a ballot."""

from typing import TYPE_CHECKING

from debater.core.lazy import lazy_names

if TYPE_CHECKING:
    from debater.api.assignments import assign, unassign
    from debater.api.assistant import Assistant
    from debater.api.auditing import aaudit, audit, estimate_audit
    from debater.api.clients import assistant_settings
    from debater.api.counter import BlockWriter
    from debater.api.cross_ex_drill import CrossExDrill
    from debater.api.cutting import estimate_cut
    from debater.api.debate import Debate, write_case
    from debater.api.dialogue import Persuasion, play_beliefs
    from debater.api.drill import Drill
    from debater.api.estimates import CostEstimate
    from debater.api.estimating import estimate_ballot, estimate_round
    from debater.api.first_run import Setup
    from debater.api.judge import ajudge, judge, split_round
    from debater.api.progress import progress
    from debater.api.research import Research
    from debater.api.roster import add_student, student_names
    from debater.api.saved_rounds import delete_round, list_rounds, rename_round
    from debater.api.scout import ascout, estimate_scouting, scout
    from debater.api.students import delete_student
    from debater.api.turn_taking import DryRun
    from debater.core.ballots import Ballot
    from debater.core.cards import Card
    from debater.core.drafts import DraftPiece, SpeechDraft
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
    from debater.reading.speeches import read_speech
    from debater.render.word import speech_document

__version__ = "0.1.0"

__all__ = [
    "Assistant",
    "Ballot",
    "BlockWriter",
    "CapReached",
    "Card",
    "CostEstimate",
    "CrossExDrill",
    "Debate",
    "DebaterError",
    "DraftPiece",
    "Drill",
    "DryRun",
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
    "SpeechDraft",
    "Team",
    "Tournament",
    "aaudit",
    "add_student",
    "ajudge",
    "ascout",
    "assign",
    "assistant_settings",
    "audit",
    "delete_round",
    "delete_student",
    "estimate_audit",
    "estimate_ballot",
    "estimate_cut",
    "estimate_round",
    "estimate_scouting",
    "judge",
    "list_rounds",
    "make_packets",
    "play_beliefs",
    "progress",
    "read_results",
    "read_round",
    "read_speech",
    "rename_round",
    "replay",
    "score_sheets",
    "scout",
    "speech_document",
    "split_round",
    "student_names",
    "unassign",
    "write_case",
]

_NAMES_IN = {
    ".api.assignments": "assign unassign",
    ".api.assistant": "Assistant",
    ".api.auditing": "aaudit audit estimate_audit",
    ".api.clients": "assistant_settings",
    ".api.counter": "BlockWriter",
    ".api.cross_ex_drill": "CrossExDrill",
    ".api.cutting": "estimate_cut",
    ".api.debate": "Debate write_case",
    ".api.dialogue": "Persuasion play_beliefs",
    ".api.drill": "Drill",
    ".api.estimates": "CostEstimate",
    ".api.estimating": "estimate_ballot estimate_round",
    ".api.first_run": "Setup",
    ".api.judge": "ajudge judge split_round",
    ".api.progress": "progress",
    ".api.research": "Research",
    ".api.roster": "add_student student_names",
    ".api.saved_rounds": "delete_round list_rounds rename_round",
    ".api.scout": "ascout estimate_scouting scout",
    ".api.students": "delete_student",
    ".api.turn_taking": "DryRun",
    ".core.ballots": "Ballot",
    ".core.cards": "Card",
    ".core.drafts": "DraftPiece SpeechDraft",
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
    ".reading.speeches": "read_speech",
    ".render.word": "speech_document",
}

if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _NAMES_IN)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
