"""Asterisk's end of FastAGI: a call can name its agent, show a number and be put through."""

import asyncio
import contextlib
import re
import shlex
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from bridge.errors import ProtocolError
from bridge.harness.phone import Connection
from bridge.pbx import variables

_REPLY_SECONDS = 30


@dataclass
class Channel:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    values: dict[str, str] = field(default_factory=dict)

    async def begin(self, agent: str, caller_id: str, passed: Mapping[str, str]) -> Connection:
        """Returns where the server wants the call's audio."""
        self.values |= {variables.IN + name.upper(): value for name, value in passed.items()}
        self.values[variables.FALLBACK] = "fallback"  # as a generated dialplan has one
        fields = {"network": "yes", "network_script": agent, "callerid": caller_id}
        fields["uniqueid"] = uuid.uuid4().hex
        request = "".join(f"agi_{name}: {value}\n" for name, value in fields.items())
        self.writer.write(f"{request}\n".encode())
        if not (dialled := await self._obey()):
            raise ProtocolError(f"the server refused a call to {agent}; its log says why")
        _, address, call_id, *_ = dialled.split("/")
        return Connection(address, call_id=uuid.UUID(call_id))

    async def finish(self) -> Mapping[str, str]:
        """Ends the Dial, and returns the variables that the dialplan would then see."""
        self.writer.write(b"200 result=0\n")
        with contextlib.suppress(ConnectionError):
            await self._obey()
        return self.values

    async def _obey(self) -> str | None:
        """Until a Dial, whose argument it returns, or the end."""
        while command := await self._next_command():
            match shlex.split(command):
                case ["EXEC", "Dial", argument]:
                    return argument
                case ["GET", "FULL", "VARIABLE", text]:
                    value = re.sub(r"\$\{(.*?)}", lambda name: self.values.get(name[1], ""), text)
                    self.writer.write(f"200 result=1 ({value})\n".encode())
                case ["SET", "VARIABLE", name, value]:
                    self.values[name.lstrip("_")] = value
                    self.writer.write(b"200 result=1\n")
        return None

    async def _next_command(self) -> str:
        try:
            return (await asyncio.wait_for(self.reader.readline(), _REPLY_SECONDS)).decode()
        except TimeoutError:
            raise ProtocolError("the server stalled in its FastAGI session") from None
