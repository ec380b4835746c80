"""A server in a process of its own, from which nothing that a synthetic caller leaves gets out."""

import asyncio
import contextlib
import logging
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bridge import logs
from bridge.config import Config, Listen
from bridge.errors import TurnbridgeError
from bridge.records.settings import Mail
from bridge.server import serving

# Named one by one, so that a table that is added to the configuration is left out by default.
_KEPT = ("default_agent", "max_calls", "vad", "models", "agents", "routes")
_NOBODY = "nobody@example.invalid"


@dataclass(frozen=True)
class Ports:
    audiosocket: str
    agi: str


def kept_apart(config: Config, data_folder: Path) -> Config:
    """Agents offer to take messages only if someone would be told, so mail goes to `true`."""
    own = {
        "data_folder": data_folder,
        "listen": Listen(audiosocket_port=0, agi_port=0, esl_port=0),
        "mail": Mail(sender=_NOBODY, to=_NOBODY, sendmail=Path(shutil.which("true") or "/bin/true"))
        if config.delivers
        else None,
    }
    return Config().model_copy(update={key: getattr(config, key) for key in _KEPT} | own)


@contextlib.contextmanager
def own_server(config: Config) -> Iterator[Ports]:
    """It stops when its standard input closes, so it does not outlive this process."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "bridge.harness.own_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # or Ctrl-C would reach each of its workers too
        ) as process,
    ):
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps(kept_apart(config, Path(scratch))))
        process.stdin.flush()
        lines = (line.decode(errors="replace").split() for line in process.stdout)
        ready = next((words[1:] for words in lines if words[:1] == ["ready"]), None)
        if not ready:
            raise TurnbridgeError("the server did not start")
        yield Ports(*ready)


async def _serve_until_input_ends(config: Config) -> None:
    async with serving(config) as server:
        print("ready", server.asterisk.audiosocket.address, server.asterisk.agi.address, flush=True)
        await asyncio.to_thread(sys.stdin.buffer.read)


if __name__ == "__main__":
    logs.configure(verbose=False)
    logging.getLogger("bridge").setLevel(logging.WARNING)
    logging.getLogger("bridge.server").setLevel(logging.ERROR)  # nobody is told, by design
    try:
        asyncio.run(_serve_until_input_ends(pickle.load(sys.stdin.buffer)))
    except TurnbridgeError as error:
        sys.exit(f"turnbridge: {error}")
