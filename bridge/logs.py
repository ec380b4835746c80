"""Log lines, each with the id of the call that it is about."""

import logging
import os
from contextvars import ContextVar

call_id: ContextVar[str] = ContextVar("call_id", default="")


def _add_call_id(record: logging.LogRecord) -> bool:
    record.call = f"call {call_id.get()}: " if call_id.get() else ""
    return True


def configure(verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_add_call_id)
    time = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    logging.basicConfig(handlers=[handler], format=time + "%(levelname)s %(call)s%(message)s")
    logging.getLogger("bridge").setLevel(logging.DEBUG if verbose else logging.INFO)
