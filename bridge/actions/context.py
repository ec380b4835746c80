"""What a Python action is told besides its arguments."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple


class Context(NamedTuple):  # importing dataclasses would slow every action's start
    key: str  # for idempotency
    data_folder: Path
    agent: str
    settings: Mapping[str, Any]
    now: datetime  # in the agent's time zone
    currencies: Mapping[str, str]  # of the arguments that are amounts, by name
    phones: Mapping[str, str]  # the arguments that are phone numbers, by name, in E.164
    unconfirmed: frozenset[str] = frozenset()  # the arguments that are only a guess
