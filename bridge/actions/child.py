"""The process of one Python action: reads a job, calls the function and writes one line.

The caller waits while it starts, so it imports little.
"""

import importlib
import importlib.util
import json
import os
import pickle
import signal
import sys
from datetime import date, time
from pathlib import Path
from types import ModuleType

from bridge.errors import ActionError, TurnbridgeError

FAILED = b"!"  # starts a line that is a cause, and not a reply in JSON
_SPARE_SECONDS = 2


def _module(place: str) -> ModuleType:
    if not place.endswith(".py"):
        return importlib.import_module(place)
    # Last in the path and under a name of ours, so that a calendar.py hides no library.
    sys.path.append(str(Path(place).parent))
    spec = importlib.util.spec_from_file_location("agent_actions", place)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Not by its loader, which would leave a cache in the agent's folder.
    exec(compile(Path(place).read_bytes(), place, "exec"), vars(module))
    return module


def _in_json(value: object) -> str:
    decimal = sys.modules.get("decimal")  # without it, the value cannot be a Decimal
    if isinstance(value, date | time) or (decimal and isinstance(value, decimal.Decimal)):
        return str(value)
    raise ActionError(
        f"the reply holds a value of type {type(value).__name__}, which is not allowed"
    )


def _cause(error: BaseException, place: str) -> str:
    """Only our own errors are quoted, as another's text can hold a caller's words or a secret."""
    if isinstance(error, TurnbridgeError):
        return " ".join(str(error).split())
    import traceback

    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if place in (frame.f_code.co_filename, frame.f_globals.get("__name__")):
            where = f" at {frame.f_code.co_filename}:{line}"
    return f"{type(error).__name__}{where or '; run: turnbridge check'}"


def _serve(channel: int) -> None:
    os.set_inheritable(channel, False)
    with open(channel, "rb", closefd=False) as jobs:
        entry, context, arguments, seconds = pickle.load(jobs)
    signal.alarm(int(seconds) + _SPARE_SECONDS)  # in case the server is not there to end us
    place, _, function = entry.rpartition(":")
    try:
        reply = getattr(_module(place), function)(context, **arguments)
        if not isinstance(reply, dict):
            raise ActionError(f"expected the function to return a dict, got {type(reply).__name__}")
        line = json.dumps(reply, default=_in_json).encode()
    except BaseException as error:  # noqa: BLE001 - sys.exit(0) is no success either
        line = FAILED + _cause(error, place).encode(errors="replace")
    with open(channel, "wb") as replies:
        replies.write(line + b"\n")


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
