"""One agent's decision model: every decision about a turn, from one embedding of it."""

from collections.abc import Mapping, Sequence
from typing import Self

from bridge.agent import Agent
from bridge.decisions.excerpt import excerpt
from bridge.decisions.intents import IntentModel
from bridge.decisions.own_dangers import OwnDangers
from bridge.decisions.result import Decisions
from bridge.decisions.weights import load_weights
from bridge.decisions.yes_or_no import YesOrNo
from bridge.engines.embedder import Embedder
from bridge.flows.definition import Intent
from bridge.knowledge.index import Index
from bridge.language import Language, split_words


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
        self._yes_or_no = YesOrNo(language, embedder)
        self._intents = IntentModel(intents, index, language, embedder) if intents else None
        self._own_dangers = OwnDangers(danger_examples, language, embedder)

    @classmethod
    def of(cls, agent: Agent, index: Index, embedder: Embedder) -> Self:
        return cls(agent.flow.intents, agent.danger.examples, index, agent.language, embedder)

    def decide(self, words: str) -> Decisions:
        if not split_words(words):
            return Decisions()
        embedded = excerpt(words, self._language)
        vector = self._embedder.embed_one(embedded)
        chances = self._yes_or_no.chances(words, vector)
        chances["danger"] = max(chances["danger"], self._own_dangers.chance(words, vector))
        weights = load_weights(self._language.code)
        intents = self._intents.chances(embedded, weights) if self._intents else {}
        return Decisions(intents, **chances)
