"""Where Debater's files are, and how small ones are read and written."""

import os
import tomllib
import uuid
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path
from pydantic import BaseModel, ValidationError

from debater.core.decoding import Decoded, decoded
from debater.core.errors import InputError
from debater.journal.paths import user_path

MAX_TEXT_BYTES = 20_000_000
_TOML_HINTS = {
    "“”‘’": 'Text goes between straight quotes ("), not curly ones.',
    "\\": "Write a path with / in place of \\.",
    "\xa0": "The file has non-breaking spaces; use plain ones.",
}

Record = TypeVar("Record", bound=BaseModel)

_PACKAGE = Path(__file__).resolve().parent.parent
SHIPPED = _PACKAGE / "_playbook" if (_PACKAGE / "_playbook").is_dir() else _PACKAGE.parent
"""The folder with our agents/, workflows/ and evidence/: inside an installed wheel, or the checkout."""


def home() -> Path:
    """The data folder, which `DEBATER_HOME` moves. It may not exist yet."""
    return user_path(os.environ.get("DEBATER_HOME") or user_data_path("debater", appauthor=False))


def rounds_folder(given: str | Path | None = None) -> Path:
    """The whole path of the folder that holds rounds: the one given, or else the data folder's."""
    return (user_path(given) if given else home() / "rounds").resolve()


def read_text(path: str | Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in any usual encoding, if it is at most `limit` bytes."""
    return read_decoded(path, limit).text


def read_decoded(path: str | Path, limit: int = MAX_TEXT_BYTES) -> Decoded:
    """The same text, with a warning if its encoding was a guess."""
    try:
        with user_path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return decoded(data, str(path))


def write_whole(path: str | Path, content: str | bytes, *, private: bool = False) -> Path:
    """Write a file so that it is never seen, or left, half written. Only the user can read a private one."""
    path = user_path(path)
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"Cannot write {path}: it is a device or a pipe. Name an ordinary file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.touch(0o600 if private else 0o666)
            partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Check the path and the disk.") from None
    return path


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """A TOML document, or an error that names the file and the line."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hints = [hint for marks, hint in _TOML_HINTS.items() if any(mark in text for mark in marks)]
        fault = f"{name} is not valid TOML: {error}. Correct that line."
        raise InputError(" ".join([fault, *hints])) from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply. Use plain tables and lists.") from None


def validated(kind: type[Record], fields: object, name: str) -> Record:
    """A record made from a user's data, or an error that names the first wrong field."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise InputError(
            f"{name}: {field + ': ' if field else ''}{cause}. Correct it and try again."
        ) from None
