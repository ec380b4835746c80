"""Danger, distress, a request for a person and a recording, which are the same for every agent.

Each is a regression on the patterns' signs, the words' stems, and how close the embedding is to
each of some landmarks. Emergencies lie in many clusters, which no single direction separates.
"""

import logging

import numpy as np
from numpy.typing import NDArray

from bridge.decisions.result import YES_OR_NO
from bridge.decisions.weights import load_landmarks, load_weights
from bridge.decisions.wording import signs_in
from bridge.engines.embedder import Embedder, Vectors
from bridge.knowledge.weights import weigh
from bridge.language import Language, split_words

log = logging.getLogger(__name__)

_SAME_EMBEDDER = 0.95
_FALL_OFF = 2


class YesOrNo:
    def __init__(self, language: Language, embedder: Embedder) -> None:
        self._language, self._weights = language, load_weights(language.code)
        self._landmarks = unpacked(load_landmarks(language.code))
        self._stems = self._weights["stems"]["known"].tolist()
        fitted = self._weights["embedder"]["vector"]
        ours = embedder.embed([self._weights["embedder"]["text"]])[0]
        self._weights_suit = len(ours) == len(fitted) and ours @ fitted > _SAME_EMBEDDER
        if not self._weights_suit:
            log.warning(
                "models.embedder is not the one that the decisions were fitted to, so emergencies "
                "are found by their words alone, and many will be missed"
            )

    def chances(self, words: str, vector: Vectors) -> dict[str, float]:
        signs = signs_in(words, self._language)
        if not self._weights_suit:
            return {name: signs[name] for name in YES_OR_NO}
        said = stems_in(words, self._language)
        evidence = signs | {
            "stems": np.array([stem in said for stem in self._stems]),
            "closeness": closeness(vector, self._landmarks),
        }
        return {name: weigh(evidence, self._weights[name]) for name in YES_OR_NO}


def stems_in(words: str, language: Language) -> set[str]:
    return set(map(language.stem, split_words(words)))


def closeness(vectors: Vectors, landmarks: Vectors) -> Vectors:
    near: Vectors = np.exp(_FALL_OFF * (vectors @ landmarks.T - 1))
    return near


def unpacked(landmarks: NDArray[np.int8]) -> Vectors:
    vectors = landmarks.astype(np.float32)
    units: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units
