"""The record of a model's files as they were pulled, by which damage is found later."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

FILE_NAME = "turnbridge-manifest.json"


class Entry(BaseModel):
    size: int
    sha256: str


class Manifest(BaseModel):
    source: str
    files: dict[str, Entry] = Field(min_length=1)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write(folder: Path, source: str) -> None:
    files = {
        path.name: Entry(size=path.stat().st_size, sha256=sha256(path))
        for path in sorted(folder.iterdir())
    }
    (folder / FILE_NAME).write_text(Manifest(source=source, files=files).model_dump_json(indent=2))


def find_fault(folder: Path) -> str | None:
    """What is wrong with the first file that is not as it was pulled."""
    try:
        pulled = Manifest.model_validate_json((folder / FILE_NAME).read_bytes())
        for name, entry in pulled.files.items():
            path = folder / name
            if (size := path.stat().st_size) != entry.size:
                return f"{path} is damaged: it has {size:,} bytes, not {entry.size:,}"
            if sha256(path) != entry.sha256:
                return f"{path} is damaged: its checksum has changed"
    except FileNotFoundError as error:
        return f"{error.filename if folder.exists() else folder} is missing"
    except ValidationError:
        return f"{folder / FILE_NAME} is damaged"
    return None
