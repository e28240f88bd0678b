"""Converting a made-up checkpoint of one narrow layer, in two files."""

import json

import gguf
import numpy as np
import pytest

from debater.models.local.convert import convert

WIDTH = 32
CONFIG = {
    **dict.fromkeys(["hidden_size", "intermediate_size", "max_position_embeddings"], WIDTH),
    **dict.fromkeys(["num_hidden_layers", "num_attention_heads", "num_key_value_heads"], 1),
    "rope_theta": 1e4,
    "rms_norm_eps": 1e-5,
    "vocab_size": 4,
    "bos_token_id": 2,
    "eos_token_id": 2,
    "attention_multiplier": 0.5,
    "embedding_multiplier": 12.0,
    "residual_multiplier": 0.25,
    "logits_scaling": 8.0,
}
TOKENIZER = {
    "model": {"vocab": {"b": 1, "a": 0}, "merges": [["a", "b"]]},
    "added_tokens": [
        {"id": 2, "content": "<|end|>", "special": True},
        {"id": 3, "content": "<think>", "special": False},
    ],
}


def safetensors(name, values):
    entry = {"dtype": "F32", "shape": values.shape, "data_offsets": [0, values.nbytes]}
    header = json.dumps({name: entry}).encode()
    return len(header).to_bytes(8, "little") + header + values.tobytes()


@pytest.fixture
def converted(tmp_path):
    def converted(family):
        files = {
            "config.json": json.dumps(CONFIG | {"model_type": family}).encode(),
            "tokenizer.json": json.dumps(TOKENIZER).encode(),
            "tokenizer_config.json": b"{}",
            "chat_template.jinja": b"{{ messages }}",
            "1.safetensors": safetensors("model.embed_tokens.weight", np.ones((4, WIDTH), np.float32)),
            "2.safetensors": safetensors("model.norm.weight", np.arange(WIDTH, dtype=np.float32)),
        }
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        convert({name: tmp_path / name for name in files}, tmp_path / "model.gguf")
        return gguf.GGUFReader(tmp_path / "model.gguf")

    return converted


@pytest.mark.parametrize("family", ["llama", "smollm3", "granite"])
def test_every_part_and_every_added_token_is_kept(converted, family):
    model = converted(family)
    fields = {name: field.contents() for name, field in model.fields.items()}
    assert (fields["general.architecture"], fields["tokenizer.chat_template"]) == (family, "{{ messages }}")
    assert fields["tokenizer.ggml.tokens"] == ["a", "b", "<|end|>", "<think>"]
    assert fields["tokenizer.ggml.token_type"][2:] == [gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED]
    table, norm = model.tensors
    assert (table.name, norm.data.tolist()) == ("token_embd.weight", list(range(WIDTH)))


def test_granite_keeps_its_four_scales(converted):
    fields = converted("granite").fields
    names = ("attention.scale", "embedding_scale", "residual_scale", "logit_scale")
    assert [fields[f"granite.{name}"].contents() for name in names] == [0.5, 12, 0.25, 8]
