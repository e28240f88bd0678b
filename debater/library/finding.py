"""The files in the folders and zips that a user names."""

import hashlib
import io
import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from debater.core.errors import InputError
from debater.core.text import counted, one_line
from debater.journal.paths import is_litter

MAX_FOLDER_FILES = 200_000
MAX_ZIP_FILES = 50_000
MAX_ZIP_BYTES = 20_000_000_000
MAX_ZIP_RATIO = 200

Skip = Callable[[object, str | Exception], None]
"""Told of each thing that is passed over, and why."""


@dataclass(frozen=True)
class FoundFile:
    """A file on the disk, in a zip or from an upload."""

    shown: str
    """What messages call it."""
    parts: tuple[str, ...]
    """The folders above it, and its name."""
    disk: str
    """The whole path of the file or of its zip. Empty for an upload."""
    member: str
    """Its path in the zip, if it is in one."""
    size: int
    stamp: str
    """Changes whenever the file on the disk does."""
    opened: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def digest(self) -> str:
        with self.opened() as file:
            return hashlib.file_digest(cast(io.BufferedIOBase, file), "sha256").hexdigest()


def files_at(path: Path, skip: Skip) -> Iterator[FoundFile]:
    """A file, or every file under a folder."""
    for each in _walk(path, skip) if path.is_dir() else [path]:
        try:
            if not each.is_file():
                raise InputError("it is not an ordinary file")
            # A file that is a link is followed by its own name, wherever it points.
            whole, stat = each.parent.resolve() / each.name, each.stat()
        except (InputError, OSError) as error:
            skip(each, error)
            continue
        parts = tuple(map(one_line, whole.parts[1:]))
        stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        yield FoundFile(str(each), parts, storable(whole), "", stat.st_size, stamp, partial(_open_file, each))


def upload_at(path: Path, name: str) -> FoundFile:
    """A temporary file, under the name that its sender gave it."""
    return FoundFile(name, _parts(name), "", "", path.stat().st_size, "", partial(_open_file, path))


def files_in(archive: zipfile.ZipFile, found: FoundFile) -> list[FoundFile]:
    """The files in a zip."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    unpacked = sum(member.file_size for member in members)
    if len(members) > MAX_ZIP_FILES or unpacked > min(MAX_ZIP_BYTES, 10**7 + MAX_ZIP_RATIO * found.size):
        raise InputError(
            f"it unpacks to {counted(len(members), 'file')} of {unpacked / 1e6:,.0f} MB, "
            "over the limit for a zip; unpack it and add the folder"
        )
    if not members:
        raise InputError("it is empty")
    files = []
    for member in sorted(members, key=lambda member: member.filename):
        parts, shown = _parts(member.filename), f"{found.shown}/{member.filename}"
        if not any(map(is_litter, parts)):
            opened = partial(_open_member, archive, member)
            inside = (*found.parts, *parts)
            files.append(
                FoundFile(shown, inside, found.disk, member.filename, member.file_size, found.stamp, opened)
            )
    return files


def storable(path: Path) -> str:
    """A path as text, even if its bytes are in no encoding."""
    return str(path).encode("utf-8", "backslashreplace").decode()


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise InputError("it needs a password; unpack it and add the folder")
    return archive.open(member)


def _parts(name: str) -> tuple[str, ...]:
    parts = map(one_line, name.replace("\\", "/").split("/"))
    return tuple(part for part in parts if part not in ("", ".", "..")) or ("upload",)


def _walk(path: Path, skip: Skip) -> Iterator[Path]:
    seen = 0
    for folder, folders, names in os.walk(path, onerror=lambda error: skip(error.filename, error)):
        if (seen := seen + len(names) + len(folders)) > MAX_FOLDER_FILES:
            raise InputError(
                f"{path} holds over {MAX_FOLDER_FILES:,} files. Name the folder with your cards."
            )
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for name in folders:
            if Path(folder, name).is_symlink():
                skip(Path(folder, name), "it is a link to a folder; name that folder itself")
        for name in sorted(names):
            if name.startswith(".") and name.endswith(".icloud"):
                skip(Path(folder, name[1:].removesuffix(".icloud")), "it is only in iCloud; download it")
            elif not is_litter(name):
                yield Path(folder, name)
