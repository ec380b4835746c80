"""Which models to use: the [models] table of the configuration."""

import os
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, ValidationInfo

from bridge.tomlfile import RelativePath, Table


def _absolute_if_local(name: str, info: ValidationInfo) -> str:
    """A name that is written as a path, or that exists beside the file, is not a hub's."""
    path = Path(info.context or Path.cwd(), os.path.expanduser(name))  # noqa: PTH111 (never raises)
    return str(path) if name.startswith(("/", ".", "~")) or os.path.lexists(path) else name


ModelName = Annotated[str, Field(min_length=1), AfterValidator(_absolute_if_local)]


class ModelChoice(Table):
    folder: RelativePath = Field(default_factory=lambda: user_data_path("turnbridge") / "models")
    whisper: ModelName = "openai/whisper-base"
    llm: ModelName = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    voice: ModelName = "en_US-ljspeech-medium"
    embedder: ModelName = "sentence-transformers/all-mpnet-base-v2"
    judge: ModelName = "google/flan-t5-large"
