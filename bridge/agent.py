"""An agent is a folder: agent.toml, prompt.md and documents/."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from bridge import tomlfile
from bridge.errors import ConfigError
from bridge.knowledge.documents import read_documents
from bridge.knowledge.finding import Passage
from bridge.language import Language, load_language, split_words
from bridge.tomlfile import Table
from bridge.turns.timing import Timing

MAX_PROMPT_CHARACTERS = 3000  # it shares the LLM's context with the facts and the question


class AgentFile(Table):
    greeting: Annotated[str, Field(max_length=1000)]
    timing: Timing = Timing()

    @field_validator("greeting")
    @classmethod
    def _has_words(cls, greeting: str) -> str:
        if not split_words(greeting):
            raise ValueError(f"expected some words to say, got {greeting!r}")
        return greeting


@dataclass(frozen=True)
class Agent:
    name: str
    greeting: str
    prompt: str
    passages: tuple[Passage, ...]
    timing: Timing
    language: Language


def load_agent(name: str, folder: Path) -> Agent:
    settings = tomlfile.load(folder / "agent.toml", AgentFile)
    prompt = tomlfile.read_text(folder / "prompt.md").strip()
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        raise ConfigError(
            f"{folder / 'prompt.md'}: expected at most {MAX_PROMPT_CHARACTERS} characters, got "
            f"{len(prompt)}; facts belong in {folder / 'documents'}"
        )
    language = load_language("en")
    passages = read_documents(folder / "documents", language)
    return Agent(name, settings.greeting, prompt, passages, settings.timing, language)
