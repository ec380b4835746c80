"""Running `turnbridge serve` and other programs, and waiting for what they do."""

import contextlib
import random
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_START_SECONDS = 180
# Below the range that Linux gives to outgoing connections, which could take a port meanwhile.
_PORTS = iter(random.sample(range(10000, 20000), 10000))


def free_port(kind: socket.SocketKind = socket.SOCK_STREAM) -> int:
    for port in _PORTS:
        with socket.socket(socket.AF_INET, kind) as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no port is free")


def wait_until(condition: Callable[[], T], complaint: Callable[[], str], seconds: float = 60) -> T:
    """The condition's first true value. The limit only ends a test that has already failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, complaint()
        time.sleep(0.05)
    return value


def is_running(pid: int) -> bool:
    """An orphan that has exited stays a zombie where process 1 does not reap, as in containers."""
    try:
        return _status(Path(f"/proc/{pid}/stat"))[0] != "Z"
    except OSError:
        return False


def _status(stat: Path) -> list[str]:
    return stat.read_text().rpartition(")")[2].split()


class LoggedProcess:
    """A program that runs in `folder`, with its output in a file there."""

    def __init__(self, command: list[str | Path], folder: Path) -> None:
        self._arguments, self._folder, self._log_file = command, folder, folder / "output.log"
        self.start()

    def start(self) -> None:
        with self._log_file.open("ab") as log:
            self.forget_log()
            self.process = subprocess.Popen(
                self._arguments, cwd=self._folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    @property
    def log(self) -> str:
        return self._log_file.read_bytes()[self._skipped :].decode(errors="replace")

    def forget_log(self) -> None:
        """For a process that several tests share."""
        self._skipped = self._log_file.stat().st_size

    def wait_for(self, pattern: str, seconds: float = 60) -> re.Match[str]:
        def complaint() -> str:
            return f"no {pattern!r} in {self._log_file} (status {self.process.poll()}):\n{self.log}"

        wait_until(lambda: not self.running or re.search(pattern, self.log), complaint, seconds)
        found = re.search(pattern, self.log)
        assert found, complaint()
        return found

    def close(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()


class ServeProcess(LoggedProcess):
    def __init__(self, config: Path, launcher: Sequence[str] = ()) -> None:
        turnbridge = Path(sys.executable).with_name("turnbridge")
        super().__init__([*launcher, turnbridge, "serve", "--config", config], config.parent)

    def wait_until_ready(self) -> None:
        self.wait_for("ready: ", _START_SECONDS)

    @property
    def workers(self) -> list[int]:
        children = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                if int(_status(stat)[1]) == self.process.pid:
                    children.append(int(stat.parent.name))
            except OSError:
                continue  # it exited while we looked
        return children
