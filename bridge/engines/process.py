"""The server's handle on one worker process."""

import asyncio
import contextlib
import os
import pickle
import socket
import sys
from typing import Self

from bridge.engines.messages import LENGTH_BYTES, Failure, Load, Reply, Request
from bridge.errors import EngineError

# Idle threads that spin take the cores from whichever engine runs next.
_QUIET_THREADS = {
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


class WorkerProcess:
    def __init__(
        self,
        process: asyncio.subprocess.Process,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._process, self._reader, self._writer = process, reader, writer

    @classmethod
    async def start(cls, name: str, load: Load) -> Self:
        """Returns once the engine has loaded. `name` is there for `ps` to show."""
        ours, theirs = socket.socketpair()
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "bridge.engines.worker", str(theirs.fileno()), name),
                pass_fds=[theirs.fileno()],
                stdin=asyncio.subprocess.DEVNULL,
                env=os.environ | _QUIET_THREADS,
            )
        worker = cls(process, *await asyncio.open_connection(sock=ours))
        try:
            worker.send(load)
            if isinstance(reply := await worker.receive(), Failure):
                raise EngineError(reply.cause)
        except BaseException:
            await worker.aclose()
            raise
        return worker

    def send(self, request: Request) -> None:
        self._writer.write(pickle.dumps(request))

    async def receive(self) -> Reply:
        try:
            length = int.from_bytes(await self._reader.readexactly(LENGTH_BYTES))
            reply: Reply = pickle.loads(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            raise EngineError(
                f"its process ended with status {await self._process.wait()}"
            ) from None
        return reply

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()

    async def aclose(self) -> None:
        self._writer.transport.abort()
        self.kill()
        await self._process.wait()
