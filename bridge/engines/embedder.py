"""Sentence embeddings from an MPNet model in CTranslate2."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bridge.engines.remembered import remembering

Vectors = NDArray[np.float32]
_LONGEST_TOKENS = 256


class Embedder:
    def __init__(self, model: Path, threads: int) -> None:
        self._model = ctranslate2.Encoder(str(model.parent), intra_threads=threads)
        self._tokenizer = Tokenizer.from_file(str(model.with_name("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST_TOKENS)
        self.embed_one = lru_cache(maxsize=8)(self._embed)  # a search asks several times
        self._embed_fixed = remembering(self._embed, model)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector a row. These are remembered on disk, so they are not for questions."""
        return np.stack([self._embed_fixed(text) for text in texts])

    def _embed(self, text: str) -> Vectors:
        ids = self._tokenizer.encode(text).ids
        positions = list(range(len(ids)))  # models/convert_mpnet.py says why they go as types
        output = self._model.forward_batch([ids], token_type_ids=[positions])
        mean: Vectors = np.array(output.last_hidden_state)[0].mean(axis=0)
        return mean / np.linalg.norm(mean)
