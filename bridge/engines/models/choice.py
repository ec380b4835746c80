"""Which models to use: the [models] table of the configuration."""

from platformdirs import user_data_path
from pydantic import Field

from bridge.tomlfile import RelativePath, Table


class ModelChoice(Table):
    folder: RelativePath = Field(default_factory=lambda: user_data_path("turnbridge") / "models")
    whisper: str = "openai/whisper-base"
    llm: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    voice: str = "en_US-ljspeech-medium"
    embedder: str = "Xenova/all-MiniLM-L6-v2"
