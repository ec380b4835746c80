"""A call's audio and keys over Asterisk's WebSocket channel."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import NamedTuple

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from bridge.audio import pcm
from bridge.audio.pcm import Samples
from bridge.errors import ProtocolError
from bridge.pbx.asterisk.control import Notice, parse_notice
from bridge.pbx.line import KEYS, AgentPath, Audio
from bridge.pbx.pace import Pace, check_it_is_read

log = logging.getLogger(__name__)

START_SECONDS = 5.0
_GOODBYE_SECONDS = 1.0
_FLUSH_AFTER_SILENT_FRAMES = 25


class _Format(NamedTuple):
    rate: int
    width: int
    decode: Callable[[bytes], Samples]
    encode: Callable[[Samples], bytes]


_FORMATS = {
    "slin": _Format(8000, 2, pcm.from_linear, pcm.to_linear),
    "slin16": _Format(16000, 2, pcm.from_linear, pcm.to_linear),
    "ulaw": _Format(8000, 1, pcm.from_ulaw, pcm.to_ulaw),
    "alaw": _Format(8000, 1, pcm.from_alaw, pcm.to_alaw),
}


class WebSocketLine:
    def __init__(self, connection: ServerConnection, start: Notice) -> None:
        name = start.fields.get("format", "")
        if name not in _FORMATS:
            raise ProtocolError(
                f"audio in {name!r} is none of {', '.join(_FORMATS)}; "
                "in the dialplan, write Dial(WebSocket/CONNECTION/c(slin),,g)"
            )
        assert connection.request
        self.path, self.start = AgentPath.parse(connection.request.path), start
        self._connection, self._format, self._pace = connection, _FORMATS[name], Pace()
        self.rate = self._format.rate
        self._silent_frames = 0

    @classmethod
    async def accept(cls, connection: ServerConnection) -> "WebSocketLine | None":
        """None if the peer closed without a word."""
        try:
            async with asyncio.timeout(START_SECONDS):
                first = await _next_message(connection)
        except TimeoutError:
            raise ProtocolError("the peer stalled before sending MEDIA_START") from None
        if first is None:
            return None
        if isinstance(first, bytes) or (start := parse_notice(first)).event != "MEDIA_START":
            raise ProtocolError("wrong first message: expected MEDIA_START")
        return cls(connection, start)

    async def receive(self) -> Audio | str | None:
        while (message := await _next_message(self._connection)) is not None:
            received = self._decode(message) if isinstance(message, bytes) else _key_in(message)
            await self._pace.count(received)
            if received is not None:
                return received
        return None

    def send(self, frame: Samples) -> None:
        check_it_is_read(self._connection.transport)
        if not frame.any():
            self._silent_frames += 1
        else:
            # Asterisk queues what arrives in a burst, and would stay that far behind for good.
            if self._silent_frames >= _FLUSH_AFTER_SILENT_FRAMES:
                self._tell("FLUSH_MEDIA")
            self._silent_frames = 0
        self._write(self._format.encode(frame))

    async def aclose(self) -> None:
        """Asterisk discards what it still has queued when the channel ends, so wait for that."""
        self._tell("REPORT_QUEUE_DRAINED")
        with contextlib.suppress(TimeoutError, ProtocolError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                while (message := await _next_message(self._connection)) is not None:
                    if isinstance(message, str) and parse_notice(message).event == "QUEUE_DRAINED":
                        self._tell("HANGUP")

    def _decode(self, payload: bytes) -> Audio | None:
        if len(payload) % self._format.width:
            raise ProtocolError(f"odd-length message: {len(payload)} bytes of 16-bit audio")
        return Audio(self._format.decode(payload), self.rate) if payload else None

    def _tell(self, command: str) -> None:
        self._write(self.start.command(command))

    def _write(self, message: bytes | str) -> None:
        if not self._connection.transport.is_closing():
            broadcast([self._connection], message)  # the library's way to send without waiting


def _key_in(text: str) -> str | None:
    notice = parse_notice(text)
    if notice.event == "MEDIA_START":
        raise ProtocolError("a second MEDIA_START came in mid-call")
    key = notice.fields.get("digit")
    return key if notice.event == "DTMF_END" and key in KEYS else None


async def _next_message(connection: ServerConnection) -> bytes | str | None:
    try:
        return await connection.recv()
    except ConnectionClosed as closed:
        if closed.sent and not closed.rcvd_then_sent:  # the library refused something
            raise ProtocolError(f"a bad WebSocket message: {closed.sent}") from None
        return None
