"""For each role, which repositories a name stands for and how to make a model from one."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bridge.engines.models.checkpoint import weight_files
from bridge.engines.models.convert_llama import convert_llama
from bridge.engines.models.convert_mpnet import convert_mpnet
from bridge.engines.models.convert_t5 import convert_t5
from bridge.engines.models.convert_whisper import convert_whisper
from bridge.engines.models.hub import NotServedError, Repo
from bridge.engines.models.store import LAYOUTS, Role
from bridge.errors import ModelError

PIPER_VOICES = "rhasspy/piper-voices"
READY_MADE = {
    r"openai/whisper-((tiny|base|small|medium)(\.en)?|large-v[23])": r"Systran/faster-whisper-\1",
    r"HuggingFaceTB/(SmolLM2-(135M|360M|1\.7B)-Instruct)": r"bartowski/\1-GGUF",
}


@dataclass(frozen=True)
class Recipe:
    repo: str
    fill: Callable[[Repo, Path], None]  # puts the model's files into an empty folder


def recipes_for(role: Role, name: str) -> list[Recipe]:
    """The ways to get a model, best first."""
    match role:
        case "whisper":
            return _ready_made_first(name, _fill_whisper)
        case "llm":
            repo, _, file = name.partition(":")
            if file:
                return [Recipe(repo, partial(_fill_gguf, file))]
            return _ready_made_first(name, _fill_llm)
        case "voice":
            return [Recipe(PIPER_VOICES, partial(_fill_voice, name))]
        case "embedder":
            return [Recipe(name, _fill_embedder)]
        case "judge":
            return [Recipe(name, _fill_judge)]


def _ready_made_first(name: str, fill: Callable[[Repo, Path], None]) -> list[Recipe]:
    builds = [
        known.expand(build)
        for publisher, build in READY_MADE.items()
        if (known := re.fullmatch(publisher, name))
    ]
    return [Recipe(repo, fill) for repo in (*builds, name)]


def _fill_whisper(repo: Repo, folder: Path) -> None:
    if "model.bin" not in repo.files and weight_files(repo):
        convert_whisper(repo, folder)
        return
    vocabulary = _first_of(repo, "vocabulary.json", "vocabulary.txt")
    optional = {"preprocessor_config.json"}.intersection(repo.files)
    for file in (vocabulary, "config.json", "tokenizer.json", *optional, "model.bin"):
        repo.copy(file, folder / file)


def _fill_llm(repo: Repo, folder: Path) -> None:
    builds = [file for file in repo.files if file.endswith(".gguf") and "mmproj" not in file]
    if not builds and weight_files(repo):
        convert_llama(repo, folder)
        return
    for ending in ("q4_0.gguf", "q4_k_m.gguf"):
        for file in builds:
            if file.lower().endswith(ending):
                _fill_gguf(file, repo, folder)
                return
    hint = f"name a file, as in {repo.name}:{builds[0]}" if builds else "check the name"
    raise NotServedError(f"{repo.name} has no Q4_0 or Q4_K_M GGUF file; {hint}")


def _fill_gguf(file: str, repo: Repo, folder: Path) -> None:
    if not file.endswith(".gguf") or re.search(r"-\d+-of-\d+\.gguf$", file):
        raise ModelError(f"expected a .gguf file that is not split into parts, got {file!r}")
    repo.copy(file, folder / Path(file).name)


def _fill_voice(name: str, repo: Repo, folder: Path) -> None:
    voices = {Path(file).stem: file for file in repo.files if file.endswith(".onnx")}
    if name not in voices:
        close = difflib.get_close_matches(name, voices, 3) or ["en_US-ljspeech-medium"]
        raise ModelError(f"{repo.name} has no such voice; expected a name like {', '.join(close)}")
    for file in (f"{voices[name]}.json", voices[name]):
        repo.copy(file, folder / Path(file).name)


def _fill_embedder(repo: Repo, folder: Path) -> None:
    if "mpnet.onnx" not in repo.files:
        convert_mpnet(repo, folder)
        return
    for file in LAYOUTS["embedder"]:
        repo.copy(file, folder / file)


def _fill_judge(repo: Repo, folder: Path) -> None:
    if "model.bin" not in repo.files:
        convert_t5(repo, folder)
        return
    vocabulary = _first_of(repo, "shared_vocabulary.json", "shared_vocabulary.txt")
    for file in (vocabulary, "config.json", "tokenizer.json", "model.bin"):
        repo.copy(file, folder / file)


def _first_of(repo: Repo, *files: str) -> str:
    for file in files:
        if file in repo.files:
            return file
    raise NotServedError(f"{repo.name} has no {' or '.join(files)}; check the name")
