"""What passes between the server and a worker process. Both ends are ours, so pickle will do."""

import pickle
from dataclasses import dataclass
from typing import Any

LENGTH_BYTES = 4


@dataclass(frozen=True)
class Load:
    factory: str  # "module:name", imported only in the worker
    arguments: tuple[Any, ...]
    niceness: int


@dataclass(frozen=True)
class Start:
    method: str
    arguments: tuple[Any, ...]
    cuts_in: bool = False  # it takes one step, which may come between two of another job's


@dataclass(frozen=True)
class Continue:
    pass


@dataclass(frozen=True)
class Progress:
    piece: Any


@dataclass(frozen=True)
class Finished:
    result: Any


@dataclass(frozen=True)
class Failure:
    cause: str


Request = Load | Start | Continue
Reply = Progress | Finished | Failure


def pack(reply: Reply) -> bytes:
    """With its length first, because the server must not block to find where it ends."""
    pickled = pickle.dumps(reply)
    return len(pickled).to_bytes(LENGTH_BYTES) + pickled
