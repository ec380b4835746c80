"""Where a model lies on disk, and whether it is intact. The server imports this: keep it light."""

import glob
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from bridge.engines.models import manifest
from bridge.engines.models.choice import ModelChoice
from bridge.errors import ModelError

Role = Literal["whisper", "llm", "voice", "embedder", "judge"]  # each is a field of ModelChoice

# The files that each role's engine loads: the weights, then what lies beside them.
LAYOUTS: dict[Role, tuple[str, ...]] = {
    "whisper": ("model.bin", "config.json", "tokenizer.json", "vocabulary.*"),
    "llm": ("*.gguf",),
    "voice": ("*.onnx", "{weights}.json"),
    "embedder": ("mpnet.onnx", "mpnet.onnx.data", "tokenizer.json"),
    "judge": ("model.bin", "config.json", "tokenizer.json", "*vocabulary.*"),
}


def name_of(choice: ModelChoice, role: Role) -> str:
    name: str = getattr(choice, role)
    return name


def is_local(choice: ModelChoice, role: Role) -> bool:
    """The admin's own files are used where they lie, and never written to."""
    return Path(name_of(choice, role)).is_absolute()


def place_of(choice: ModelChoice, role: Role) -> Path:
    name = name_of(choice, role)
    if is_local(choice, role):
        return Path(name)
    return choice.folder / role / quote(name.replace("/", "--"), safe="")


def locate(choice: ModelChoice, role: Role) -> Path:
    """The verified model's folder."""
    return locate_weights(choice, role).parent


def locate_weights(choice: ModelChoice, role: Role) -> Path:
    """The verified model's main file. An admin's own folder may hold others of its kind."""
    place, local = place_of(choice, role), is_local(choice, role)
    try:
        recorded = not local or (place / manifest.FILE_NAME).exists()
        if recorded and (fault := manifest.find_fault(place)):
            raise ModelError(fault)
        return find_weights(place, role)
    except ModelError as error:
        fix = f"replace it or change models.{role}" if local else "run: turnbridge models pull"
        raise ModelError(f"{role} model: {error}; {fix}") from None
    except OSError as error:
        raise ModelError(
            f"{role} model: cannot read {error.filename or place}: {error.strerror}; "
            "make it readable by this user or change [models]"
        ) from None


def find_weights(place: Path, role: Role) -> Path:
    """Given a folder or the weights themselves, check that all the role's files are there."""
    pattern, *companions = LAYOUTS[role]
    if not place.exists():
        raise ModelError(f"{place} is missing")
    if role == "embedder" and _is_ctranslate2(place) and not (place / pattern).exists():
        raise ModelError(f"{place} was converted for an earlier version of Turnbridge")
    if place.is_file() and not place.match(pattern):
        raise ModelError(f"{place} is not a {pattern} file")
    found = [place] if place.is_file() else _matching(place, pattern)
    if len(found) > 1:
        raise ModelError(f"{place} holds {len(found)} {pattern} files, and one must be named")
    weights = found[0]
    for companion in companions:
        _matching(weights.parent, companion.format(weights=glob.escape(weights.name)))
    return weights


def _is_ctranslate2(place: Path) -> bool:
    return place.name == "model.bin" or (place / "model.bin").exists()


def _matching(folder: Path, pattern: str) -> list[Path]:
    # Unlike glob, iterdir reports a folder that this user may not read.
    found = [path for path in folder.iterdir() if path.match(pattern) and path.stat().st_size]
    if not found:
        raise ModelError(f"{folder / pattern} is missing or empty")
    return found
