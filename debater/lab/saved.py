"""The versioned JSON files that tournaments and rating studies keep."""

import json
from pathlib import Path
from typing import TypeVar

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.journal import read_text
from debater.journal.files import validated

VERSION = 1
_MAX_BYTES = 200_000_000

Saved = TypeVar("Saved", bound=Frozen)


def read_saved(kind: type[Saved], path: Path, made_by: str) -> Saved:
    """The record in a file, or an error that names the command which makes it."""
    if not path.is_file():
        raise InputError(f'{path.parent} has no {path.name}. Name a folder that "{made_by}" made.')
    try:
        fields = json.loads(read_text(path, _MAX_BYTES))
        is_newer = fields["version"] > VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. Restore it from a copy.") from None
    if is_newer:
        raise InputError(f"A newer Debater wrote {path}. Upgrade Debater to open it.")
    return validated(kind, fields, str(path))
