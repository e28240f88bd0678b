"""The voices that a name means."""

from collections.abc import Callable

from debater.core.errors import InputError
from debater.media.voices import Cast, Voices
from debater.models import Gate, parse_model


def load_voices(name: str, cast: Cast, notify: Callable[[str], object], gate: Gate | None = None) -> Voices:
    """The voices for piper, google[:MODEL], openai:MODEL or compat:MODEL@URL. Nothing is contacted yet."""
    provider = name.partition(":")[0].strip().lower()
    if name.strip().lower() == "piper":
        from debater.media.piper_voices import PiperVoices

        return PiperVoices(cast.piper, notify)
    if provider not in {"google", "openai", "compat"}:
        raise InputError(
            f'"{name}" is no voice. Use piper, google, google:MODEL, openai:MODEL or compat:MODEL@URL.'
        )
    from debater.media.hosted_voices import HostedVoices

    if provider == "openai":
        notify(
            "OpenAI shuts down its speech models on 6 January 2027. Use piper, google or compat after that."
        )
    model = parse_model(f"google:{cast.google.model}" if name.strip().lower() == "google" else name)
    return HostedVoices(
        model, (cast.google if provider == "google" else cast.openai).voices, notify, gate or Gate()
    )
