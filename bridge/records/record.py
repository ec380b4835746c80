"""A memo as it is stored: where it came from, and how far its delivery has got."""

import io
import wave
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple
from uuid import uuid4

from bridge.audio.pcm import Samples, to_linear
from bridge.records.memo import Memo, MemoKind

DEFAULT = ""  # the channel's configured address, looked up late so that a mended one is used


@dataclass(frozen=True, slots=True)
class Origin:
    call: str
    agent: str
    caller_number: str
    caller_name: str


class Destination(NamedTuple):
    channel: str
    recipient: str = DEFAULT

    def __str__(self) -> str:
        return f"{self.channel} to {self.recipient}" if self.recipient else self.channel


class DeliveryState(StrEnum):
    WAITING = auto()
    SENT = auto()
    REFUSED = auto()  # for good, so the default address gets it


@dataclass(frozen=True, slots=True)
class Delivery:
    channel: str
    recipient: str
    state: DeliveryState
    failures: int
    error: str


@dataclass(frozen=True, slots=True)
class Record:
    memo: Memo
    origin: Origin
    id: int = 0  # the short one that an admin types; 0 if it is not in the store
    uid: str = field(default_factory=lambda: uuid4().hex)  # unique beyond this store
    revision: int = 1
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    deliveries: tuple[Delivery, ...] = ()

    @property
    def urgent(self) -> bool:
        return self.memo.kind is MemoKind.URGENT

    def as_json(self) -> dict[str, Any]:
        """What the caller left, for other programs."""
        at = self.at.astimezone().isoformat(timespec="seconds")
        head = {"memo_id": self.uid, "revision": self.revision, "at": at}
        return head | asdict(self.origin) | asdict(self.memo)


def to_wav(audio: Samples | None, rate: int) -> bytes | None:
    if audio is None or not len(audio):
        return None
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, rate, len(audio), "NONE", ""))
        wav.writeframes(to_linear(audio))
    return file.getvalue()
