"""OpenAI's Whisper under CTranslate2, converted once from its published weights, with no PyTorch."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from tokenizers import Tokenizer

from debater.core.errors import InputError
from debater.media.cues import Cue, respelled
from debater.media.voices import Samples
from debater.models.local.downloads import fetch
from debater.models.local.tensors import Tensors

RATE = 16_000
WINDOW = 30 * RATE
SIZES = ("tiny", "base", "small")


def load_whisper(notify: Callable[[str], object] | None = None) -> "Whisper":
    """The model that DEBATER_WHISPER names, by default base."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    size = os.environ.get("DEBATER_WHISPER", "").strip().lower() or "base"
    if size not in SIZES:
        raise InputError(f'DEBATER_WHISPER is "{size}". Set it to one of {", ".join(SIZES)}.')
    repository = f"openai/whisper-{size}"
    folder = Path(HF_ASSETS_CACHE, "debater", "v1", f"whisper-{size}")
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                if notify:
                    notify(f"Downloading and converting {repository}. This happens once.")
                _convert(repository, folder)
    return _loaded(folder)


@cache
def _loaded(folder: Path) -> "Whisper":
    return Whisper(folder)


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        tokens = json.loads((folder / "vocabulary.json").read_text(encoding="utf-8"))
        self._ids = {token: id for id, token in enumerate(tokens) if token.startswith("<|")}
        self._filters = _mel_filters()

    def hear(self, samples: Samples, glossary: str) -> tuple[list[Cue], int]:
        """The phrases in up to 30 seconds, and how many samples they use: a cut-off one is left for later."""
        seconds = len(samples) / RATE
        encoded = self._model.encode(ctranslate2.StorageView.from_array(self._spectrum(samples)))
        # Greedy decoding sometimes loops, which shows as text that compresses too well.
        for penalty in (1.0, 1.3):
            result = self._decode(encoded, "", penalty)
            cues, rest = self._phrases(result.sequences_ids[0], seconds)
            text = " ".join(cue.text for cue in (*cues, *rest)).encode()
            if len(text) <= 2.6 * len(zlib.compress(text)):
                break
        if not text or (result.no_speech_prob > 0.6 and result.scores[0] < -1):
            return [], len(samples)
        if len(samples) == WINDOW and len(cues) > 1 and cues[-1].end > seconds - 1:
            cues = cues[:-1]
        if cues and cues[-1].end >= 1 and (len(samples) == WINDOW or seconds - cues[-1].end > 2):
            used = min(len(samples), int(cues[-1].end * RATE))
        else:
            cues, used = [*cues, *rest], len(samples)
        # Prompted with a glossary, Whisper spells jargon better but can skip a whole window or its times.
        hinted = self._phrases(self._decode(encoded, glossary).sequences_ids[0], seconds)
        return respelled(cues, " ".join(cue.text for some in hinted for cue in some), glossary), used

    def _decode(self, encoded: Any, glossary: str, penalty: float = 1.0) -> Any:
        marks = self._ids
        prompt = [marks[f"<|{name}|>"] for name in ("startoftranscript", "en", "transcribe")]
        if glossary:
            hints = [id for id in self._tokenizer.encode(f" {glossary}").ids if id < marks["<|endoftext|>"]]
            prompt = [marks["<|startofprev|>"], *hints[:150], *prompt]
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            repetition_penalty=penalty,
            return_no_speech_prob=True,
            return_scores=True,
        )
        return result

    def _phrases(self, ids: list[int], seconds: float) -> tuple[list[Cue], list[Cue]]:
        """The phrases that end with a time, and the one that does not."""
        zero = self._ids["<|notimestamps|>"] + 1
        cues: list[Cue] = []
        words: list[int] = []
        start = 0.0
        for id in ids:
            if id >= zero:
                time = min((id - zero) / 50, seconds)
                cues += [Cue(start, time, self._tokenizer.decode(words).strip())] if words else []
                start, words = time, []
            elif id < self._ids["<|endoftext|>"]:
                words.append(id)
        return cues, [Cue(start, seconds, self._tokenizer.decode(words).strip())] if words else []

    def _spectrum(self, samples: Samples) -> Samples:
        """Whisper's input: the log of 80 mel bands, a hundred times a second."""
        padded = np.pad(np.pad(samples, (0, WINDOW - len(samples))), 200, mode="reflect")
        windows = np.lib.stride_tricks.sliding_window_view(padded, 400)[::160][:-1] * np.hanning(401)[:-1]
        bands = np.log10(np.maximum(self._filters @ (np.abs(np.fft.rfft(windows)) ** 2).T, 1e-10))
        return np.ascontiguousarray((np.maximum(bands, bands.max() - 8)[None] + 4) / 4, np.float32)


def _mel_filters() -> Samples:
    """Triangles on Slaney's scale, which is linear up to 1 kHz (mel 15) and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, 82)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))[:, None]
    hertz = np.linspace(0, RATE / 2, 201)
    rising, falling = (
        (hertz - edges[:-2]) / (edges[1:-1] - edges[:-2]),
        (edges[2:] - hertz) / (edges[2:] - edges[1:-1]),
    )
    return np.asarray(np.maximum(0, np.minimum(rising, falling)) * 2 / (edges[2:] - edges[:-2]), np.float32)


def _convert(repository: str, folder: Path) -> None:
    config, generation, tokenizer = (
        json.loads(fetch(repository, f"{name}.json").read_text(encoding="utf-8"))
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        *(
            config[f"{half}_{size}"]
            for half in ("encoder", "decoder")
            for size in ("layers", "attention_heads")
        )
    )
    _fill(spec, Tensors(fetch(repository, "model.safetensors")))
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    partial = folder.with_suffix(".part")
    partial.mkdir(exist_ok=True)
    spec.save(str(partial))
    shutil.copyfile(fetch(repository, "tokenizer.json"), partial / "tokenizer.json")
    partial.replace(folder)


def _fill(spec: Any, weights: Tensors) -> None:
    def linear(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        # The keys' projection has no bias.
        none = np.zeros(weights.shape(f"{names[0]}.weight")[0], np.float32)
        layer.bias = np.concatenate([weights.get(f"{name}.bias", none) for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(layer: Any, name: str, *groups: str) -> None:
        for target, group in zip(layer.linear, groups, strict=False):
            linear(target, *(f"{name}.{letter}_proj" for letter in group))
        linear(layer.linear[-1], f"{name}.out_proj")
        norm(layer.layer_norm, f"{name}_layer_norm")

    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights[
        "model.decoder.embed_tokens.weight"
    ]
    for half, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        half.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        norm(half.layer_norm, f"{prefix}.layer_norm")
        for count, layer in enumerate(half.layer):
            name = f"{prefix}.layers.{count}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if half is spec.decoder:
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
