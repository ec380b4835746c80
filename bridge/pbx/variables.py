"""The channel variables that pass between a dialplan and Turnbridge, the same on every PBX."""

import re
from collections.abc import Mapping

from bridge.pbx.line import Handback, Variables

CALL = "AGENT_CALL"
RESULT = "AGENT_RESULT"
TARGET = "AGENT_TARGET"
RING = "AGENT_RING"
TICKET = "AGENT_TICKET"
NAME = "AGENT_NAME"
CONTEXT = "AGENT_CONTEXT"
FALLBACK = "AGENT_FALLBACK"
MAILBOX = "AGENT_MAILBOX"
FAX = "AGENT_FAX"
VISITS = "AGENT_VISITS"
WATCHDOG = "AGENT_WATCHDOG"  # set by a dialplan that takes the call back if we fall silent
IN, OUT = "AGENT_IN_", "AGENT_OUT_"

MOST_VISITS = 3  # a call that comes to the agent yet again goes to voicemail
WATCHDOG_SECONDS = 5
HEARTBEAT_SECONDS = 1.0
MAX_VALUE_CHARACTERS = 200
_INTERPRETED = re.compile(r"[\x00-\x1f\x7f-\x9f\\]|(?<=\$)(?=[{\[(])|(?<=^ARRAY)(?=::)")


def as_text(value: str) -> str:
    """With a space for all that would end a command, or that a PBX would expand, now or later."""
    return _INTERPRETED.sub(" ", value)[:MAX_VALUE_CHARACTERS]


def passed_in(variables: Variables) -> dict[str, str]:
    named = (name for name in variables if name.startswith(IN))
    return {name.removeprefix(IN).lower(): variables[name] for name in named}


def collected(values: Mapping[str, str]) -> dict[str, str]:
    return {OUT + name.upper(): value for name, value in values.items()}


def handed_back(handback: Handback) -> dict[str, str]:
    """The result comes last, so a dialplan that sees it has all the others."""
    transfer = handback.transfer
    return {
        **collected(handback.values),
        **({TICKET: handback.ticket} if handback.ticket else {}),
        TARGET: transfer.target.extension if transfer else "",
        RING: str(transfer.target.ring) if transfer and transfer.warm else "",
        RESULT: handback.outcome,
    }
