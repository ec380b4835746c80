"""Running an action that is a Python function, in a process that can be killed."""

import asyncio
import contextlib
import os
import pickle
import signal
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from bridge.actions import arguments, replies
from bridge.actions.child import FAILED
from bridge.actions.context import Context
from bridge.actions.definition import Request, Result
from bridge.errors import ActionError

_STANDARD_ERROR = 2


async def run(request: Request, data_folder: Path) -> Result:
    action = request.action
    context = Context(
        request.key,
        data_folder,
        request.agent,
        action.settings,
        request.now,
        arguments.currencies(request),
        arguments.phones(request),
        request.unconfirmed,
    )
    job = pickle.dumps((action.python, context, arguments.typed(request), action.seconds))
    line = await _ask_a_child(job)
    if line.startswith(FAILED):
        raise ActionError(line.removeprefix(FAILED).decode(errors="replace").strip())
    return replies.result_of(line, request)


async def _ask_a_child(job: bytes) -> bytes:
    """The reply has a socket to itself, so nothing that the function prints can get into it."""
    ours, theirs = socket.socketpair()
    with theirs:
        reader, writer = await asyncio.open_connection(sock=ours, limit=replies.MAX_REPLY_BYTES)
        with contextlib.closing(writer):
            async with _child(theirs) as process:
                try:
                    writer.write(job)
                    return await reader.readuntil()
                except asyncio.LimitOverrunError:
                    raise ActionError(replies.TOO_LARGE) from None
                except (asyncio.IncompleteReadError, ConnectionError):
                    status = await process.wait()
                    raise ActionError(f"its process ended with status {status}") from None


@contextlib.asynccontextmanager
async def _child(channel: socket.socket) -> AsyncIterator[asyncio.subprocess.Process]:
    """At the end it is killed, with whatever it has started."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-u", "-m", "bridge.actions.child", str(channel.fileno())),
        pass_fds=[channel.fileno()],
        stdin=asyncio.subprocess.DEVNULL,
        stdout=_STANDARD_ERROR,
        start_new_session=True,
    )
    try:
        channel.close()  # or we would never see the child's end of it close
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
