"""What only FreeSWITCH has, through a real one."""

import asyncio
import re

import pytest
import pytest_asyncio
from lab import freeswitch
from lab.numbers import DESK_WHEN_CLOSED, FALLBACK, RINGBACK_HZ
from lab.rtp import G711
from lab.site import CLOSED_GREETING

from bridge.dialplan import Pbx, render

pytestmark = [
    pytest.mark.asyncio(loop_scope="session"),
    pytest.mark.skipif(not freeswitch.IS_INSTALLED, reason="there is no freeswitch on the PATH"),
]

RUBBISH = "On what day is the rubbish collected?", "Rubbish is collected on Tuesday."


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def by_hand(site):
    """A dialplan that was not generated: it names no agent and starts no watchdog."""
    address = f"127.0.0.1:{site.config.listen.esl_port}"
    fusion = re.findall(r"action +(\w+) +(.*)", render(Pbx.FUSIONPBX, site.config))
    own = {
        "7001": [("socket", f"{address} async"), ("transfer", "100")],
        "7300": [("socket", address), ("transfer", "100")],
        "7301": [("set", "domain_name=default"), *fusion[1 : fusion.index(fusion[0], 1)]],
    }
    pbx = site.freeswitch("freeswitch-by-hand", "<include/>", own)
    await asyncio.to_thread(pbx.wait_until_ready)
    return pbx


async def test_dialplans_written_by_hand(site, by_hand):
    async def the_agent_is_found_by_its_extension_and_its_route_is_used():
        caller = await site.greeted(by_hand, "7001")
        assert f"answered by screened, from number '{caller.number}'" in site.server.log
        await caller.press("0")
        (await caller.rings("206")).dialog.reject("486 Busy Here")
        await caller.hears("Sorry, nobody could take your call just now.")
        caller.hang_up()

    async def fusionpbxs_rows_work_as_actions():
        caller = await site.greeted(by_hand, "7301")
        await caller.press("0")
        await caller.hears_tone(RINGBACK_HZ)
        await caller.reaches(FALLBACK)

    async def a_socket_without_async_is_refused_with_the_fix():
        await (await site.dial(by_hand, "7300")).reaches(FALLBACK)
        assert "write `async full` after the socket's address" in site.server.log

    await asyncio.gather(
        the_agent_is_found_by_its_extension_and_its_route_is_used(),
        fusionpbxs_rows_work_as_actions(),
        a_socket_without_async_is_refused_with_the_fix(),
    )


async def test_opus_at_48_khz_and_a_change_of_codec_in_mid_call(site):
    async def call(first, then=None):
        caller = await site.dial("freeswitch", DESK_WHEN_CLOSED, codec=first)  # it was transferred
        await caller.hears(CLOSED_GREETING)
        if then:
            caller.dialog.codec = then
            assert await caller.dialog.send_invite() == 200
            await asyncio.to_thread(site.server.wait_for, "starting it again")
            await asyncio.sleep(0.5)
        await caller.say(RUBBISH[0])
        await caller.hears(RUBBISH[1])
        await caller.press("0")
        await caller.reaches(FALLBACK)

    await asyncio.gather(call("opus"), call("PCMU", then=G711("PCMA")))
