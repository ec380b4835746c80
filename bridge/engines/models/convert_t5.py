"""A Flan-T5 checkpoint in the Transformers layout, to CTranslate2 with int8 weights."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec

from bridge.engines.models.checkpoint import Checkpoint, read_json
from bridge.engines.models.hub import Repo
from bridge.errors import ModelError


def convert_t5(repo: Repo, folder: Path) -> None:
    config = read_json(repo, "config.json")
    if (config.get("model_type"), config.get("feed_forward_proj")) != ("t5", "gated-gelu"):
        raise ModelError(f"{repo.name} is not a Flan-T5 model; check the name")
    tokens = [token for token, _ in read_json(repo, "tokenizer.json")["model"]["vocab"]]
    tokens += [f"<unused_{index}>" for index in range(len(tokens), config["vocab_size"])]
    repo.copy("tokenizer.json", folder / "tokenizer.json")
    weights = Checkpoint(repo)

    repo.progress.begin("converting to CTranslate2 int8")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weights["shared.weight"]
    spec.decoder.projection.weight = weights["lm_head.weight"]
    distance = np.int32(config["relative_attention_max_distance"])
    for name in ("encoder", "decoder"):
        _fill_stack(getattr(spec, name), weights, name, distance)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = tokens[config["pad_token_id"]]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))


def _fill_stack(stack: Any, weights: Checkpoint, name: str, distance: np.int32) -> None:
    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{name}.final_layer_norm.weight"]
    # Only the first block stores the position bias, which all of them use.
    bias = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for index, layer in enumerate(stack.layer):
        block = f"{name}.block.{index}.layer"
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = distance
        _fill_attention(layer.self_attention, weights, f"{block}.0", "SelfAttention", ("qkv", "o"))
        if name == "decoder":
            _fill_attention(
                layer.attention, weights, f"{block}.1", "EncDecAttention", ("q", "kv", "o")
            )
        last = f"{block}.{2 if name == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights[f"{last}.layer_norm.weight"]
        layer.ffn.linear_0.weight = weights[f"{last}.DenseReluDense.wi_0.weight"]
        layer.ffn.linear_0_noact.weight = weights[f"{last}.DenseReluDense.wi_1.weight"]
        layer.ffn.linear_1.weight = weights[f"{last}.DenseReluDense.wo.weight"]


def _fill_attention(
    attention: Any, weights: Checkpoint, part: str, kind: str, fused: tuple[str, ...]
) -> None:
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = weights[f"{part}.layer_norm.weight"]
    for linear, letters in zip(attention.linear, fused, strict=True):
        linear.weight = np.concatenate([weights[f"{part}.{kind}.{one}.weight"] for one in letters])
