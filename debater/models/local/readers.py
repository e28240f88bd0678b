"""What the two encoders offer, and the file that holds the weights of each."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from debater.models.local.tensors import Floats

WEIGHTS = {"similarity": "onnx/model_quantized.onnx", "entailment": "model.safetensors"}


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
