"""The search's logistic regressions, which training/answering fits."""

import json
import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from bridge import shipped

Evidence = dict[str, Any]  # each is a number, or an array with a weight for each of its numbers
Weights = Mapping[str, Any]


@cache
def load_weights(language_code: str) -> dict[str, Weights]:
    """By stage."""
    stages = json.loads((shipped.LANGUAGES / language_code / "answering.json").read_bytes())
    return {
        stage: {name: np.array(w) if isinstance(w, list) else w for name, w in weights.items()}
        for stage, weights in stages.items()
    }


def log_odds(evidence: Evidence, weights: Weights) -> float:
    known = evidence | {"bias": 1}
    terms = (
        w * known[name] if isinstance(w, float) else w.dot(known[name])
        for name, w in weights.items()
    )
    return float(sum(terms))


def weigh(evidence: Evidence, weights: Weights) -> float:
    return 1 / (1 + math.exp(-log_odds(evidence, weights)))
