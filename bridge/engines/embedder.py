"""Sentence embeddings from an MPNet model in CTranslate2."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bridge.engines.remembered import remembering

Vectors = NDArray[np.float32]
_LONGEST_TOKENS = 256
_BATCH = 8


class Embedder:
    def __init__(self, model: Path, threads: int) -> None:
        self._model = ctranslate2.Encoder(str(model.parent), intra_threads=threads)
        self._tokenizer = Tokenizer.from_file(str(model.with_name("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST_TOKENS)
        self.embed_one = lru_cache(maxsize=32)(self._embed_one)  # a search asks several times
        self._embed_fixed = remembering(self._embed, model)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector a row. These are remembered on disk, so they are not for questions."""
        return np.stack(self._embed_fixed(texts))

    def _embed_one(self, text: str) -> Vectors:
        return next(self._embed([text]))

    def _embed(self, texts: Sequence[str]) -> Iterator[Vectors]:
        for start in range(0, len(texts), _BATCH):
            batch = [self._tokenizer.encode(text).ids for text in texts[start : start + _BATCH]]
            # models/convert_mpnet.py says why the positions go as types.
            positions = [list(range(len(ids))) for ids in batch]
            output = self._model.forward_batch(batch, token_type_ids=positions)
            for ids, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                mean: Vectors = states[: len(ids)].mean(axis=0)
                yield mean / np.linalg.norm(mean)
