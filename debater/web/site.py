"""What whoever starts the server decides, and no page can change."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.journal import Playbook
from debater.journal.files import rounds_folder
from debater.models import Answerer, Gate, default_debater, default_judge, parse_model
from debater.models.names import offered

if TYPE_CHECKING:
    from debater.library import FoundAnswer


@dataclass(frozen=True)
class Site:
    """A server's library, models and limits. With a `token` it is a classroom, open to other machines.

    The `token` lets students in, and the `coach_token` the coach.
    """

    library: Path | None = None
    rounds: Path | None = None
    """The folder of rounds to serve, in place of the data folder's."""
    model: str | None = None
    judges: Sequence[str] = ()
    playbook: Path | None = None
    cap: float = DEFAULT_CAP
    """Dollars for one round. In a classroom, no page can raise it."""
    total_cap: float | None = None
    """Dollars for everything that this server runs before it stops."""
    token: str | None = field(default=None, repr=False)
    most_bytes: int = 50_000_000
    """The largest upload."""
    answerer: Answerer | None = None
    """Takes the place of every model, for tests and benchmarks."""
    coach_token: str = field(default_factory=lambda: secrets.token_urlsafe(18), repr=False, compare=False)

    @property
    def is_classroom(self) -> bool:
        return self.token is not None

    @cached_property
    def folder(self) -> Path:
        """Where the rounds are."""
        return rounds_folder(self.rounds)

    @cached_property
    def gate(self) -> Gate:
        return Gate(self.total_cap, option="start the server again with a higher --total-cap")

    @cached_property
    def answers(self) -> "dict[str, list[FoundAnswer]]":
        """The last few sets of answers that a model chose, so that showing one again costs nothing."""
        return {}

    @property
    def book(self) -> Playbook:
        return Playbook(self.playbook)

    @property
    def debater(self) -> str:
        return self.model or default_debater()

    @property
    def panel(self) -> Sequence[str]:
        return self.judges or [default_judge([self.debater])]

    @property
    def judge(self) -> str:
        return ", ".join(self.panel)

    @property
    def models(self) -> list[str]:
        """The models to suggest: the server's own, those whose keys are set, and the embedded one."""
        hosted = [name for pair in zip(offered("debater"), offered("judge"), strict=True) for name in pair]
        return list(dict.fromkeys((self.debater, *self.judges, *hosted, "local")))

    def allowed(self, name: str) -> str:
        """A model that a page named. A file, and in a classroom anything not offered, is refused."""
        model = parse_model(name)
        if model.name in {parse_model(each).name for each in self.models}:
            return model.name
        if self.token is not None:
            raise InputError(f"This classroom offers only {', '.join(self.models)}. Choose one of those.")
        if model.provider == "local" and (model.file or ".." in model.id):
            raise InputError('A page cannot name a file. Start the server with "--model local:FILE".')
        return model.name

    def allowed_cap(self, cap: float | None) -> float:
        """A spending cap that a page asked for."""
        if cap is not None and cap > self.cap and self.token is not None:
            raise InputError(
                f"A round in this classroom may spend ${self.cap:g} at most. To allow more, the coach starts "
                "the server again with a higher --cap."
            )
        return self.cap if cap is None else cap
