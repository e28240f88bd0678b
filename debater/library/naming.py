"""Which source a user means by a name."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from debater.core.errors import InputError
from debater.core.text import one_line

_MOST_LISTED = 8


def source_named(name: str, names: Sequence[str], paths: Mapping[str, str]) -> str | None:
    """The source with this name, this file's path, or this end of a name. Raises an error if several fit.

    `paths` gives the source of each file whose place on the disk is known.
    """
    if name in names:
        return name
    wanted = _folded(name)
    is_address = "://" in name
    tests = (
        lambda other: _folded(other) == wanted,
        lambda other: not is_address and other == paths.get(_resolved(name)),
        lambda other: _folded(other).endswith(f"/{wanted}"),
        # A path stands for its file's name, unless it is known to be another file of that name.
        lambda other: (
            not is_address
            and wanted.endswith(f"/{_folded(other)}")
            and not (other in paths.values() and _exists(name))
        ),
    )
    for fits in tests:
        matches = [other for other in names if fits(other)]
        if len(matches) > 1:
            listed = ", ".join(f'"{match}"' for match in matches[:_MOST_LISTED])
            more = " and more" * (len(matches) > _MOST_LISTED)
            raise InputError(f'"{name}" could be {listed}{more}. Give the whole name.')
        if matches:
            return matches[0]
    return None


def _folded(name: str) -> str:
    return one_line(name).replace("\\", "/").casefold()


def _resolved(name: str) -> str:
    try:
        return str(Path(name).expanduser().resolve())
    except (OSError, ValueError, RuntimeError):
        return ""


def _exists(name: str) -> bool:
    try:
        return Path(name).expanduser().exists()
    except (OSError, RuntimeError):
        return False
