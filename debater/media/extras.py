"""Whether this installation has voices and ears."""

from debater.extras import has_extra


def can_speak() -> bool:
    """Whether the media extra is installed."""
    return has_extra("media")


def can_transcribe() -> bool:
    """Whether the transcribe extra is installed."""
    return has_extra("transcribe")
