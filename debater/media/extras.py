"""Whether the optional packages are installed."""

from importlib.util import find_spec

from debater.core.errors import InputError

_MODULES = {
    "media": ("imageio_ffmpeg", "PIL", "piper", "onnx"),
    "transcribe": ("imageio_ffmpeg", "ctranslate2"),
}


def can_speak() -> bool:
    """Whether the media extra is installed."""
    return all(map(find_spec, _MODULES["media"]))


def can_transcribe() -> bool:
    """Whether the transcribe extra is installed."""
    return all(map(find_spec, _MODULES["transcribe"]))


def require(extra: str, purpose: str) -> None:
    """Raise, with the command that installs it, unless the extra is installed."""
    if not all(map(find_spec, _MODULES[extra])):
        raise InputError(
            f'{purpose} needs the {extra} extra. Install it with: pip install "debater[{extra}]"'
        )
