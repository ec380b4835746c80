"""An agent is a folder: agent.toml, prompt.md and documents/."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from phonenumbers import SUPPORTED_REGIONS
from pydantic import Field, StrictBool, field_validator

from bridge import tomlfile
from bridge.errors import ConfigError
from bridge.knowledge.documents import read_documents
from bridge.knowledge.finding import Passage
from bridge.language import Language, load_language, split_words
from bridge.tomlfile import Table
from bridge.turns.model import TurnModel, load_turn_model
from bridge.turns.settings import Switches, Timing

MAX_PROMPT_CHARACTERS = 3000  # it shares the LLM's context with the facts and the question


class AgentFile(Table):
    greeting: Annotated[str, Field(max_length=1000)]
    notice: Annotated[str, Field(max_length=1000)] = ""
    call_back: StrictBool = False
    region: str = "US"
    timing: Timing = Timing()
    switches: Switches = Switches()

    @field_validator("region")
    @classmethod
    def _is_a_country(cls, region: str) -> str:
        if region.upper() not in SUPPORTED_REGIONS:
            raise ValueError(f'expected a country code such as "US" or "GB", got {region!r}')
        return region.upper()

    @field_validator("greeting")
    @classmethod
    def _has_words(cls, greeting: str) -> str:
        if not split_words(greeting):
            raise ValueError(f"expected some words to say, got {greeting!r}")
        return greeting


@dataclass(frozen=True)
class Agent:
    name: str
    prompt: str
    passages: tuple[Passage, ...]
    language: Language
    turn_model: TurnModel
    greeting: str
    notice: str
    call_back: bool
    region: str
    timing: Timing
    switches: Switches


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
    return Agent(name, prompt, passages, language, load_turn_model(language.code), **dict(settings))
