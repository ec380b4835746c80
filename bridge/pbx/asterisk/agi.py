"""Asterisk's FastAGI: who is calling and for which agent, and variables both ways."""

import asyncio
import re
import secrets
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from bridge.errors import ProtocolError
from bridge.pbx.line import AgentPath, Caller, Variables
from bridge.pbx.variables import as_text

T = TypeVar("T")

MAX_REQUEST_BYTES = 16384
REPLY_SECONDS = 5.0
_FIELD = re.compile(r"(agi_\w+): ?(.*)")
_REPLY = re.compile(rb"\d{3}[ -]")


def parse_request(block: bytes) -> dict[str, str]:
    fields: dict[str, str] = {}
    for line in block.decode(errors="replace").split("\n"):
        # A caller's name can hold a line break. What Asterisk sent first is the true value.
        if field := _FIELD.fullmatch(line):
            fields.setdefault(field[1], "" if field[2] == "unknown" else field[2])
    if "agi_network" not in fields:
        raise ProtocolError("not a FastAGI request")
    return fields


def quoted(value: str) -> str:
    return '"{}"'.format(as_text(value).replace('"', r"\""))


class AgiSession:
    """Its methods raise ConnectionError once Asterisk has closed it."""

    def __init__(
        self, fields: dict[str, str], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.path = AgentPath.parse(fields.get("agi_network_script", ""))
        self.caller = Caller(fields.get("agi_callerid", ""), fields.get("agi_calleridname", ""))
        self.version, self.channel = fields.get("agi_version", ""), fields.get("agi_uniqueid", "")
        self.our_host: str = writer.get_extra_info("sockname")[0]
        self._reader, self._writer = reader, writer
        self._unanswered = 0

    @classmethod
    async def accept(
        cls, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> "AgiSession | None":
        """None if the peer only checked that the port is open."""
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                block = await reader.readuntil(b"\n\n")
        except asyncio.IncompleteReadError as error:
            if not error.partial:
                return None
            raise ProtocolError("the peer closed in the middle of its AGI request") from None
        except asyncio.LimitOverrunError:
            raise ProtocolError(f"oversized AGI request: over {MAX_REQUEST_BYTES} bytes") from None
        except TimeoutError:
            raise ProtocolError("the peer stalled in its AGI request") from None
        return cls(parse_request(block), reader, writer)

    async def get(self, names: Sequence[str]) -> dict[str, str]:
        """To be asked first, since it also skips whatever a caller's name has left unread.

        AGI escapes nothing, so a name or value can hold lines that look like replies. None can
        hold a mark that was chosen after it.
        """
        mark = secrets.token_hex(8)
        expression = "".join(f"{mark}${{{name}}}" for name in names)
        self._writer.write(f'GET FULL VARIABLE "{expression}{mark}."\n'.encode())
        reply = await self._promptly(self._read(f"{mark}.)\n".encode()))
        values = reply.decode(errors="replace").split(mark)[1:-1]
        if len(values) != len(names):
            raise ProtocolError("the peer garbled an AGI reply")
        return dict(zip(names, values, strict=True))

    async def set(self, variables: Variables) -> None:
        for name, value in variables.items():
            await self.command(f"SET VARIABLE {name} {quoted(value)}")

    async def command(self, command: str) -> None:
        # Of two commands that wait in its socket together, Asterisk would never run the second.
        await self._promptly(self._replies())
        self._send(command)
        await self._promptly(self._replies())

    def start(self, command: str) -> asyncio.Task[None]:
        """For one that takes as long as the call. The task ends when it does."""
        self._send(command)
        return asyncio.create_task(self._replies())

    def _send(self, command: str) -> None:
        self._unanswered += 1
        if not self._writer.is_closing():
            self._writer.write(f"{command}\n".encode())

    async def _replies(self) -> None:
        while self._unanswered:
            line = await self._read(b"\n")
            # Asterisk also sends a line of its own, HANGUP, when the caller goes.
            self._unanswered -= bool(_REPLY.match(line))

    async def _promptly(self, answer: Awaitable[T]) -> T:
        try:
            return await asyncio.wait_for(answer, REPLY_SECONDS)
        except TimeoutError:
            raise ProtocolError("the peer did not answer an AGI command") from None

    async def _read(self, ending: bytes) -> bytes:
        try:
            return await self._reader.readuntil(ending)
        except asyncio.IncompleteReadError:
            raise ConnectionResetError("the AGI session closed") from None
        except asyncio.LimitOverrunError:
            raise ProtocolError(f"oversized AGI reply: over {MAX_REQUEST_BYTES} bytes") from None
