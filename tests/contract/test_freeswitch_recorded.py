"""The real server against FreeSWITCH 1.10.12's recorded side, for machines that have none."""

import asyncio

import pytest
from lab.hearing import find
from lab.recording import Replay
from lab.site import GREETING

from bridge.language import load_language

pytestmark = pytest.mark.asyncio(loop_scope="session")

PHRASES = load_language("en").phrases


async def test_a_hang_up_a_transfer_and_each_stage_of_a_warm_one(site):
    async def replayed(name, *phrases, ticket=""):
        replay = Replay(name, ticket)
        await asyncio.wait_for(replay.play(site.config.listen.esl_port), 60)
        assert replay.sizes == {320}
        assert [phrase for phrase in phrases if not find(phrase, replay.sound)] == []
        return replay.ticket

    async def warm():
        ticket = await replayed("warm", GREETING, "I'll see if someone can take your call.")
        await replayed("brief", PHRASES.brief_opening, ticket=ticket)
        await replayed("back", PHRASES.unavailable, transferring, ticket=ticket)

    transferring = PHRASES.transferring_to.format(name="someone")
    await asyncio.gather(replayed("hang-up", GREETING), replayed("zero", transferring), warm())
