"""The search engine: every agent's library and decision model, over one embedder and one judge."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bridge.agent import Agent
from bridge.decisions.model import DecisionModel
from bridge.decisions.result import Decisions
from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.knowledge.library import Library, Steps
from bridge.knowledge.reader import Reader


class Searcher:
    """The two searches are two methods, because the scheduler times each method apart."""

    def __init__(self, embedder: Path, judge: Path, threads: int, agents: Sequence[Agent]) -> None:
        embedding, judging = Embedder(embedder), Judge(judge, threads)
        self.libraries = {
            agent.name: Library(
                agent.passages, agent.language, embedding, Reader(judging, agent.language.judge)
            )
            for agent in agents
        }
        self._deciders = {
            agent.name: DecisionModel.of(agent, self.libraries[agent.name].index, embedding)
            for agent in agents
        }
        self._only_fast = {agent.name for agent in agents if agent.search == "fast"}
        judging.first_token_chances(agents[0].greeting)  # the first run is several times slower

    def decide(self, agent_name: str, words: str) -> Decisions:
        return self._deciders[agent_name].decide(words)

    def search(self, agent_name: str, wordings: Sequence[str]) -> Steps:
        finding = yield from self.libraries[agent_name].search(wordings, deep=False)
        return replace(finding, in_doubt=False) if agent_name in self._only_fast else finding

    def search_deeply(self, agent_name: str, wordings: Sequence[str]) -> Steps:
        return self.libraries[agent_name].search(wordings, deep=True)
