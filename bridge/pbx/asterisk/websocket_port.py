"""The port of Asterisk's WebSocket channel: TLS, the password and the handshake."""

import asyncio
import hmac
import logging
import ssl
from collections.abc import Awaitable, Callable
from typing import Any

from websockets.asyncio.server import ServerConnection, basic_auth, serve

from bridge.config import Listen, WebSocket
from bridge.errors import ConfigError
from bridge.pbx.port import Closable, Port

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 65535  # Asterisk's own limit
HANDSHAKE_SECONDS = 5.0
_library_log = logging.Logger("websockets", logging.CRITICAL)  # it has a traceback for each probe


class WebSocketPort(Port):
    def __init__(
        self,
        listen: Listen,
        settings: WebSocket,
        handler: Callable[[ServerConnection], Awaitable[None]],
    ) -> None:
        self._settings, self._handler, self._tls = settings, handler, _load_tls(settings)
        super().__init__("WebSocket", listen, settings.port, "websocket.port")

    async def _start(self) -> Closable:
        port = self

        class Connection(ServerConnection):
            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                port.lets_in(transport)

        wants_password = self._settings.password is not None
        return await serve(
            self._accept,
            sock=self.socket,
            ssl=self._tls,
            create_connection=Connection,
            process_request=basic_auth(check_credentials=self._knows) if wants_password else None,
            select_subprotocol=lambda _, offered: next(iter(offered), None),
            open_timeout=HANDSHAKE_SECONDS,
            close_timeout=1,
            ping_interval=None,  # audio that goes unread shows a dead peer sooner
            compression=None,
            server_header=None,
            origins=[None],  # a web page in a local browser could otherwise place calls
            max_size=MAX_MESSAGE_BYTES,
            logger=_library_log,
        )

    async def _accept(self, connection: ServerConnection) -> None:
        await asyncio.wait([self._serve(self._handler(connection), connection.transport)])

    def _knows(self, username: str, password: str) -> bool:
        assert self._settings.password
        expected = f"{self._settings.username}:{self._settings.password.get_secret_value()}"
        known = hmac.compare_digest(f"{username}:{password}".encode(), expected.encode())
        if not known:
            log.warning("refused: a WebSocket's username or password differs from [websocket]'s")
        return known


def _load_tls(settings: WebSocket) -> ssl.SSLContext | None:
    if not settings.certificate:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.certificate, settings.key, password="")
    except OSError as error:
        files = " and ".join(map(str, filter(None, (settings.certificate, settings.key))))
        raise ConfigError(
            f"websocket.certificate: expected a PEM certificate and its unencrypted key in "
            f"{files}: {error.strerror}"
        ) from None
    return context
