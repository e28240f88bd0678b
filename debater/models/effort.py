"""How hard each role thinks, from workflows/effort.toml."""

import re

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.settings import Effort
from debater.journal import Playbook
from debater.journal.files import validated
from debater.models.names import Model

EFFORT_FILE = "workflows/effort.toml"


class _Level(Frozen):
    usual: Effort
    roles: dict[str, Effort]


class _EffortFile(Frozen):
    models: tuple[re.Pattern[str], ...]
    low: _Level
    medium: _Level
    high: _Level


class Efforts:
    """Each role's effort at one setting of the `effort` option."""

    def __init__(self, setting: str, playbook: Playbook) -> None:
        file = validated(_EffortFile, playbook.toml(EFFORT_FILE), str(playbook.path(EFFORT_FILE)))
        levels = {"low": file.low, "medium": file.medium, "high": file.high}
        if setting not in levels:
            raise InputError(f'There is no effort called "{setting}". Choose low, medium or high.')
        self._level, self._models = levels[setting], file.models

    def of(self, model: Model, role: str) -> str:
        """What to ask of the model, or "" if it is not known to take the request."""
        name = model.id.rpartition("/")[2]
        if model.provider in ("compat", "local") or not any(each.match(name) for each in self._models):
            return ""
        roles = self._level.roles
        return roles.get(role) or roles.get(role.partition("/")[0]) or self._level.usual
