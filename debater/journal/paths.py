"""Paths as people type them, on any system."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

WORD_SUFFIXES = (".docx", ".docm")


def user_path(path: str | os.PathLike[str]) -> Path:
    """The path with a leading ~ as the home folder. Word's "~$case.docx" is only a file's name."""
    path = Path(path)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def is_file(text: str | os.PathLike[str]) -> bool:
    """Whether some text names a file. It may be too long, or too odd, to be a path at all."""
    return os.path.isfile(user_path(text))  # noqa: PTH113 (Path's raises on such text)


def looks_like_document(text: str) -> bool:
    """Whether some text is a document's name and nothing else, whether or not the file exists."""
    return bool(re.fullmatch(r"(?i)[^\n]{1,260}\.(?:docx?|txt|md|pdf|rtf|odt)", text.strip()))


def for_shell(path: str | os.PathLike[str]) -> str:
    """The path as one word of a command that a person can paste."""
    text = os.fspath(path)
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def is_litter(name: str) -> bool:
    """Whether Word or the operating system left this file or folder there."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def as_people_sort(name: str) -> str:
    """A key that ignores letter case and puts "Round 2" before "Round 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
