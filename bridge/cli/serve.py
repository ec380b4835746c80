"""`turnbridge serve`"""

import asyncio
import contextlib
import signal
from typing import Annotated

import typer

from bridge import logs
from bridge.cli.options import ConfigFile
from bridge.config import Config, load_config
from bridge.server import serving


def serve(
    config: ConfigFile = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Log every event of every call, with callers' words.")
    ] = False,
) -> None:
    """Answer calls until stopped."""
    logs.configure(verbose)
    with contextlib.suppress(asyncio.CancelledError):
        asyncio.run(_until_stopped(load_config(config)))


async def _until_stopped(config: Config) -> None:
    task = asyncio.current_task()
    assert task
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    async with serving(config):
        await asyncio.Future()
