"""What research on a topic keeps between runs, apart from its cards, which are in the library."""

from pathlib import Path

from pydantic import Field, ValidationError

from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.text import spaced
from debater.core.topics import Prospect
from debater.journal.call_log import CallLog
from debater.journal.files import home, write_whole
from debater.journal.locks import FolderLock
from debater.library.cutting import Article

VERSION = 1


class TopicState(Frozen):
    """The state of a topic after its last finished run."""

    version: int = VERSION
    summaries: dict[str, str] = Field(default_factory=dict)
    """What each source that has been read argues, by the digest of its text."""
    positions: tuple[Prospect, ...] = ()
    doubts: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By position."""
    written: dict[str, str] = Field(default_factory=dict)
    """The digest of each Word file that was written, by its path, to tell whether it has been edited."""


class Saved:
    """A topic's folder in the data folder."""

    def __init__(self, library: Path, resolution: str, format: str) -> None:
        self.folder = home() / "research" / _name(f"{library.resolve()}\n{spaced(resolution)}\n{format}")
        self.log = CallLog(self.folder / "calls.jsonl")
        self.lock = FolderLock(self.folder, "research")
        self._findings = self.folder / "findings.json"

    def findings(self) -> TopicState:
        if not self._findings.is_file():
            return TopicState()
        try:
            findings = TopicState.model_validate_json(self._findings.read_bytes())
        except ValidationError:
            findings = None
        if not findings or findings.version > VERSION:
            raise InputError(
                f"{self._findings} is damaged, or from a newer Debater. Upgrade, or delete it to have the "
                "sources read again; the library keeps its cards."
            )
        return findings

    def save(self, findings: TopicState) -> None:
        write_whole(self._findings, findings.model_dump_json())

    def article(self, key: str) -> Article | None:
        """The article that was kept under an address or a digest."""
        try:
            return Article.model_validate_json(self._path(key).read_bytes())
        except (OSError, ValidationError):
            return None

    def keep(self, key: str, article: Article) -> None:
        write_whole(self._path(key), article.model_dump_json())

    def _path(self, key: str) -> Path:
        return self.folder / "sources" / f"{_name(key)}.json"


def _name(key: str) -> str:
    return digest_of(key, 16)
