"""The timer with which FreeSWITCH takes a call back from a server that is frozen or cut off.

The dialplan starts it, and we put it off for as long as we are well.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from bridge.pbx import variables
from bridge.pbx.freeswitch.channel import Channel
from bridge.pbx.freeswitch.esl import EventSocket


def _start(call: str, command: str) -> str:
    return f"sched_api +{variables.WATCHDOG_SECONDS} turnbridge-{call} {command}"


def _stop(call: str) -> str:
    return f"sched_del turnbridge-{call}"


# The same, as a dialplan writes them.
TO_FALLBACK = "${AGENT_FALLBACK} XML ${AGENT_CONTEXT}"
_RESCUE = f"uuid_transfer ${{uuid}} {TO_FALLBACK}"
START = f"{variables.WATCHDOG}=${{{_start('${uuid}', _RESCUE)}}}"
# Someone else's uuid_transfer ends `socket` just before it takes hold. The pause lets it, or our
# next action could overrule it.
STOP = f"${{{_stop('${uuid}')}}}${{msleep 50}}"


@contextlib.asynccontextmanager
async def held_off(esl: EventSocket, channel: Channel) -> AsyncIterator[None]:
    if not channel.is_watched:
        yield
        return
    heartbeat = asyncio.create_task(_keep_restarting(esl, channel))
    try:
        yield
    finally:
        heartbeat.cancel()
        await asyncio.gather(heartbeat, return_exceptions=True)


def stopping(channel: Channel) -> list[str]:
    """Also for when someone else has moved the call, or the timer would take it from them."""
    return [f"api {_stop(channel.id)}"] * channel.is_watched


async def _keep_restarting(esl: EventSocket, channel: Channel) -> None:
    """Through `api`, since each application that we ran would cost a packet of the caller's."""
    known = channel.variables
    fallback = variables.as_text(f"{known[variables.FALLBACK]} XML {known[variables.CONTEXT]}")
    # Once there is unicast, the call's own thread must run the transfer. With uuid_transfer two
    # threads end the audio at once, and now and then one of them hangs.
    rescue = f"uuid_broadcast {channel.id} 'transfer::{fallback}' aleg"
    while True:
        await esl.command(f"api {_stop(channel.id)}", f"api {_start(channel.id, rescue)}")
        await asyncio.sleep(variables.HEARTBEAT_SECONDS)
