"""The timer with which FreeSWITCH takes a call back from a server that is frozen or cut off.

The dialplan starts it, and we put it off for as long as we are well.
"""

import asyncio

from bridge.pbx.freeswitch.esl import EventSocket
from bridge.pbx.variables import PUT_OFF_EVERY_SECONDS, WATCHDOG_SECONDS


def start(call: str, fallback: str) -> str:
    return f"sched_api +{WATCHDOG_SECONDS} turnbridge-{call} uuid_transfer {call} {fallback}"


def stop(call: str) -> str:
    return f"sched_del turnbridge-{call}"


# The same, as a dialplan writes them.
TO_FALLBACK = "${AGENT_FALLBACK} XML ${AGENT_CONTEXT}"
START = f"AGENT_WATCHDOG=${{{start('${uuid}', TO_FALLBACK)}}}"
STOP = f"${{{stop('${uuid}')}}}"


async def keep_putting_off(esl: EventSocket, call: str, fallback: str) -> None:
    """Through `api`, since each application that we run would cost a packet of the caller's."""
    while True:
        await esl.command(f"api {stop(call)}", f"api {start(call, fallback)}")
        await asyncio.sleep(PUT_OFF_EVERY_SECONDS)
