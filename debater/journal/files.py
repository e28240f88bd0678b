"""Where Debater's files are, and how small ones are read and written."""

import hashlib
import os
import tomllib
import uuid
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path
from pydantic import BaseModel, ValidationError

from debater.core.decoding import decode
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.positions import PositionKind
from debater.core.schemes import Scheme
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


def read_text(path: str | Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in any usual encoding, if it is at most `limit` bytes."""
    try:
        with user_path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return decode(data, str(path))


def write_whole(path: str | Path, content: str | bytes) -> Path:
    """Write a file so that it is never seen, or left, half written."""
    path = user_path(path)
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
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


class Playbook:
    """The roles and workflows in use: ours, with a user's folder taking their place file by file."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = user_path(folder).resolve() if folder else None
        if self.folder and not any((self.folder / part).is_dir() for part in ("agents", "workflows")):
            raise InputError(f"{folder} has no agents/ or workflows/ folder. Put your own files in those.")
        self._roots = [self.folder, SHIPPED] if self.folder else [SHIPPED]
        self._texts: dict[str, str] = {}

    def path(self, name: str) -> Path:
        """The file in use for a name such as "agents/writer.md"."""
        if not Path(name).anchor and ".." not in Path(name).parts:
            for root in self._roots:
                if (root / name).is_file():
                    return root / name
        raise InputError(f"The playbook has no {name}. Check the name, or add the file.")

    def text(self, name: str) -> str:
        if name not in self._texts:
            self._texts[name] = read_text(self.path(name))
        return self._texts[name]

    def toml(self, name: str) -> dict[str, Any]:
        return parse_toml(self.text(name), str(self.path(name)))

    def names(self, folder: str, suffix: str = ".toml") -> list[str]:
        """The names, without suffix, of the files in a folder such as "workflows/formats"."""
        found = (path for root in self._roots for path in (root / folder).glob(f"*{suffix}"))
        return sorted({path.stem for path in found if not path.name.startswith((".", "~"))})

    def format(self, name: str) -> Format:
        """The format with this name, in any letter case."""
        known = {each.casefold(): each for each in self.names("workflows/formats")}
        if name.casefold() not in known:
            raise InputError(
                f'There is no format called "{name}". Choose one of {", ".join(known.values())}.'
            )
        return self._record(Format, "workflows/formats", known[name.casefold()])

    def formats(self) -> dict[str, Format]:
        """Every format by name, with high-school policy first."""
        names = sorted(self.names("workflows/formats"), key=lambda name: name != "hs-policy")
        return {name: self.format(name) for name in names}

    def position_kinds(self) -> dict[str, PositionKind]:
        """Every kind of position, by name."""
        folder = "workflows/positions"
        return {name: self._record(PositionKind, folder, name) for name in self.names(folder)}

    def schemes(self) -> dict[str, Scheme]:
        """Every argument scheme, by name."""
        folder = "workflows/schemes"
        return {name: self._record(Scheme, folder, name) for name in self.names(folder)}

    def digest(self) -> str:
        """A short fingerprint that changes when any role or workflow does."""
        names = {
            path.relative_to(root).as_posix()
            for root in self._roots
            for pattern in ("agents/**/*.md", "workflows/**/*.toml")
            for path in root.glob(pattern)
            if not path.name.startswith((".", "~"))
        }
        return hashlib.sha256("\0".join(self.text(name) for name in sorted(names)).encode()).hexdigest()[:12]

    def _record(self, kind: type[Record], folder: str, name: str) -> Record:
        file = f"{folder}/{name}.toml"
        return validated(kind, self.toml(file) | {"name": name}, str(self.path(file)))
