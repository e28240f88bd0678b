"""Whether the optional packages are installed."""

import sys
from importlib.util import find_spec
from pathlib import Path

from debater.core.errors import InputError

_MODULES = {
    "bench": ("bm25s", "tantivy"),
    "cluster": ("distributed",),
    "ducksearch": ("ducksearch",),
    "excel": ("openpyxl",),
    "mcp": ("mcp",),
    "media": ("imageio_ffmpeg", "PIL", "piper", "onnx"),
    "transcribe": ("imageio_ffmpeg", "ctranslate2"),
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def how_to_add(extra: str) -> str:
    """A sentence with the command that adds an extra to this installation."""
    command = f'pip install -e ".[{extra}]"'
    if (Path(sys.prefix) / "uv-receipt.toml").exists():
        # uv keeps only the extras that it was last given.
        extras = ",".join(sorted({extra, *filter(has_extra, _MODULES)}))
        command = f'uv tool install ".[{extras}]"'
    return f"To add it, run this in the checkout: {command}"


def require(extra: str, purpose: str) -> None:
    """Raise, with the command that installs it, unless the extra is installed."""
    if not has_extra(extra):
        raise InputError(f"{purpose} needs the {extra} extra. {how_to_add(extra)}")
