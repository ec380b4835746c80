"""The search engine: every agent's library, over one embedder and one judge."""

from collections.abc import Generator, Sequence
from pathlib import Path

from bridge.agent import Agent
from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.knowledge.finding import Finding
from bridge.knowledge.library import Library


class Searcher:
    def __init__(self, embedder: Path, judge: Path, threads: int, agents: Sequence[Agent]) -> None:
        models = Embedder(embedder, threads), Judge(judge, threads)
        self._libraries = {
            agent.name: Library(agent.passages, agent.language, *models) for agent in agents
        }
        models[1].first_token_chances(agents[0].greeting)  # the first run is several times slower

    def search(self, agent_name: str, question: str) -> Generator[None, None, Finding]:
        return self._libraries[agent_name].search(question)
