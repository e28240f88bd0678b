"""The files that an assistant may read and write."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from debater.core.errors import InputError
from debater.journal import JOURNAL_FILE, home, write_whole
from debater.journal.paths import user_path

READABLE = (".docx", ".docm", ".txt", ".md", ".markdown", ".pdf", ".html", ".htm", ".srt", ".vtt")
MOST_LISTED = 2000


class AllowedFolders:
    """The folders that the user named, and `own`, which is all of the data folder that is open.

    The rest of it holds keys, drafts, uploads and students' records, and stays shut even inside a named
    folder. So do hidden files, and any round's folder.
    """

    def __init__(self, named: Iterable[str | Path] = ()) -> None:
        self._home = home().resolve()
        self.own = self._home / "assistant"
        self.roots = [*(user_path(folder).resolve() for folder in named), self.own]
        for folder in self.roots[:-1]:
            if not folder.is_dir():
                raise InputError(f"There is no folder {folder}. Make it, or leave it out of --folder.")

    def to_read(self, name: str) -> Path:
        """The file with this whole path, or this path inside an allowed folder."""
        places = [place for root in self.roots if (place := self._allowed(root, name))]
        found = next((place for place in places if os.path.isfile(place)), None)  # noqa: PTH113
        if found is None:
            raise InputError(
                f'No file "{name[:200]}" is open to you. read_source with no source lists those that are. '
                f"The user can copy a file into {self.roots[0]}."
            )
        if found.suffix.lower() not in READABLE:
            raise InputError(f"Only {', '.join(READABLE)} files are read. Ask the user to save it as one.")
        return found

    def write(self, name: str, content: bytes) -> Path:
        """Write a new Word file. A bare name goes in the first folder."""
        name = name if name.lower().endswith(".docx") else f"{name}.docx"
        if (path := self._allowed(self.roots[0], name)) is None:
            folders = " or ".join(map(str, self.roots))
            raise InputError(f'"{name[:200]}" cannot be written. Give a plain name, or a path in {folders}.')
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except FileExistsError:
            raise InputError(f"{path} exists, and is never overwritten. Choose another name.") from None
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
        try:
            write_whole(self._receipt(content), "")
            return write_whole(path, content)
        except InputError:
            path.unlink(missing_ok=True)
            raise

    def is_assistants_work(self, path: Path) -> bool:
        """Whether `write` made this file, under any name."""
        with path.open("rb") as file:
            return (self.own / ".written" / hashlib.file_digest(file, "sha256").hexdigest()).exists()

    def listed(self) -> Iterator[Path]:
        """Every file that can be read."""
        for root in self.roots:
            for folder, inner, names in os.walk(root):
                inner[:] = sorted(each for each in inner if self._allowed(Path(folder), each))
                for name in sorted(each for each in names if not each.startswith("~$")):
                    if (path := self._allowed(Path(folder), name)) and path.suffix.lower() in READABLE:
                        yield Path(folder, name)

    def _receipt(self, content: bytes) -> Path:
        return self.own / ".written" / hashlib.sha256(content).hexdigest()

    def _allowed(self, folder: Path, name: str) -> Path | None:
        """Where the name leads once every link is followed, if that place is open."""
        # Windows would contact the host of a network path just to resolve it.
        given = Path(os.path.normpath(folder / user_path(name)))
        if given.drive not in {root.drive for root in self.roots}:
            return None
        try:
            path = given.resolve()
            inside = [path.relative_to(root) for root in self.roots if path.is_relative_to(root)]
            is_shown = any(not any(part.startswith(".") for part in each.parts) for each in inside)
            return path if is_shown and not self._is_private(path) else None
        except (OSError, ValueError, RuntimeError):
            return None

    def _is_private(self, path: Path) -> bool:
        above = [each for each in (path, *path.parents) if each.is_dir()]
        # By identity, not by name: most desktops' disks ignore the case of letters.
        in_home = self._home.is_dir() and any(each.samefile(self._home) for each in above)
        return (in_home and not path.is_relative_to(self.own)) or any(
            (each / JOURNAL_FILE).exists() for each in above
        )
