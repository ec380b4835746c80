"""A Llama-architecture checkpoint with SmolLM's tokenizer, to a Q4_0 GGUF file."""

import math
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision

from bridge.engines.models.checkpoint import Checkpoint, Tensor, read_json, tokens_by_id
from bridge.engines.models.hub import Repo
from bridge.engines.models.progress import Progress
from bridge.errors import ModelError


def convert_llama(repo: Repo, folder: Path) -> None:
    config = read_json(repo, "config.json")
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise _unsupported(repo, "is not a plain Llama model")
    name = repo.name.rpartition("/")[2]
    with closing(gguf.GGUFWriter(folder / f"{name}-Q4_0.gguf", "llama")) as writer:
        writer.add_name(name)
        _describe_network(writer, config)
        _describe_tokenizer(writer, repo, config)  # may refuse, so before the large download
        weights = Checkpoint(repo)
        repo.progress.begin("converting to GGUF Q4_0")
        _write(writer, weights, config, repo.progress)


def _unsupported(repo: Repo, reason: str) -> ModelError:
    return ModelError(f"cannot convert {repo.name}, which {reason}; name a GGUF build of it")


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tokenizer(writer: gguf.GGUFWriter, repo: Repo, config: dict[str, Any]) -> None:
    tokenizer = read_json(repo, "tokenizer.json")
    settings = read_json(repo, "tokenizer_config.json")
    # llama.cpp knows each way of splitting text by a name, and a wrong one garbles silently.
    splitters = (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", ())
    if [splitter["type"] for splitter in splitters] != ["Digits", "ByteLevel"]:
        raise _unsupported(repo, "does not have SmolLM's kind of tokenizer")
    if not isinstance(settings.get("chat_template"), str):
        raise _unsupported(repo, "has no chat template")

    tokens = tokens_by_id(tokenizer)
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = (
            gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        )
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_add_space_prefix(False)
    writer.add_chat_template(settings["chat_template"])


def _write(
    writer: gguf.GGUFWriter, weights: Checkpoint, config: dict[str, Any], progress: Progress
) -> None:
    """The file lists every tensor first, so each can then be quantised, written and forgotten."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, shape in weights.shapes.items():
        precision = _precision(name, shape)
        size = math.prod(gguf.quant_shape_to_byte_shape(shape, precision))
        stem, _, suffix = name.rpartition(".")
        writer.add_tensor_info(
            f"{names[stem]}.{suffix}", shape, np.dtype(np.float32), size, precision
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (name, shape) in enumerate(weights.shapes.items()):
        progress.reach(done, len(weights.shapes))
        tensor = weights[name]
        if ".q_proj." in name:
            tensor = _interleave_halves(tensor, config["num_attention_heads"])
        elif ".k_proj." in name:
            tensor = _interleave_halves(tensor, config["num_key_value_heads"])
        writer.write_tensor_data(gguf.quantize(tensor, _precision(name, shape)))


def _precision(name: str, shape: tuple[int, ...]) -> Precision:
    if len(shape) == 1:
        return Precision.F32
    # The embeddings also score the next token, where four bits cost the most.
    return Precision.Q8_0 if "embed_tokens" in name or "lm_head" in name else Precision.Q4_0


def _interleave_halves(rows: Tensor, heads: int) -> Tensor:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    order = np.arange(len(rows)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return rows[order.ravel()]
