"""The decision model's shipped weights, which training/decisions fits."""

import json
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bridge import shipped
from bridge.knowledge.weights import Weights


@cache
def load_weights(language_code: str) -> dict[str, Weights]:
    """By regression."""
    parts = json.loads((shipped.LANGUAGES / language_code / "decisions.json").read_bytes())
    return {
        part: {name: np.array(w) if isinstance(w, list) else w for name, w in weights.items()}
        for part, weights in parts.items()
    }


def load_landmarks(language_code: str) -> NDArray[np.int8]:
    landmarks: NDArray[np.int8] = np.load(shipped.LANGUAGES / language_code / "decisions.npy")
    return landmarks
