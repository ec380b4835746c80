"""When Turnbridge freezes or dies, or a PBX restarts. They share a server, in this order."""

import asyncio
import re
import shutil
import signal

import pytest
from lab import numbers
from lab.numbers import DESK, FALLBACK, LETTINGS, SCREENED
from lab.processes import is_running, wait_until
from lab.site import GENERATED, INSTALLED, on_each

from bridge import shipped

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_pbx_that_restarts_in_mid_call_needs_no_restart_of_ours(site):
    server, before = site.server, len(site.server.log)
    await on_each(INSTALLED, site.greeted)
    for pbx in site.pbxs.values():
        pbx.kill()
        pbx.start()
    for pbx in site.pbxs.values():
        await asyncio.to_thread(pbx.wait_until_ready)
    await asyncio.to_thread(server.wait_for, "(?s)it was lost.*: connected")

    async def call_again(adapter):
        caller = await site.greeted(adapter)
        await caller.press("0")
        await caller.reaches(FALLBACK)

    await on_each(INSTALLED, call_again)
    log = server.log[before:]
    assert log.count("answered by") == len(re.findall("ended, ", log)) == 2 * len(INSTALLED)


async def test_a_frozen_server_loses_no_caller_and_does_not_stall_the_pbx(site):

    async def move_elsewhere(adapter):
        caller = await site.greeted(adapter)
        await site.pbxs[adapter].move(caller.number, numbers.BILLING)
        (person := await caller.rings(numbers.BILLING)).dialog.answer()
        return caller, person

    talking, moved = await asyncio.gather(
        on_each(GENERATED, site.greeted), on_each(GENERATED, move_elsewhere)
    )
    await asyncio.sleep(0.5)
    site.server.process.send_signal(signal.SIGSTOP)

    async def arrive_meanwhile(adapter):
        # Asterisk stalls when a bridged call ends while a WebSocket's handshake hangs.
        caller = await site.dial(adapter, DESK)
        await (await site.dial(adapter, numbers.BILLING)).reaches(numbers.BILLING)
        await (await site.dial(adapter, numbers.BILLING)).reaches(numbers.BILLING)
        await caller.reaches(FALLBACK)

    async def rescued(adapter):
        person = await talking[adapter].rings(FALLBACK)
        person.dialog.answer()
        return person

    try:
        people, _ = await asyncio.gather(
            on_each(GENERATED, rescued), on_each(GENERATED, arrive_meanwhile)
        )
    finally:
        site.server.process.send_signal(signal.SIGCONT)
    # Once it wakes, nothing that it still had to say may take the callers from their people.
    for caller in (await on_each(INSTALLED, site.greeted)).values():
        caller.hang_up()
    await asyncio.sleep(4)
    await on_each(GENERATED, lambda adapter: talking[adapter].talks_with(people[adapter]))
    await on_each(GENERATED, lambda adapter: moved[adapter][0].talks_with(moved[adapter][1]))
    assert not any(caller.is_being_rung_for for caller in talking.values())


async def test_our_crash(site):
    shutil.copy(shipped.SOUNDS / "turnbridge-connecting.wav", site.pbxs["audiosocket"].sounds)

    async def put_on_hold(adapter):
        caller = await site.greeted(adapter, SCREENED)
        await caller.press("0")
        return caller, await caller.rings(LETTINGS)

    talking, holding = await asyncio.gather(
        on_each(INSTALLED, site.greeted),
        on_each(INSTALLED, put_on_hold),
    )
    workers = site.server.workers
    site.server.kill()

    async def all_reach_a_person(adapter):
        held, busy_person = holding[adapter]
        busy_person.dialog.reject("486 Busy Here")
        await talking[adapter].hears_tone(numbers.RINGBACK_HZ)
        later = await site.dial(adapter, DESK)
        await asyncio.gather(*(each.reaches(FALLBACK) for each in (talking[adapter], held, later)))

    await on_each(INSTALLED, all_reach_a_person)
    # The caller who came later had not been answered, and so had nothing to be told.
    assert site.pbxs["audiosocket"].log.count("Playing 'turnbridge-connecting") == 2
    assert workers
    wait_until(lambda: not any(map(is_running, workers)), lambda: f"one of {workers} is left")


async def test_with_the_server_down_a_fallback_that_leads_back_ends_in_voicemail(site):
    async def call(adapter):
        caller = await site.dial(adapter, numbers.LOOPING)
        await caller.hears_tone(numbers.VOICEMAIL_HZ)
        caller.hang_up()

    assert not site.server.running
    await on_each(GENERATED, call)
