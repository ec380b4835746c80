"""A listening TCP port, and the boundary that keeps one connection's failure from the others."""

import asyncio
import errno
import logging
import socket
from collections.abc import Awaitable, Callable

from bridge.errors import ConfigError, ProtocolError

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 400
Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


class Port:
    def __init__(
        self, host: str, number: int, key: str, handler: Handler, read_limit: int = 65536
    ) -> None:
        self._wanted = host, number
        self.address = f"{host}:{number}"
        self._key, self._handler, self._read_limit = key, handler, read_limit
        self._connections: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None
        # asyncio sets TCP_NODELAY only on sockets that name their protocol.
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)

    def claim(self) -> None:
        """Binds without listening, so that a clash shows before the models load."""
        try:
            self._socket.bind(self._wanted)
        except OSError as error:
            raise self._unusable(error) from None
        self.address = "{}:{}".format(*self._socket.getsockname())

    async def open(self) -> None:
        try:
            self._server = await asyncio.start_server(
                self._accept, sock=self._socket, limit=self._read_limit
            )
        except OSError as error:
            raise self._unusable(error) from None

    async def aclose(self) -> None:
        (self._server or self._socket).close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= MAX_CONNECTIONS:
            log.warning("refused: %s already has %d connections", self.address, MAX_CONNECTIONS)
            writer.close()
            return
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            await self._handler(reader, writer)
        except (ProtocolError, OSError) as error:
            log.warning("connection to %s dropped: %s", self.address, error)
        except Exception:
            log.exception("connection to %s dropped: a fault in Turnbridge", self.address)
        finally:
            writer.transport.abort()  # close() would wait for ever on a peer that does not read

    def _unusable(self, error: OSError) -> ConfigError:
        fix = f"set {self._key} to another port"
        if error.errno == errno.EADDRINUSE:
            fix = f"stop what holds it (ss -ltnp shows what), or {fix}"
        return ConfigError(f"cannot listen on {self.address}: {error.strerror}; {fix}")
