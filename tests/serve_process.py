"""`turnbridge serve` as a subprocess on free ports, and waiting for what other processes do."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_START_SECONDS = 180
_READY = r"ready: AudioSocket on (\S+), FastAGI on (\S+),"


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
        self._log_file = folder / "output.log"
        with self._log_file.open("wb") as output:
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        self._skipped = 0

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
    """Returns once the server is ready. `settings` is TOML, without a [listen] table."""

    def __init__(self, folder: Path, settings: str = "") -> None:
        config = folder / "turnbridge.toml"
        config.write_text(f"{settings}\n[listen]\naudiosocket_port = 0\nagi_port = 0\n")
        turnbridge = Path(sys.executable).with_name("turnbridge")
        super().__init__([turnbridge, "serve", "--config", config], folder)
        try:
            self.audiosocket, self.agi = self.wait_for(_READY, _START_SECONDS).groups()
        except BaseException:
            self.close()
            raise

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
