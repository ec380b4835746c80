"""One agent's decision model: every decision about a turn, from one embedding of it."""

import json
import logging
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Self

import numpy as np

from bridge import shipped
from bridge.agent import Agent
from bridge.decisions.excerpt import excerpt
from bridge.decisions.intents import IntentModel
from bridge.decisions.result import YES_OR_NO, Decisions
from bridge.decisions.wording import signs_in
from bridge.engines.embedder import Embedder
from bridge.flows.definition import Intent
from bridge.knowledge.index import Index
from bridge.knowledge.weights import Weights, weigh
from bridge.language import Language, split_words
from bridge.decisions.own_dangers import OwnDangers

log = logging.getLogger(__name__)

_SAME_EMBEDDER = 0.95


class DecisionModel:
    def __init__(
        self,
        intents: Mapping[str, Intent],
        danger_examples: Sequence[str],
        index: Index,
        language: Language,
        embedder: Embedder,
    ) -> None:
        self._language, self._embedder = language, embedder
        self._weights = _load_weights(language.code)
        self._intents = IntentModel(intents, index, language, embedder) if intents else None
        self._own_dangers = OwnDangers(danger_examples, language, embedder)
        fitted = self._weights["embedder"]["vector"]
        ours = embedder.embed([self._weights["embedder"]["text"]])[0]
        self._weights_suit = len(ours) == len(fitted) and ours @ fitted > _SAME_EMBEDDER
        if not self._weights_suit:
            log.warning(
                "models.embedder is not the one that the decisions were fitted to, so emergencies "
                "are found by their words alone, and many will be missed"
            )

    @classmethod
    def of(cls, agent: Agent, index: Index, embedder: Embedder) -> Self:
        return cls(agent.flow.intents, (), index, agent.language, embedder)

    def decide(self, words: str) -> Decisions:
        if not split_words(words):
            return Decisions()
        embedded = excerpt(words, self._language)
        vector = self._embedder.embed_one(embedded)
        signs = signs_in(words, self._language)
        chances = {name: signs[name] for name in YES_OR_NO}
        if self._weights_suit:
            evidence = signs | {"embedding": vector}
            chances = {name: weigh(evidence, self._weights[name]) for name in YES_OR_NO}
        chances["danger"] = max(chances["danger"], self._own_dangers.chance(words, vector))
        intents = self._intents.chances(embedded, self._weights) if self._intents else {}
        return Decisions(intents, **chances)


@cache
def _load_weights(language_code: str) -> dict[str, Weights]:
    """By regression. training/decisions fits them."""
    parts = json.loads((shipped.LANGUAGES / language_code / "decisions.json").read_bytes())
    return {
        part: {name: np.array(w) if isinstance(w, list) else w for name, w in weights.items()}
        for part, weights in parts.items()
    }
