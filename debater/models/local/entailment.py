"""Entailment from a small RoBERTa cross-encoder, computed in NumPy from its published weights."""

import json
from collections.abc import Iterable

import numpy as np

from debater.models.local.downloads import fetch
from debater.models.local.readers import WEIGHTS, Inference
from debater.models.local.similarity import MOST_TOKENS, Reader
from debater.models.local.tensors import Floats, Tensors

_BATCH = 8
"""Pairs that share one pass over the weights. More are no faster."""


class CrossEncoder:
    def __init__(self, repository: str) -> None:
        self.name = repository
        self._reader = Reader(repository)
        self._config = json.loads(fetch(repository, "config.json").read_bytes())
        tensors = Tensors(fetch(repository, WEIGHTS["entailment"]))
        self._weights = {name.removeprefix("roberta."): tensors[name] for name in tensors}

    def score(self, pairs: Iterable[tuple[str, str]]) -> list[Inference]:
        texts = [self._ids(premise, hypothesis) for premise, hypothesis in pairs]
        return [each for at in range(0, len(texts), _BATCH) for each in self._infer(texts[at : at + _BATCH])]

    def _ids(self, premise: str, hypothesis: str) -> list[int]:
        start, *first, end = self._reader.ids(premise)
        second = self._reader.ids(hypothesis)[1:-1][: MOST_TOKENS // 2]
        return [start, *first[: MOST_TOKENS - len(second) - 4], end, end, *second, end]

    def _infer(self, texts: list[list[int]]) -> list[Inference]:
        """The texts' tokens lie end to end, with no padding, and attend only within their own text."""
        ends = np.cumsum([len(ids) for ids in texts]).tolist()
        runs = [slice(end - len(ids), end) for ids, end in zip(texts, ends, strict=True)]
        positions = np.concatenate([np.arange(len(ids)) for ids in texts]) + self._config["pad_token_id"] + 1
        states = self._norm(
            self._weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
            + self._weights["embeddings.position_embeddings.weight"][positions]
            + self._weights["embeddings.token_type_embeddings.weight"][0],
            "embeddings",
        )
        last = self._config["num_hidden_layers"] - 1
        for layer in range(last):
            states = self._layer(f"encoder.layer.{layer}", states, runs, states, runs)
        # Only each text's first token is classified.
        firsts, singly = states[[run.start for run in runs]], [slice(at, at + 1) for at in range(len(runs))]
        states = self._layer(f"encoder.layer.{last}", firsts, singly, states, runs)
        odds = _softmax(self._dense(np.tanh(self._dense(states, "classifier.dense")), "classifier.out_proj"))
        labels = [self._config["label2id"][label] for label in Inference._fields]
        return [Inference(*row) for row in odds[:, labels].tolist()]

    def _layer(
        self, name: str, wanted: Floats, asking: list[slice], states: Floats, runs: list[slice]
    ) -> Floats:
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._dense(source, f"{name}.attention.self.{part}")
            .reshape(len(source), heads, -1)
            .swapaxes(0, 1)
            for part, source in (("query", wanted), ("key", states), ("value", states))
        )
        mixed = np.empty_like(wanted)
        for rows, run in zip(asking, runs, strict=True):
            attention = _softmax(query[:, rows] @ key[:, run].swapaxes(1, 2) * query.shape[-1] ** -0.5)
            mixed[rows] = (attention @ value[:, run]).swapaxes(0, 1).reshape(-1, wanted.shape[1])
        output = f"{name}.attention.output"
        wanted = self._norm(wanted + self._dense(mixed, f"{output}.dense"), output)
        wide = self._dense(wanted, f"{name}.intermediate.dense")
        # GELU by its tanh form, since NumPy has no erf.
        wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))
        return self._norm(wanted + self._dense(wide, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, states: Floats, name: str) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, states: Floats, name: str) -> Floats:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled: Floats = (states - states.mean(axis=-1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
