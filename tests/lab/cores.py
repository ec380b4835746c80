"""The test command's lanes run side by side, but the contract's many calls need both cores."""

import contextlib
import fcntl
from pathlib import Path

_FOLDER = Path(__file__).parents[2] / ".cache"


@contextlib.contextmanager
def the_cores(alone):
    _FOLDER.mkdir(exist_ok=True)
    with (_FOLDER / "cores.lock").open("w") as cores:
        # Whoever waits holds the queue, so a lane cannot take the cores again before them.
        with (_FOLDER / "cores-queue.lock").open("w") as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            fcntl.flock(cores, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield
