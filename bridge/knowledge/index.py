"""The embeddings of an agent's passages, and how near a question is to each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.engines.embedder import Embedder
from bridge.knowledge.finding import Passage

_NEAREST_COUNT = 2


class Hit(NamedTuple):
    passage: Passage
    similarity: float
    sentence_similarities: NDArray[np.float32]


class Index:
    def __init__(self, passages: Sequence[Passage], embedder: Embedder) -> None:
        self._passages, self._embedder = passages, embedder
        self._starts = np.cumsum([0, *(len(passage.sentences) for passage in passages)])
        if passages:
            self._passage_vectors = embedder.embed([str(passage) for passage in passages])
            self._sentence_vectors = embedder.embed(
                [str(Passage(each.heading, (one,))) for each in passages for one in each.sentences]
            )

    def nearest(self, question: str) -> list[Hit]:
        """The nearest passage and the runner-up, by each one's whole text and its best sentence."""
        if not self._passages:
            return []
        vector, starts = self._embedder.embed_one(question), self._starts
        of_sentences = self._sentence_vectors @ vector
        best_within = np.maximum.reduceat(of_sentences, starts[:-1])
        of_passages = (best_within + self._passage_vectors @ vector) / 2
        return [
            Hit(
                self._passages[at],
                float(of_passages[at]),
                of_sentences[starts[at] : starts[at + 1]],
            )
            for at in np.argsort(-of_passages)[:_NEAREST_COUNT]
        ]
