"""Stand-ins for Asterisk's side of the two sockets, which can also misbehave."""

import asyncio
import contextlib
import uuid
from pathlib import Path

from bridge.pbx.frames import Frame, Kind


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


@contextlib.asynccontextmanager
async def dialled_through_agi(server, agent):
    """Gives the call's id, and a function that ends the Dial and returns AGENT_RESULT."""
    request = f"agi_network: yes\nagi_network_script: {agent}\nagi_callerid: 5550123\n\n"
    async with connected(server.asterisk.agi, request.encode()) as (reader, writer):
        dial = (await reader.readline()).decode()

        async def result():
            writer.write(b"200 result=0\n")
            command = (await reader.readline()).decode()
            writer.write(b"200 result=1\n")
            return command.removeprefix("SET VARIABLE AGENT_RESULT ").strip()

        yield uuid.UUID(dial.split("/")[2]), result


def worker_process(name):
    children = " ".join(path.read_text() for path in Path("/proc/self/task").glob("*/children"))
    commands = {int(pid): Path(f"/proc/{pid}/cmdline").read_text() for pid in children.split()}
    return next(pid for pid, command in commands.items() if command.endswith(f"{name}\0"))


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
