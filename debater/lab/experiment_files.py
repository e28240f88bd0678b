"""The TOML files that describe a tournament or a rating study, as people write and save them."""

import glob
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from debater.core.errors import InputError
from debater.journal import Playbook, read_text
from debater.journal.files import parse_toml
from debater.journal.paths import is_file, user_path

READY = "workflows/experiments"
MAX_BYTES = 1_000_000

Source = str | os.PathLike[str] | Mapping[str, Any]
"""A file, the name of one of our ready files, or the same settings as a mapping."""


def listed(value: object) -> object:
    """A lone text as a list of one."""
    return [value] if isinstance(value, str | os.PathLike) else value


def _texts(value: object) -> object:
    value = listed(value)
    if not isinstance(value, list | tuple):
        return value
    return [os.fspath(each).strip() if isinstance(each, str | os.PathLike) else each for each in value]


Texts = Annotated[tuple[str, ...], BeforeValidator(_texts)]


def read_settings(source: Source) -> tuple[dict[str, Any], str, Path]:
    """The settings, what to call them in an error, and the folder that their paths start from."""
    if isinstance(source, Mapping):
        return by_plain_keys(source, "The settings"), "The settings", Path.cwd()
    path, ready = user_path(source), Playbook().names(READY)
    if is_file(path):
        base = path.resolve().parent
    elif str(source) in ready:
        path, base = Playbook().path(f"{READY}/{source}.toml"), Path.cwd()
    else:
        raise InputError(f"There is no file {path}. Name a TOML file, or one of ours: {', '.join(ready)}.")
    fields = parse_toml(read_text(path, MAX_BYTES), str(source))
    return by_plain_keys(fields, str(source)), str(source), base


def by_plain_keys(table: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The table with "At-Once" as "at_once"."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if (known := str(key).strip().lower().replace("-", "_").replace(" ", "_")) in plain:
            raise InputError(f'{name} sets "{known}" twice. Remove one.')
        plain[known] = value
    return plain


def located(path: str, base: Path) -> str:
    """A path from a settings file, made absolute. Empty stays empty."""
    if not path.isprintable():
        raise InputError(f"{path!r} is not a path. Write it with / in place of \\.")
    return os.path.normpath(base / user_path(path.replace("\\", "/"))) if path else ""


def files_matching(patterns: tuple[str, ...], base: Path) -> tuple[str, ...]:
    """The files that paths or patterns such as "cases/*.docx" name, without Word's lock files."""
    found: list[str] = []
    for pattern in patterns:
        exact, wild = located(pattern, base), located(pattern, Path(glob.escape(str(base))))
        matches = [exact] if os.path.exists(exact) else sorted(glob.glob(wild))  # noqa: PTH110, PTH207
        if not (matches := [each for each in matches if not Path(each).name.startswith("~$")]):
            raise InputError(f"No file matches {exact}. Put the files there, or correct the path.")
        found += matches
    return tuple(dict.fromkeys(found))
