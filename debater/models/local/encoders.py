"""Two small optional models that read rather than write: one for likeness, one for contradiction."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from debater.core.errors import ProviderError
from debater.models.names import catalogue

if TYPE_CHECKING:
    from debater.models.local.tensors import Floats

T = TypeVar("T")

WEIGHTS = {"similarity": "onnx/model_quantized.onnx", "entailment": "model.safetensors"}

_loading = threading.Lock()
_loaded: dict[str, Any] = {}


class Inference(NamedTuple):
    """How likely it is that a premise supports, says nothing of, or denies a hypothesis."""

    entailment: float
    neutral: float
    contradiction: float


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str]) -> "Floats":
        """One row of unit length per text. Only about the first 200 words of a text count."""
        ...


class Entailment(Protocol):
    name: str

    def score(self, pairs: Iterable[tuple[str, str]]) -> list[Inference]:
        """An inference for each (premise, hypothesis). Only about 200 words of a pair count."""
        ...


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
