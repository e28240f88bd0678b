"""Everything that is chosen before a round starts."""

from typing import Literal

from pydantic import Field

from debater.core.blocks import FileIndex, Files
from debater.core.defaults import DEFAULT_WPM
from debater.core.formats import Format
from debater.core.frozen import Frozen
from debater.core.sides import Side

Level = Literal["lay", "novice", "varsity"]
Effort = Literal["low", "medium", "high"]
PlayerName = Literal["team", "solo", "simple"]
Ablation = Literal["reviewer", "flow", "embeddings", "coach"]


class Team(Frozen):
    """How one side's agents debate."""

    model: str = ""
    """Empty for the round's model."""
    roles: dict[str, str] = Field(default_factory=dict)
    """Another model for a role, such as "reviewer", or for a speaker, such as "2A"."""
    level: Level = "varsity"
    style: str = ""
    instructions: str = ""
    require: tuple[str, ...] = ()
    """Positions to run: a kind, with an optional subject, as in "disadvantage: spending"."""
    bar: tuple[str, ...] = ()
    """Kinds or names of positions not to run."""
    without: tuple[Ablation, ...] = ()
    """Parts switched off, for experiments."""
    refine: bool = False
    """Put each speech's key analytic through the counterargument pipeline."""
    player: PlayerName | None = None
    """Who gives the speeches. Unless it is set, a capable model plays as a team and a small one simply."""


class Settings(Frozen):
    """A round's set-up, as its journal keeps it."""

    resolution: str
    format: Format
    wpm: int = DEFAULT_WPM
    today: int | None = None
    """The year in which the debaters stand."""
    seed: int | None = None
    aff: Team = Team()
    neg: Team = Team()
    judges: tuple[str, ...] = ()
    paradigm: str = ""
    """A paradigm's name or its text; empty for the default."""
    library: str = ""
    practice: bool = False
    """The cards are the practice packet's, and so fiction."""
    humans: tuple[str, ...] = ()
    """The slots that people give."""
    students: dict[str, str] = Field(default_factory=dict)
    """For each of those slots that a named student gives, the name."""
    assistant: tuple[str, ...] = ()
    """Those of them that a user's own chat assistant gives."""
    cases: dict[str, str] = Field(default_factory=dict)
    """For each slot seated from a document, the document's path inside the round's folder."""
    files: dict[Side, FileIndex] = Field(default_factory=dict)
    """For each side that has files, their headings and where the round's folder keeps them."""
    case_only: bool = False
    """Stop after the first speech."""
    cap: float | None = None
    at_once: int | None = None
    """The most calls at once. Unless it is set, eight, and one to a server on this machine or network."""
    effort: Effort = "medium"
    """How hard the models think: a table of workflows/effort.toml."""
    playbook: str = ""
    """The user's folder of roles and workflows."""
    prompts: str = ""
    """A digest of the roles and workflows in use."""
    note: str = ""
    """What every view of the round must say about how it was made."""

    def team(self, side: Side) -> Team:
        return self.aff if side is Side.AFF else self.neg

    def is_assistant(self, speaker: str) -> bool:
        """Whether a user's own chat assistant has this speaker's seat."""
        return any(slot.speaker == speaker and slot.name in self.assistant for slot in self.format.slots)

    def with_files(self, files: Files, *, only: bool = False) -> "Settings":
        """The settings with these as their side's files. `Journal.keep_files` puts them in the folder."""
        return self.but(files=self.files | {files.side: files.index(only=only)})

    def is_kept_to_files(self, side: Side) -> bool:
        return side in self.files and self.files[side].only
