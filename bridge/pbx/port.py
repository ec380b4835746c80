"""A listening TCP port, and the boundary that keeps one connection's failure from the others."""

import asyncio
import contextlib
import errno
import logging
import socket
import struct
from collections.abc import Awaitable, Callable
from typing import Protocol

from bridge.config import Listen
from bridge.errors import ConfigError, ProtocolError

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 400
Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


class Closable(Protocol):
    def close(self) -> None: ...


class Port:
    """It listens only once calls can be answered: Asterisk waits for ever on a silent server."""

    def __init__(self, title: str, listen: Listen, number: int, key: str) -> None:
        self.title, self.number = title, number
        self._listen, self._key = listen, key
        self._connections: set[asyncio.Task[None]] = set()
        # asyncio sets TCP_NODELAY only on sockets that name their protocol.
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        self._server: Closable = self.socket

    @property
    def address(self) -> str:
        return f"{self._listen.host}:{self.number}"

    def claim(self) -> None:
        """Binds without listening, so that a clash shows before the models load."""
        try:
            self.socket.bind((self._listen.host, self.number))
        except OSError as error:
            raise self._unusable(error) from None
        self.number = self.socket.getsockname()[1]

    async def open(self) -> None:
        try:
            self._server = await self._start()
        except OSError as error:
            raise self._unusable(error) from None

    async def aclose(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def lets_in(self, transport: asyncio.Transport) -> bool:
        """If not, it has closed the connection."""
        peer, *_ = transport.get_extra_info("peername") or [None]
        if peer and not self._listen.admits(peer):
            log.warning("refused: %s, on %s, is not in listen.allow", peer, self.address)
        elif len(self._connections) >= MAX_CONNECTIONS:
            log.warning("refused: %s already has %d connections", self.address, MAX_CONNECTIONS)
        elif peer:
            return True
        transport.abort()
        return False

    async def _start(self) -> Closable:
        raise NotImplementedError

    def _serve(self, work: Awaitable[None], transport: asyncio.Transport) -> asyncio.Task[None]:
        connection = asyncio.create_task(self._contain(work, transport))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        return connection

    async def _contain(self, work: Awaitable[None], transport: asyncio.Transport) -> None:
        try:
            await work
        except (ProtocolError, OSError) as error:
            log.warning("connection to %s dropped: %s", self.address, error)
        except Exception:
            log.exception("connection to %s dropped: a fault in Turnbridge", self.address)
        finally:
            transport.abort()  # close() would wait for ever on a peer that does not read

    def _unusable(self, error: OSError) -> ConfigError:
        fix = f"set {self._key} to another port"
        if error.errno == errno.EADDRINUSE:
            fix = f"stop what holds it (ss -ltnp shows what), or {fix}"
        elif error.errno == errno.EADDRNOTAVAIL:
            fix = "set listen.host to an address of this machine"
        return ConfigError(f"cannot listen on {self.address}: {error.strerror}; {fix}")


class StreamPort(Port):
    def __init__(
        self, title: str, listen: Listen, key: str, handler: Handler, read_limit: int = 65536
    ) -> None:
        super().__init__(title, listen, getattr(listen, key), f"listen.{key}")
        self._handler, self._read_limit = handler, read_limit

    async def _start(self) -> Closable:
        return await asyncio.start_server(self._accept, sock=self.socket, limit=self._read_limit)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        transport = writer.transport
        assert isinstance(transport, asyncio.Transport)
        if self.lets_in(transport):
            self._serve(self._handler(reader, writer), transport)


def reset(transport: asyncio.WriteTransport) -> None:
    """Closes it and discards what is unsent, which a link that comes back would deliver late."""
    with contextlib.suppress(OSError):
        no_linger = struct.pack("ii", 1, 0)
        transport.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, no_linger
        )
    transport.abort()
