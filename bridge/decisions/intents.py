"""Which of an agent's intents a turn has, if any.

Two regressions with shipped weights read how near the turn is to each intent's examples. One says
which intent is likeliest, and the other whether it is meant at all. So an agent trains nothing.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.decisions.wording import is_an_inquiry
from bridge.engines.embedder import Embedder, Vectors
from bridge.flows.definition import Intent
from bridge.knowledge.index import Index
from bridge.knowledge.weights import Evidence, Weights, weigh
from bridge.language import Language

Scores = NDArray[np.floating[Any]]  # one for each intent
_SHRINKAGE = 0.5  # the more there is, the more examples it takes to discount a direction
_SAME_MEANING = 0.7
_CLOSE_BEHIND = 0.1  # a rival counts against an intent from this far behind it
_USUAL_SPREAD, _USUAL_SPREAD_EXAMPLES = 0.45, 2


class IntentModel:
    def __init__(
        self, intents: Mapping[str, Intent], index: Index, language: Language, embedder: Embedder
    ) -> None:
        self.names = tuple(intents)
        self._index, self._language, self._embedder = index, language, embedder
        wordings = [(each.description, *each.examples) for each in intents.values()]
        self._counts = np.array([len(each) for each in wordings])
        self._starts = np.cumsum(self._counts) - self._counts
        self._examples = embedder.embed([text for each in wordings for text in each])
        sums = np.add.reduceat(self._examples, self._starts)
        centres = (sums / self._counts[:, None]).astype(np.float32)
        self._centres = _unit(centres)
        deviations = self._examples - np.repeat(centres, self._counts, axis=0)
        self._whitening = _whitening(deviations)
        self._whitened_centres = _unit(centres @ self._whitening)
        scatter = np.add.reduceat((deviations**2).sum(axis=1), self._starts)
        prior = _USUAL_SPREAD_EXAMPLES
        self._spreads = (scatter + prior * _USUAL_SPREAD) / (self._counts - 1 + prior)
        self._inquiring = np.array(
            [np.mean([is_an_inquiry(text, language) for text in each[1:]]) for each in wordings]
        )
        self._stems = [{s for text in each for s in language.content(text)} for each in wordings]
        asked = (question for passage in index.passages for question in passage.asked)
        others = embedder.embed([*language.decisions.not_intents, *asked])
        self._others = others[(others @ self._examples.T).max(axis=1) < _SAME_MEANING]

    def chances(self, words: str, weights: Mapping[str, Weights]) -> dict[str, float]:
        """What they leave of 1 is "none of these"."""
        nearness = self.nearness(words)
        shares = shares_of(nearness, weights["which_intent"])
        any_at_all = weigh(self.evidence(words, nearness, shares), weights["any_intent"])
        return dict(zip(self.names, (shares * any_at_all).tolist(), strict=True))

    def nearness(self, words: str) -> dict[str, Scores]:
        vector = self._embedder.embed_one(words)
        return {
            "centre": self._centres @ vector,
            "whitened": self._whitened_centres @ _unit(vector @ self._whitening),
            "example": np.maximum.reduceat(self._examples @ vector, self._starts),
            "spread": self._spreads,  # a broad intent reaches further
            "few_examples": 1 / self._counts,
            "other_mood": abs(self._inquiring - is_an_inquiry(words, self._language)),
        }

    def evidence(self, words: str, nearness: Mapping[str, Scores], shares: Scores) -> Evidence:
        """That the likeliest intent is meant, and not something that the agent was never taught."""
        at = int(shares.argmax())
        best = {name: float(scores[at]) for name, scores in nearness.items()}
        other = float((self._others @ self._embedder.embed_one(words)).max(initial=0))
        hits = self._index.nearest(words, 1)
        document = max((float(hit.sentence_similarities.max()) for hit in hits), default=0.0)
        document_lead = max(0.0, document + _CLOSE_BEHIND - best["example"])
        stems = set(self._language.content(words))
        untaught = stems - self._stems[at]
        is_inquiry = is_an_inquiry(words, self._language)
        return best | {
            "other_lead": max(0.0, other + _CLOSE_BEHIND - best["example"]),
            "shares_no_word": float(untaught == stems),
            "words_of_a_document": is_inquiry * min(2, sum(map(self._index.has, untaught))),
            "document": document * is_inquiry,
            "document_lead": document_lead,
            "asked_of_a_document": document_lead * is_inquiry,
            "unlike_its_requests": is_inquiry * (1 - float(self._inquiring[at])),
        }


def shares_of(nearness: Mapping[str, Scores], weights: Weights) -> Scores:
    scores = np.sum([weight * nearness[name] for name, weight in weights.items()], axis=0)
    odds = np.exp(scores - scores.max())
    shares: Scores = odds / odds.sum()
    return shares


def _whitening(deviations: Vectors) -> Vectors:
    """Discounts the directions in which examples of the same intent differ."""
    variances, directions = np.linalg.eigh(deviations.T @ deviations)
    whitening: Vectors = directions / np.sqrt(variances + _SHRINKAGE)
    return whitening


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit
