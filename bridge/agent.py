"""An agent is a folder: agent.toml, prompt.md, and optionally answers.md and documents/."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from phonenumbers import SUPPORTED_REGIONS
from pydantic import AfterValidator, Field, StrictBool, field_validator

from bridge import shipped, tomlfile
from bridge.audio.music import read_music
from bridge.decisions.result import Thresholds
from bridge.errors import ConfigError
from bridge.flows.definition import Flow
from bridge.knowledge.answers import read_answers
from bridge.knowledge.documents import read_documents
from bridge.knowledge.finding import Passage
from bridge.language import Language, load_language, split_words
from bridge.routes import Target
from bridge.tomlfile import RelativePath, Table, matching
from bridge.turns.model import TurnModel, load_turn_model
from bridge.turns.settings import Switches, Timing

MAX_PROMPT_CHARACTERS = 12_000
LANGUAGE = "en"


def _has_words(greeting: str) -> str:
    if not split_words(greeting):
        raise ValueError(f"expected some words to say, got {greeting!r}")
    return greeting


def _is_music(path: Path) -> Path:
    read_music(path)
    return path


Depth = Literal["deep", "fast"]
Notice = Annotated[str, Field(max_length=1000)]
Greeting = Annotated[Notice, AfterValidator(_has_words)]
VariableName = Annotated[
    str, matching(r"(?i)(?!agent_)\w{1,32}", 'what follows AGENT_IN_, such as "hours"')
]


class Opening(Table):
    """What differs from the agent's own when the dialplan passes in a certain value."""

    greeting: Greeting | None = None
    notice: Notice | None = None


Openings = dict[VariableName, dict[str, Opening]]


class AgentFile(Table):
    greeting: Greeting
    notice: Notice = ""
    when: Openings = Field(default_factory=dict, max_length=20)
    call_back: StrictBool = False
    region: str = "US"
    search: Depth = "deep"
    hold_music: Annotated[RelativePath, AfterValidator(_is_music)] = shipped.HOLD_MUSIC
    timing: Timing = Timing()
    switches: Switches = Switches()

    @field_validator("region")
    @classmethod
    def _is_a_country(cls, region: str) -> str:
        if region.upper() not in SUPPORTED_REGIONS:
            raise ValueError(f'expected a country code such as "US" or "GB", got {region!r}')
        return region.upper()


@dataclass(frozen=True)
class Agent:
    name: str
    prompt: str
    passages: tuple[Passage, ...]
    language: Language
    turn_model: TurnModel
    targets: tuple[Target, ...]
    greeting: str
    notice: str
    when: Openings
    call_back: bool
    region: str
    search: Depth
    hold_music: Path
    timing: Timing
    switches: Switches
    vocabulary: Mapping[str, str] = field(default_factory=dict)  # each term, and how it is said
    flow: Flow = field(default_factory=Flow)
    thresholds: Thresholds = field(default_factory=Thresholds)

    def given(self, values: Mapping[str, str]) -> "Agent":
        """As it answers a call whose dialplan passed these in. Their names are in lower case."""
        agent = self
        for name, openings in self.when.items():
            for value, opening in openings.items():
                if values.get(name.lower(), "").strip().casefold() == value.casefold():
                    agent = replace(agent, **opening.model_dump(exclude_none=True))
        return agent


def load_agent(name: str, folder: Path, targets: Iterable[Target] = ()) -> Agent:
    settings = tomlfile.load(folder / "agent.toml", AgentFile)
    prompt = read_prompt(folder)
    language = load_language(LANGUAGE)
    passages = read_own_answers(folder, language) + read_documents(folder / "documents", language)
    turn_model = load_turn_model(language.code)
    return Agent(name, prompt, passages, language, turn_model, tuple(targets), **dict(settings))


def agent_for_documents(folder: Path) -> Agent:
    """One with the default settings, that knows only these."""
    language = load_language(LANGUAGE)
    if not (passages := read_documents(folder, language)):
        raise ConfigError(f"{folder} has no document that can be read")
    settings, phrases = AgentFile(greeting=language.phrases.listening), language.phrases
    turn_model = load_turn_model(language.code)
    return Agent("ask", phrases.automated, passages, language, turn_model, (), **dict(settings))


def read_prompt(folder: Path) -> str:
    text = tomlfile.read_text(folder / "prompt.md")
    prompt = text.strip()
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        line = text.count("\n", 0, text.index(prompt) + MAX_PROMPT_CHARACTERS) + 1
        raise ConfigError(
            f"{folder / 'prompt.md'}:{line}: expected at most {MAX_PROMPT_CHARACTERS:,} "
            f"characters, got {len(prompt):,}; facts belong in {folder / 'documents'}"
        )
    return prompt


def read_own_answers(folder: Path, language: Language) -> tuple[Passage, ...]:
    path = folder / "answers.md"
    return read_answers(path, language) if os.path.lexists(path) else ()
