"""Requests for a call back: one JSON object a line, on disk before the caller is told so."""

import os
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from bridge.errors import StorageError

FILE_NAME = "call-backs.jsonl"


class CallBack(BaseModel):
    version: Literal[1] = 1
    at: datetime
    call: str
    agent: str
    number: str  # as read back and confirmed
    withdrawn: bool = False  # takes back this call's earlier request for that number
    caller_number: str
    caller_name: str


class CallBacks:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME

    def check(self) -> None:
        """So that a folder that cannot be written is found at start, and not by a caller."""
        self._append(b"")

    def add(self, request: CallBack) -> None:
        # A line break comes first too, in case a full disk cut the last line short.
        self._append(b"\n" + request.model_dump_json().encode() + b"\n")

    def read(self) -> tuple[list[CallBack], list[int]]:
        """The requests that stand, and the numbers of any damaged lines."""
        try:
            lines = self.path.read_bytes().splitlines()
        except FileNotFoundError:
            lines = []
        except OSError as error:
            raise StorageError(f"cannot read {self.path}: {error.strerror}") from None
        requests, damaged = {}, []
        for number, line in enumerate(lines, 1):
            try:
                request = CallBack.model_validate_json(line)
                requests[request.call, request.number] = request
            except ValidationError:
                damaged += [number] if line.strip() else []
        return [each for each in requests.values() if not each.withdrawn], damaged

    def _append(self, data: bytes) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(self.path, "ab", opener=_private) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(
                f"cannot write {self.path}: {error.strerror}; mend that or change data_folder"
            ) from None


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
