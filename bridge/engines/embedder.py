"""Sentence embeddings from an MPNet model, as models/convert_mpnet.py writes it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bridge.engines.onnx import open_session
from bridge.engines.remembered import remembering

Vectors = NDArray[np.float32]
_LONGEST_TOKENS = 256
_BATCH_TOKENS = 128  # fewer wait on the weights' memory, and more on attention


class Embedder:
    def __init__(self, model: Path) -> None:
        # Waking a second thread for each layer takes longer than it saves on a sentence.
        self._session = open_session(model, threads=1)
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
        for batch in self._batches(texts):
            lengths = [len(ids) for ids in batch]
            positions = np.concatenate([np.arange(length) for length in lengths])
            inputs = {"tokens": np.concatenate(batch), "positions": positions}
            [[states]] = self._session.run(None, inputs)
            for own in np.split(states, np.cumsum(lengths[:-1], dtype=int)):
                mean: Vectors = own.mean(axis=0)
                yield mean / np.linalg.norm(mean)

    def _batches(self, texts: Sequence[str]) -> Iterator[list[list[int]]]:
        batch: list[list[int]] = []
        for text in texts:
            ids = self._tokenizer.encode(text).ids
            if batch and sum(map(len, batch)) + len(ids) > _BATCH_TOKENS:
                yield batch
                batch = []
            batch.append(ids)
        if batch:
            yield batch
