"""Asterisk's FastAGI: who is calling and for which agent, and how the call ended."""

import asyncio
import re
from urllib.parse import unquote

from bridge.commands import Outcome
from bridge.config import Codec
from bridge.errors import ProtocolError
from bridge.pbx.line import Caller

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


class AgiSession:
    def __init__(
        self, fields: dict[str, str], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.agent_name = unquote(fields.get("agi_network_script", "").partition("?")[0]).strip("/")
        self.caller = Caller(fields.get("agi_callerid", ""), fields.get("agi_calleridname", ""))
        self._reader, self._writer = reader, writer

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

    async def dial(self, address: str, call_id: str, codec: Codec) -> None:
        """Have Asterisk bring the call's audio to `address`. Returns when that audio has ended."""
        await self._command(f"EXEC Dial AudioSocket/{address}/{call_id}/c({codec}),,g")

    async def set_result(self, outcome: Outcome) -> None:
        async with asyncio.timeout(REPLY_SECONDS):
            await self._command(f"SET VARIABLE AGENT_RESULT {outcome}")

    async def _command(self, command: str) -> None:
        self._writer.write(f"{command}\n".encode())
        try:
            # Asterisk also sends a line of its own, HANGUP, when the caller goes.
            while not _REPLY.match(await self._reader.readuntil()):
                pass
        except asyncio.IncompleteReadError:
            raise ConnectionResetError("the AGI session closed") from None
        except asyncio.LimitOverrunError:
            raise ProtocolError(f"oversized AGI reply: over {MAX_REQUEST_BYTES} bytes") from None
