"""An MPNet sentence embedder in the Transformers layout, to CTranslate2 with int8 weights."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import (
    Activation,
    TransformerEncoderModelSpec,
    TransformerEncoderSpec,
)
from ctranslate2.specs.common_spec import EmbeddingsMerge

from bridge.engines.models.checkpoint import Checkpoint, read_json, tokens_by_id
from bridge.engines.models.hub import Repo
from bridge.errors import ModelError

_FURTHEST_RELATIVE_POSITION = 128  # fixed by the architecture, so config.json does not give it


def convert_mpnet(repo: Repo, folder: Path) -> None:
    config = read_json(repo, "config.json")
    if config.get("model_type") != "mpnet":
        raise ModelError(f"{repo.name} is not an MPNet model; check the name")
    repo.copy("tokenizer.json", folder / "tokenizer.json")
    weights = Checkpoint(repo)

    repo.progress.begin("converting to CTranslate2 int8")
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
        layernorm_embedding=True,
        relative_attention_bias=True,
    )
    encoder.scale_embeddings = False
    words, token_types = encoder.embeddings
    words.weight = weights["embeddings.word_embeddings.weight"]
    # MPNet has both relative and absolute positions, and CTranslate2 takes only one of the two.
    # So the absolute ones, which start after the padding's, are given to it as token types.
    positions = weights["embeddings.position_embeddings.weight"]
    token_types.weight = positions[config["pad_token_id"] + 1 :]
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for index, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layer.{index}")
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(tokens_by_id(read_json(repo, "tokenizer.json")))
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))


def _fill_layer(layer: Any, weights: Checkpoint, name: str) -> None:
    attention, ffn = layer.self_attention, layer.ffn
    attention.relative_attention_bias = weights["encoder.relative_attention_bias.weight"]
    attention.relative_attention_max_distance = np.int32(_FURTHEST_RELATIVE_POSITION)
    _fill_linear(attention.linear[0], weights, *(f"{name}.attention.attn.{one}" for one in "qkv"))
    _fill_linear(attention.linear[1], weights, f"{name}.attention.attn.o")
    _fill_norm(attention.layer_norm, weights, f"{name}.attention.LayerNorm")
    _fill_linear(ffn.linear_0, weights, f"{name}.intermediate.dense")
    _fill_linear(ffn.linear_1, weights, f"{name}.output.dense")
    _fill_norm(ffn.layer_norm, weights, f"{name}.output.LayerNorm")


def _fill_linear(linear: Any, weights: Checkpoint, *fused: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in fused])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in fused])


def _fill_norm(norm: Any, weights: Checkpoint, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
