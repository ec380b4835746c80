"""A live call's steps, a line at a time, from which a record is made if the process dies."""

import contextlib
import fcntl
import json
from pathlib import Path

from bridge.records.calls import bundle
from bridge.records.calls.files import open_private
from bridge.records.calls.heading import Heading
from bridge.records.calls.steps import Json


class Journal:
    """It is locked while it is open, which tells a live call from one that was cut short."""

    def __init__(self, path: Path, heading: Heading) -> None:
        self._file = open_private(path)
        fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            self.add(bundle.HEADING.dump_python(heading, mode="json"))
        except OSError:
            self.close()
            raise

    def add(self, line: Json) -> None:
        self._file.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")
        self._file.flush()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # a full disk refuses the last line once more
            self._file.close()


def is_live(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def read(path: Path) -> Json | None:
    """As a bundle, up to the first line that is not whole. None if that is its first."""
    lines = []
    with path.open("rb") as file, contextlib.suppress(ValueError):
        for line in file:
            lines.append(json.loads(line))
    if not lines:
        return None
    steps, log = ([line for line in lines[1:] if key in line] for key in ("event", "level"))
    return bundle.assemble(bundle.HEADING.validate_python(lines[0]), steps, log, whole=False)
