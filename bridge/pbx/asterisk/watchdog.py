"""The channel with which Asterisk takes a call back from a server that is frozen or cut off."""

import asyncio

from bridge.pbx import variables
from bridge.pbx.asterisk.agi import AgiSession

# As the generated dialplan has them: a digit for each visit to the agent, then the channel's id.
_ITS_VISIT = "AGENT_WATCHED"
_LATEST_VISIT = f"IMPORT(${{{_ITS_VISIT}:1}},{variables.WATCHDOG})"
_CALLERS_CONTEXT = f"IMPORT(${{{_ITS_VISIT}:1}},CHANNEL(context))"


async def hold_off(watchdog: AgiSession) -> None:
    """Keeps putting its timeout off, for as long as the call that it watches is with us."""
    while True:
        seen = await watchdog.get([_ITS_VISIT, _LATEST_VISIT, _CALLERS_CONTEXT])
        if seen[_LATEST_VISIT] != seen[_ITS_VISIT] or seen[_CALLERS_CONTEXT] != "turnbridge":
            return
        await watchdog.command(f"SET AUTOHANGUP {variables.WATCHDOG_SECONDS}")
        await asyncio.sleep(variables.HEARTBEAT_SECONDS)
