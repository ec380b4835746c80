"""Asterisk's manager interface: one connection, made again whenever it is lost."""

import asyncio
import contextlib
import logging
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from panoramisk import Manager
from panoramisk.ami_protocol import AMIProtocol

from bridge.config import Ami
from bridge.errors import ProtocolError
from bridge.pbx.line import KEYS
from bridge.pbx.port import reset

log = logging.getLogger(__name__)

REPLY_SECONDS = 2.0
RETRY_SECONDS = 2.0
PING_SECONDS = 10.0
MAX_MESSAGE_BYTES = 65536
_RETRY_AFTER_REFUSAL_SECONDS = 60.0  # fail2ban watches Asterisk's failed logins
# panoramisk decodes each TCP chunk alone, which would lose a letter that is split between two.
_BYTES_AS_THEY_ARE = "latin-1"
_library_log = logging.Logger("panoramisk", logging.CRITICAL)  # it would log the secret

Message = dict[str, str]  # with its names in lower case


class _Protocol(AMIProtocol):  # type: ignore[misc]
    def data_received(self, data: bytes) -> None:
        try:
            super().data_received(data)
            if len(self.queue[0]) > MAX_MESSAGE_BYTES:
                raise ProtocolError(f"an oversized message, of over {MAX_MESSAGE_BYTES} bytes")
        except (ProtocolError, AttributeError, TypeError, LookupError) as error:
            # These are what panoramisk makes of a message that repeats or lacks a name.
            log.warning("AMI: the peer broke the protocol: %s", error)
            self.transport.abort()


class _Connection(Manager):  # type: ignore[misc]
    """It is used once. panoramisk would reconnect, and replay actions that are stale by then."""

    def __init__(self, on_key: Callable[[Message], None]) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(loop=loop, log=_library_log, encoding=_BYTES_AS_THEY_ARE)
        self.awaiting_actions: deque[object] = deque(maxlen=0)
        self.lost = asyncio.Event()
        self.register_event("DTMFEnd", lambda _, event: on_key(_decoded(event)))

    async def open(self, host: str, port: int) -> None:
        connecting = asyncio.ensure_future(self.loop.create_connection(_Protocol, host, port))
        await connecting
        self.connection_made(connecting)
        self.pinger.cancel()  # its pings have no time limit
        if self.protocol.transport.is_closing():
            self.lost.set()

    def connection_lost(self, _: object) -> None:
        self.lost.set()

    async def ask(self, action: str, **fields: str) -> list[Message]:
        """The response, then any events that belong to it."""
        sent = {name: value.encode().decode(_BYTES_AS_THEY_ARE) for name, value in fields.items()}
        reply = self.send_action({"Action": action, **sent})
        lost = asyncio.create_task(self.lost.wait())
        try:
            await asyncio.wait([reply, lost], timeout=REPLY_SECONDS, return_when="FIRST_COMPLETED")
        finally:
            lost.cancel()
        if not reply.done():
            self.abort()  # so that Asterisk cannot act on it late
            raise ProtocolError(f"AMI did not answer {action}")
        replies = reply.result() if isinstance(reply.result(), list) else [reply.result()]
        return [_decoded(each) for each in replies]

    def abort(self) -> None:
        if self.protocol:
            reset(self.protocol.transport)
        self.lost.set()


class ManagerLink:
    def __init__(self, settings: Ami) -> None:
        self._settings = settings
        self._connection: _Connection | None = None
        self._key_listeners: dict[str, Callable[[str], None]] = {}
        self._state = ""

    @property
    def connected(self) -> bool:
        return self._connection is not None and not self._connection.lost.is_set()

    async def stay_connected(self) -> None:
        while True:
            connection, pause = _Connection(self._key_ended), RETRY_SECONDS
            try:
                if not await self._use(connection):
                    pause = _RETRY_AFTER_REFUSAL_SECONDS
            except (OSError, ProtocolError) as error:
                cause = str(error) or "timed out"
                self._report(logging.WARNING, f"no connection, trying again: {cause}")
            except Exception:
                log.exception("AMI: the connection was dropped by a fault in Turnbridge")
            finally:
                self._connection = None
                connection.abort()
            await asyncio.sleep(pause)

    async def ask(self, action: str, **fields: str) -> list[Message]:
        """Raises ProtocolError unless it succeeded. Nothing is kept for a later connection."""
        if not (self._connection and self.connected):
            raise ProtocolError("AMI is not connected")
        replies = await self._connection.ask(action, **fields)
        if replies[0].get("response") != "Success":
            raise ProtocolError(f"AMI refused {action}: {replies[0].get('message', '')!r}")
        return replies

    @contextlib.contextmanager
    def keys_of(self, channel_id: str, listener: Callable[[str], None]) -> Iterator[None]:
        self._key_listeners[channel_id] = listener
        try:
            yield
        finally:
            if self._key_listeners.get(channel_id) is listener:
                del self._key_listeners[channel_id]

    async def _use(self, connection: _Connection) -> bool:
        """False if the login is refused. Otherwise it ends only by raising."""
        settings = self._settings
        async with asyncio.timeout(REPLY_SECONDS):
            await connection.open(settings.host, settings.port)
        secret = settings.secret.get_secret_value()
        login, *_ = await connection.ask(
            "Login", Username=settings.username, Secret=secret, Events="dtmf"
        )
        if login.get("response") != "Success":
            self._report(logging.ERROR, "login refused: check [ami] against manager.conf")
            return False
        self._connection = connection
        self._report(logging.INFO, "connected")
        while not connection.lost.is_set():
            try:
                await asyncio.wait_for(connection.lost.wait(), PING_SECONDS)
            except TimeoutError:
                await connection.ask("Ping")
        raise ConnectionResetError("it was lost")

    def _key_ended(self, event: Message) -> None:
        listener, key = self._key_listeners.get(event.get("uniqueid", "")), event.get("digit", "")
        if listener and key in KEYS and event.get("direction") == "Received":
            listener(key)

    def _report(self, level: int, state: str) -> None:
        """Once for each change, and not for each retry."""
        if state.partition(":")[0] != self._state:
            self._state = state.partition(":")[0]
            log.log(level, "AMI at %s:%d: %s", self._settings.host, self._settings.port, state)


def unescaped(name: str) -> str:
    """AMI writes a caller's name as C would."""
    controls = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
    return re.sub(r"\\(.)", lambda escape: controls.get(escape[1], escape[1]), name)


def _decoded(message: Any) -> Message:
    """Of a name that is repeated, the first value."""
    firsts = ((name, each[0] if isinstance(each, list) else each) for name, each in message.items())
    return {
        name.lower(): value.encode(_BYTES_AS_THEY_ARE, "replace").decode(errors="replace")
        for name, value in firsts
    }
