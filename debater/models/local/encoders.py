"""Two small optional models that read rather than write: one for likeness, one for contradiction."""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from debater.core.errors import ProviderError
from debater.models.local.readers import Encoder, Entailment
from debater.models.names import catalogue

T = TypeVar("T")

_loading = threading.Lock()
_loaded: dict[str, Any] = {}


def encoders_wanted() -> bool:
    return os.environ.get("DEBATER_ENCODERS", "").strip().lower() not in ("off", "0", "no", "false")


def load_encoder() -> Encoder | None:
    """The sentence encoder, downloaded on first use. None if it cannot be had, or is turned off."""
    if not encoders_wanted():
        return None
    from debater.models.local.similarity import MiniLM

    with _loading:
        return _load(MiniLM, "similarity")


def load_entailment() -> Entailment | None:
    """The entailment model, downloaded on first use. None if it cannot be had, or is turned off."""
    if not encoders_wanted():
        return None
    from debater.models.local.entailment import CrossEncoder

    with _loading:
        return _load(CrossEncoder, "entailment")


def _load(kind: Callable[[str], T], job: str) -> T | None:
    if job not in _loaded:
        try:
            _loaded[job] = kind(catalogue()["encoders"][job])
        except (ProviderError, ImportError):
            _loaded[job] = None
    model: T | None = _loaded[job]
    return model
