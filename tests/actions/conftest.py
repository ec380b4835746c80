from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bridge.actions.definition import Action, Request
from bridge.actions.runner import Actions
from bridge.values.expected import Expected, Kind

MONDAY_MORNING = datetime(2030, 3, 4, 8, 30, tzinfo=ZoneInfo("America/New_York"))
KINDS = {
    **dict.fromkeys(("day", "new_day", "free_day"), Expected(Kind.DATE)),
    **dict.fromkeys(("time", "new_time", "free_time"), Expected(Kind.TIME)),
    **dict.fromkeys(("note", "problem"), Expected(Kind.TEXT)),
    "reference": Expected(Kind.DIGITS, 6),
    "phone": Expected(Kind.PHONE),
    "name": Expected(Kind.NAME),
    "price": Expected(Kind.AMOUNT),
    "urgent": Expected(Kind.YES_NO),
}


@pytest.fixture(scope="session")
def asking():
    def asking(arguments=None, outcomes=("taken",), kinds=None, call="call-1", **table):
        arguments = arguments or {}
        action = Action(arguments=tuple(arguments), **table)
        kinds = KINDS | (kinds or {})
        return Request(
            "desk", "act", action, arguments, kinds, frozenset(outcomes), call, 1, MONDAY_MORNING
        )

    return asking


@pytest.fixture
async def actions(tmp_path):
    async with Actions(tmp_path) as actions:
        yield actions
