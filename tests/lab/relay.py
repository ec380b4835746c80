"""Makes this Asterisk's AudioSocket like that of the versions that send no keys."""

import asyncio
import contextlib

from bridge.errors import ProtocolError
from bridge.pbx.asterisk.frames import Kind, read_frame


async def without_keys(host, port):
    async def relay(reader, writer):
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(writer):
            far_reader, far_writer = await asyncio.open_connection(host, port)
            await asyncio.gather(_pass_on(reader, far_writer), _pass_on(far_reader, writer))

    return await asyncio.start_server(relay, "127.0.0.1", 0)


async def _pass_on(reader, writer):
    with contextlib.suppress(OSError, ProtocolError), contextlib.closing(writer):
        while (frame := await read_frame(reader)) and not writer.is_closing():
            if frame.kind != Kind.KEY:
                writer.write(frame.encode())
