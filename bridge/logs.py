"""Log lines, each with the id of the call that it is about."""

import logging
import os
from contextvars import ContextVar
from typing import Protocol


class Witness(Protocol):
    """Knows a call's secrets, and keeps its lines."""

    def masked(self, text: str) -> str: ...

    def logged(self, level: str, text: str) -> None: ...


call_id: ContextVar[str] = ContextVar("call_id", default="")
witness: ContextVar[Witness | None] = ContextVar("witness", default=None)


class ToTheWitness(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if listening := witness.get():
            listening.logged(record.levelname, record.getMessage())


class _Masking(logging.Formatter):
    """An error's text, in a message or a traceback, may repeat what the caller said."""

    def format(self, record: logging.LogRecord) -> str:
        if knowing := witness.get():
            record = logging.makeLogRecord(vars(record))
            record.msg, record.args = knowing.masked(record.getMessage()), None
            if record.exc_info:
                record.exc_text = knowing.masked(self.formatException(record.exc_info))
        return super().format(record)


def _add_call_id(record: logging.LogRecord) -> bool:
    record.call = f"call {call_id.get()}: " if call_id.get() else ""
    return True


def configure(verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_add_call_id)
    time = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    handler.setFormatter(_Masking(time + "%(levelname)s %(call)s%(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("bridge").setLevel(logging.DEBUG if verbose else logging.INFO)
