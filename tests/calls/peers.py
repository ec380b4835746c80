"""Stand-ins for Asterisk's side of the sockets, which can also misbehave."""

import asyncio
import contextlib
import logging
import re
import shlex
import uuid
from pathlib import Path

from bridge.pbx.asterisk.frames import Frame, Kind

PASSWORD = "for-tests-only"


def hello():
    return Frame(Kind.UUID, uuid.uuid4().bytes).encode()


@contextlib.asynccontextmanager
async def connected(port, first_bytes=b""):
    host, number = port.address.split(":")
    reader, writer = await asyncio.open_connection(host, number)
    writer.write(first_bytes)
    try:
        yield reader, writer
    finally:
        writer.close()


class AgiPeer:
    def __init__(self, reader, writer):
        self.variables, self._reader, self._writer = {}, reader, writer

    async def carry_on(self):
        """Carries out commands as Asterisk would. Returns a Dial's argument, or None at the end."""
        while command := (await self._reader.readline()).decode():
            match shlex.split(command):
                case ["EXEC", "Dial", argument]:
                    return argument
                case ["SET", "VARIABLE", name, value]:
                    self.variables[name.lstrip("_")] = value
                    self._writer.write(b"200 result=1\n")
                case ["GET", "FULL", "VARIABLE", expression]:
                    value = re.sub(r"\$\{.*?}", "", expression)
                    self._writer.write(f"200 result=1 ({value})\n".encode())
        return None

    async def result(self):
        self._writer.write(b"200 result=0\n")  # of the Dial
        await self.carry_on()
        return self.variables.get("AGENT_RESULT")


@contextlib.asynccontextmanager
async def agi_session(server, script, name="Sam"):
    request = f"agi_network: yes\nagi_network_script: {script}\nagi_callerid: 5550123\n"
    request += f"agi_calleridname: {name}\n\n"
    async with connected(server.asterisk.agi, request.encode()) as (reader, writer):
        yield AgiPeer(reader, writer)


@contextlib.asynccontextmanager
async def dialled_through_agi(server, agent):
    """Gives the call's id, and a function that ends the Dial and returns AGENT_RESULT."""
    async with agi_session(server, agent) as agi:
        yield uuid.UUID((await agi.carry_on()).split("/")[2]), agi.result


def complaints(caplog):
    return [each.getMessage() for each in caplog.records if each.levelno >= logging.WARNING]


async def assert_one_complaint(caplog, cause):
    await until(lambda: complaints(caplog), 10)
    await asyncio.sleep(0.1)
    assert len(complaints(caplog)) == 1
    assert cause in complaints(caplog)[0]


def worker_process(name):
    children = " ".join(path.read_text() for path in Path("/proc/self/task").glob("*/children"))
    commands = {int(pid): Path(f"/proc/{pid}/cmdline").read_text() for pid in children.split()}
    return next(pid for pid, command in commands.items() if command.endswith(f"{name}\0"))


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
