"""What a caller leaves for a person: a message, a request for a call back, or an urgent alert."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto


class MemoKind(StrEnum):
    MESSAGE = auto()
    CALL_BACK = auto()
    URGENT = auto()


class MemoState(StrEnum):
    COMPLETE = auto()
    UNFINISHED = auto()  # the call ended or moved on halfway
    WITHDRAWN = auto()


@dataclass(frozen=True, slots=True)
class Memo:
    number: int  # within its call. Storing that number again replaces it
    kind: MemoKind
    state: MemoState = MemoState.COMPLETE
    to: str = ""  # a person or a team
    emails: tuple[str, ...] = ()  # with none, the configuration's own address
    values: Mapping[str, str] = field(default_factory=dict)
    unconfirmed: tuple[str, ...] = ()  # the names of the values that the caller did not confirm
    words: str = ""  # all that the caller said for it, as it was recognised
