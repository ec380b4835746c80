"""A Whisper checkpoint in the Transformers layout, to CTranslate2 with int8 weights."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from bridge.engines.models.checkpoint import Checkpoint, Tensor, read_json, tokens_by_id
from bridge.engines.models.hub import Repo
from bridge.errors import ModelError

SECONDS_PER_TIMESTAMP = 0.02


def convert_whisper(repo: Repo, folder: Path) -> None:
    config = read_json(repo, "config.json")
    if config.get("model_type") != "whisper":
        raise ModelError(f"{repo.name} is not a Whisper model; check the name")
    generation = read_json(repo, "generation_config.json")
    tokens = tokens_by_id(read_json(repo, "tokenizer.json"))
    for file in ("tokenizer.json", "preprocessor_config.json"):
        repo.copy(file, folder / file)
    weights = Checkpoint(repo)

    repo.progress.begin("converting to CTranslate2 int8")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    # Older tokenizers leave out the timestamps that end the vocabulary.
    timestamps = range(config["vocab_size"] - len(tokens))
    spec.register_vocabulary(tokens + [f"<|{n * SECONDS_PER_TIMESTAMP:.2f}|>" for n in timestamps])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))


def _fill_encoder(encoder: Any, weights: Checkpoint) -> None:
    _fill_stack(encoder, weights, "model.encoder")
    _fill_linear(encoder.conv1, weights, "model.encoder.conv1")
    _fill_linear(encoder.conv2, weights, "model.encoder.conv2")


def _fill_decoder(decoder: Any, weights: Checkpoint) -> None:
    _fill_stack(decoder, weights, "model.decoder")
    embeddings = "model.decoder.embed_tokens.weight"
    output = "proj_out.weight" if "proj_out.weight" in weights.shapes else embeddings
    decoder.embeddings.weight = weights[embeddings]
    decoder.projection.weight = weights[output]
    for index, layer in enumerate(decoder.layer):
        name = f"model.decoder.layers.{index}.encoder_attn"
        _fill_attention(layer.attention, weights, name, fused=("q", "kv"))


def _fill_stack(stack: Any, weights: Checkpoint, name: str) -> None:
    """What the encoder and the decoder have in common."""
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{name}.layer_norm")
    for index, layer in enumerate(stack.layer):
        prefix = f"{name}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{prefix}.self_attn", fused=("qkv",))
        _fill_norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")


def _fill_attention(attention: Any, weights: Checkpoint, name: str, fused: tuple[str, ...]) -> None:
    """CTranslate2 stacks the projections that read the same input into one matrix."""
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    *inputs, output = attention.linear
    for linear, letters in zip(inputs, fused, strict=True):
        _fill_linear(linear, weights, *(f"{name}.{letter}_proj" for letter in letters))
    _fill_linear(output, weights, f"{name}.out_proj")


def _fill_linear(linear: Any, weights: Checkpoint, *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([_bias(weights, name) for name in names])


def _bias(weights: Checkpoint, name: str) -> Tensor:
    if name.endswith("k_proj"):  # Whisper's keys have none
        return np.zeros(weights.shapes[f"{name}.weight"][0], np.float32)
    return weights[f"{name}.bias"]


def _fill_norm(norm: Any, weights: Checkpoint, name: str) -> None:
    norm.gamma = weights[f"{name}.weight"]
    norm.beta = weights[f"{name}.bias"]
