"""A passage that is near a question."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.knowledge.finding import Passage

Scores = NDArray[np.float32]


class Hit(NamedTuple):
    passage: Passage
    score: float
    similarity: float  # of the whole passage
    keywords: float
    sentence_similarities: Scores
    sentence_keywords: Scores
    sentence_vectors: Scores
    before: tuple[str, ...] = ()  # the sentences on each side of it, under the same heading
    after: tuple[str, ...] = ()
