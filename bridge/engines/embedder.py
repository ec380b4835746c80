"""Sentence embeddings from a BERT-like ONNX model."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bridge.engines.onnx import open_session

Vectors = NDArray[np.float32]
_LONGEST_TOKENS = 256


class Embedder:
    def __init__(self, model: Path, threads: int) -> None:
        self._session = open_session(model, threads)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(model.with_name("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST_TOKENS)
        self.embed_one = lru_cache(maxsize=8)(self._embed)  # a search asks several times

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector a row. Not batched: int8 results change with a batch's other rows."""
        return np.stack([self._embed(text) for text in texts])

    def _embed(self, text: str) -> Vectors:
        encoded = self._tokenizer.encode(text)
        given = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        states = self._session.run(None, {name: np.array([given[name]]) for name in self._inputs})
        mean: Vectors = states[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
