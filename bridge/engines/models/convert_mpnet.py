"""An MPNet sentence embedder in the Transformers layout, to ONNX with int8 weights.

The graph takes one or more texts laid end to end, so a batch needs no padding. Its inputs are the
`tokens` and their `positions`, which start again from 0 with each text. It gives a state a token.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.engines.models.checkpoint import Checkpoint, read_json
from bridge.engines.models.hub import Repo
from bridge.engines.models.onnx_graph import Graph, Quantised
from bridge.errors import ModelError

_FURTHEST_RELATIVE_POSITION = 128  # fixed by the architecture, so config.json does not give it
_UNSEEN = np.float32(-1e9)  # as an attention score


def convert_mpnet(repo: Repo, folder: Path) -> None:
    config = read_json(repo, "config.json")
    if config.get("model_type") != "mpnet":
        raise ModelError(f"{repo.name} is not an MPNet model; check the name")
    repo.copy("tokenizer.json", folder / "tokenizer.json")
    weights = Checkpoint(repo)

    repo.progress.begin("converting to ONNX int8")
    graph = Graph("tokens", "positions")
    graph.save(_Encoder(graph, weights, config).encode(), folder / "mpnet.onnx")


class _Encoder:
    def __init__(self, graph: Graph, weights: Checkpoint, config: dict[str, Any]) -> None:
        self._graph, self._weights, self._config = graph, weights, config

    def encode(self) -> str:
        states, bias = self._embed(), self._attention_bias()
        for index in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            states = self._feed_forward(self._attend(states, bias, f"{layer}.attention"), layer)
        return states

    def _embed(self) -> str:
        graph, weights = self._graph, self._weights
        words = graph.look_up(weights["embeddings.word_embeddings.weight"], "tokens")
        after_padding = self._config["pad_token_id"] + 1
        table = weights["embeddings.position_embeddings.weight"][after_padding:]
        places = graph.apply("Gather", table, "positions")
        states = self._add_and_norm(words, places, "embeddings.LayerNorm")
        return graph.apply("Unsqueeze", states, np.array([0]))

    def _attention_bias(self) -> str:
        """For each head and pair of tokens: by their distance, or unseen if their texts differ."""
        apply, furthest = self._graph.apply, _FURTHEST_RELATIVE_POSITION
        by_bucket = self._weights["encoder.relative_attention_bias.weight"]
        by_distance = by_bucket[_buckets(np.arange(-furthest, furthest + 1), len(by_bucket))]
        table = np.vstack([by_distance, np.full_like(by_bucket[0], _UNSEEN)]).T[np.newaxis]

        distances = apply("Sub", "positions", apply("Unsqueeze", "positions", np.array([1])))
        columns = apply("Add", distances, np.int64(furthest))
        columns = apply("Clip", columns, np.int64(0), np.int64(2 * furthest))
        starts = apply("Equal", "positions", np.int64(0))
        texts = apply("CumSum", apply("CastLike", starts, "positions"), np.int64(0))
        together = apply("Equal", texts, apply("Unsqueeze", texts, np.array([1])))
        return apply("Gather", table, apply("Where", together, columns, np.int64(-1)), axis=2)

    def _attend(self, states: str, bias: str, name: str) -> str:
        graph, heads = self._graph, self._config["num_attention_heads"]
        quantised = graph.quantise(states)
        projected = [self._linear(quantised, f"{name}.attn.{one}") for one in "qkv"]
        mixed = graph.apply("MultiHeadAttention", *projected, "", "", bias, num_heads=heads)
        output = self._linear(graph.quantise(mixed), f"{name}.attn.o")
        return self._add_and_norm(output, states, f"{name}.LayerNorm")

    def _feed_forward(self, states: str, layer: str) -> str:
        graph, wide = self._graph, f"{layer}.intermediate.dense"
        widened = graph.project(graph.quantise(states), self._weights[f"{wide}.weight"])
        active = graph.apply("BiasGelu", widened, self._weights[f"{wide}.bias"])
        output = self._linear(graph.quantise(active), f"{layer}.output.dense")
        return self._add_and_norm(output, states, f"{layer}.output.LayerNorm")

    def _linear(self, states: Quantised, name: str) -> str:
        product = self._graph.project(states, self._weights[f"{name}.weight"])
        return self._graph.apply("Add", product, self._weights[f"{name}.bias"])

    def _add_and_norm(self, one: str, other: str, name: str) -> str:
        # Not Add, which onnxruntime would fuse into a SkipLayerNormalization five times as slow.
        return self._graph.apply(
            "LayerNormalization",
            self._graph.apply("Sum", one, other),
            self._weights[f"{name}.weight"],
            self._weights[f"{name}.bias"],
            epsilon=self._config["layer_norm_eps"],
        )


def _buckets(distances: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Half are for each direction. Near distances have one each; far ones share, by their log."""
    half, near = count // 2, count // 4
    sizes = np.abs(distances)
    share = np.log2(np.maximum(sizes, near) / near) / np.log2(_FURTHEST_RELATIVE_POSITION / near)
    far = np.minimum(near + (share * (half - near)).astype(np.int64), half - 1)
    return np.where(sizes < near, sizes, far) + np.where(distances > 0, half, 0)
