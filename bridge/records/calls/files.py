"""Where a record's files are, and writing them so that only the service's user can read them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

CALLS, LIVE = "calls", "live"


@dataclass(frozen=True)
class Files:
    data_folder: Path
    id: str

    @property
    def bundle(self) -> Path:
        return self.data_folder / CALLS / self.id[:2] / f"{self.id}.json.gz"

    @property
    def recording(self) -> Path:
        return self.bundle.with_name(f"{self.id}.wav")

    @property
    def journal(self) -> Path:
        return self.data_folder / CALLS / LIVE / f"{self.id}.jsonl"

    @property
    def size(self) -> int:
        """On the disk, where a small file takes a whole block."""
        kept = (path for path in (self.bundle, self.recording) if path.exists())
        return sum(max(path.stat().st_size, path.stat().st_blocks * 512) for path in kept)

    def remove(self) -> None:
        for path in (_draft_of(self.bundle), self.journal, self.recording, self.bundle):
            path.unlink(missing_ok=True)

    @staticmethod
    def with_a_journal(data_folder: Path) -> list["Files"]:
        journals = sorted((data_folder / CALLS / LIVE).glob("*.jsonl"))
        return [Files(data_folder, path.stem) for path in journals]


def open_private(path: Path) -> BinaryIO:
    """For reading and writing. What it holds is kept."""
    for folder in (path.parent.parent, path.parent):
        folder.mkdir(0o700, exist_ok=True)
    return os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b")


def _draft_of(path: Path) -> Path:
    return path.with_suffix(".part")


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """It is on the disk when this returns, and is never seen in part."""
    draft = _draft_of(path)
    try:
        with open_private(draft) as file:
            file.writelines(pieces)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
