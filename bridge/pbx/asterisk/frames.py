"""AudioSocket's wire format: a type byte, a big-endian 16-bit length, then the payload."""

import asyncio
import struct
from enum import IntEnum
from typing import NamedTuple

from bridge.errors import ProtocolError

_HEADER = struct.Struct(">BH")
MAX_PAYLOAD = 16000  # half a second at 16 kHz; a phone's packets last 10 to 150 ms
SPLIT_FRAME_SECONDS = 5.0


class Kind(IntEnum):
    HANGUP = 0x00
    UUID = 0x01
    KEY = 0x03
    AUDIO_8K = 0x10
    AUDIO_16K = 0x12
    ERROR = 0xFF


AUDIO_RATES: dict[int, int] = {Kind.AUDIO_8K: 8000, Kind.AUDIO_16K: 16000}
AUDIO_KINDS = {rate: kind for kind, rate in AUDIO_RATES.items()}


class Frame(NamedTuple):
    kind: int
    payload: bytes = b""

    def encode(self) -> bytes:
        """One piece, because Asterisk gives up on a frame whose parts are 5 ms apart."""
        return _HEADER.pack(self.kind, len(self.payload)) + self.payload


async def read_frame(reader: asyncio.StreamReader) -> Frame | None:
    """The next frame, or None when the peer has closed between frames."""
    first = await reader.read(1)
    if not first:
        return None
    try:
        async with asyncio.timeout(SPLIT_FRAME_SECONDS):
            kind, length = _HEADER.unpack(first + await reader.readexactly(_HEADER.size - 1))
            if length > MAX_PAYLOAD:
                raise ProtocolError(f"oversized frame: {length} bytes, the limit is {MAX_PAYLOAD}")
            return Frame(kind, await reader.readexactly(length))
    except asyncio.IncompleteReadError:
        raise ProtocolError("the peer closed in the middle of a frame") from None
    except TimeoutError:
        raise ProtocolError("the peer stalled in the middle of a frame") from None
