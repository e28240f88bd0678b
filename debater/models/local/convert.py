"""Turns a SmolLM or Granite checkpoint into a quantised GGUF file, for when no published one can be had."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from debater.models.local.tensors import Floats, Tensors

SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
TEMPLATE = "chat_template.jinja"

_Kind = gguf.GGMLQuantizationType

_FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
    "granite": (gguf.MODEL_ARCH.GRANITE, "refact"),
}
"""For a checkpoint's `model_type`, llama.cpp's architecture and its name for how the text is split."""


def convert(sources: Mapping[str, Path], target: Path) -> None:
    """Write the model whose files, by name, are at these paths to `target`, one tensor at a time."""
    config, tokenizer, chat = (json.loads(sources[name].read_bytes()) for name in SETTINGS)
    tensors = Tensors(*(path for name, path in sources.items() if name.endswith(".safetensors")))
    architecture, splitter = _FAMILIES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _describe(writer, config)
    _add_vocabulary(writer, config, tokenizer, splitter)
    writer.add_chat_template(chat.get("chat_template") or sources[TEMPLATE].read_text(encoding="utf-8"))

    kinds = {name: _kind(name, tensors.shape(name), config) for name in tensors}
    for name, kind in kinds.items():
        shape = gguf.quant_shape_to_byte_shape(tensors.shape(name), kind)
        renamed = str(names.get_name(name, try_suffixes=(".weight",)))
        writer.add_tensor_info(renamed, shape, np.dtype(np.uint8), int(np.prod(shape)), kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, kind in kinds.items():
            weights = tensors[name]
            if name.endswith("q_proj.weight"):
                weights = _interleave(weights, config["num_attention_heads"])
            elif name.endswith("k_proj.weight"):
                weights = _interleave(weights, config["num_key_value_heads"])
            writer.write_tensor_data(gguf.quantize(weights, kind))
    finally:
        writer.close()


def _kind(name: str, shape: tuple[int, ...], config: dict[str, Any]) -> _Kind:
    if len(shape) == 1:
        return _Kind.F32
    # Four bits ruin the narrow models, and the table that also scores the next token.
    if config["hidden_size"] < 2048 or "embed_tokens" in name or "lm_head" in name:
        return _Kind.Q8_0
    return _Kind.Q4_0


def _interleave(weights: Floats, heads: int) -> Floats:
    """Rotary embeddings pair neighbouring rows in llama.cpp, and a head's two halves at source."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_vocabulary(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], splitter: str
) -> None:
    added = tokenizer["added_tokens"]
    ids: dict[str, int] = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(ids, key=ids.__getitem__)
    kinds = {
        token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in added
    }
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
