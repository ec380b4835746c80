"""The limits on a stream that runs ahead of real time, or that is not being read."""

import asyncio
import socket
import time

from bridge.errors import ProtocolError
from bridge.pbx.line import Audio

MAX_SECONDS_AHEAD = 30.0
_LEAST_MESSAGE_SECONDS = 0.005  # so that a flood of tiny messages also counts as running ahead
_MAX_UNREAD_BYTES = 32000


class Pace:
    def __init__(self) -> None:
        self._received_until = 0.0

    async def count(self, received: Audio | str | None) -> None:
        seconds = len(received.samples) / received.rate if isinstance(received, Audio) else 0.0
        now = time.monotonic()
        self._received_until = max(self._received_until, now) + max(seconds, _LEAST_MESSAGE_SECONDS)
        if self._received_until - now > MAX_SECONDS_AHEAD:
            raise ProtocolError(f"frames arrive over {MAX_SECONDS_AHEAD:.0f} s ahead of real time")
        await asyncio.sleep(0)  # a burst must not hold up the other calls


def use_a_small_buffer(listener: socket.socket) -> None:
    """It shows a peer that has stopped reading in seconds, not minutes."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 8192)


def check_it_is_read(transport: asyncio.WriteTransport) -> None:
    if transport.get_write_buffer_size() > _MAX_UNREAD_BYTES:
        raise ProtocolError("the peer stalled: it has stopped reading our audio")
