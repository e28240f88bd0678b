"""Sentence embeddings from a MiniLM model in ONNX form."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from debater.models.local.downloads import fetch
from debater.models.local.readers import WEIGHTS
from debater.models.local.tensors import Floats

MOST_TOKENS = 256


class Reader:
    """A repository's tokenizer, with no padding and a bound on length."""

    def __init__(self, repository: str) -> None:
        tokenizer = Tokenizer.from_file(fetch(repository, "tokenizer.json"))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        self._compiled = tokenizer.compile()

    def ids(self, text: str) -> list[int]:
        """The text's tokens, between the model's start and end marks."""
        return list(self._compiled.encode(text[: MOST_TOKENS * 16].encode(errors="replace").decode()).ids)


class MiniLM:
    def __init__(self, repository: str) -> None:
        self.name = repository
        self._reader = Reader(repository)
        options = onnxruntime.SessionOptions()
        # Idle threads that spin would slow the embedded model beside them.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(fetch(repository, WEIGHTS["similarity"])), options, providers=["CPUExecutionProvider"]
        )
        self._width: int = self._session.get_outputs()[0].shape[-1]

    def encode(self, texts: Sequence[str]) -> Floats:
        rows = np.empty((len(texts), self._width), np.float32)
        # One text at a time: the model quantises each batch afresh, so neighbours would shift a vector.
        for row, text in zip(rows, texts, strict=True):
            ids = np.array([self._reader.ids(text)], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            mean = self._session.run(None, inputs)[0][0].mean(axis=0)
            row[:] = mean / np.linalg.norm(mean)
        return rows
