"""What only Asterisk has, through a real one."""

import asyncio
import contextlib

import pytest
import pytest_asyncio
from lab.asterisk import CONTEXT
from lab.numbers import CONGESTION_HZ, DESK, FALLBACK, NO_SUCH_FALLBACK, VOICEMAIL_HZ
from lab.party import speech
from lab.site import GREETING
from lab.softphone import RATE, Softphone

from bridge.dialplan import Pbx, render

pytestmark = pytest.mark.asyncio(loop_scope="session")

RUBBISH = "On what day is the rubbish collected?", "Rubbish is collected on Tuesday."
BY_HAND = """
exten => 7400,1,Dial(AudioSocket/127.0.0.1:{listen.audiosocket_port}/${{UUID()}})
exten => 7401,1,Dial(AudioSocket/127.0.0.1:{listen.audiosocket_port}/${{UUID()}}/c(slin16))
exten => 7402,1,Set(_AGENT_IN_HOURS=closed)
 same => n,Dial(WebSocket/turnbridge/f(json))
exten => 7403,1,Dial(WebSocket/turnbridge/c(slin))
exten => 7404,1,AGI(agi://127.0.0.1:{listen.agi_port}/screened)
 same => n,Goto(100,1)
exten => 7405,1,Goto(turnbridge-agents,7003,1)
exten => 7406,1,Gosub(turnbridge,s,1(florist,from-internal,199,100,fax))
"""
# The contexts that FreePBX generates, as far as the dialplan relies on them.
LIKE_FREEPBX = f"""
[from-internal]
include => from-internal-xfer
include => bad-number
[from-internal-xfer]
include => {CONTEXT}
[bad-number]
exten => _X.,1,Congestion(3)
[ext-local]
exten => vmu100,1,VoiceMail(100,u)
"""


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def by_hand(site):
    """With FreePBX's dialplan, and extensions that were not generated."""
    printed = render(Pbx.FREEPBX, site.config, plain=True) + LIKE_FREEPBX
    pbx = site.asterisk("by-hand", printed, BY_HAND.format(listen=site.config.listen))
    await asyncio.to_thread(pbx.wait_until_ready)
    return pbx


async def test_a_real_sip_client_gets_an_answer_that_whisper_understands(site, ear, tmp_path):
    def call():
        with contextlib.closing(Softphone(tmp_path, "5550001", "Caller")) as phone:
            phone.dial(DESK, site.pbxs["audiosocket"].address)
            phone.wait_for_pause()
            phone.say(speech(RUBBISH[0]))
            heard = phone.wait_for_pause()
            if len(ear.sentences(heard, RATE)[0].text) < len(RUBBISH[1]) / 2:  # only a filler
                heard = phone.wait_for_pause(after=len(heard))
            assert "Tuesday" in str(ear.sentences(heard, RATE))
            phone.press("0")
            site.server.wait_for(r"(?s)call (\S+) answered [^\n]*5550001.*\1 ended, transfer")

    await asyncio.to_thread(call)


async def test_dialplans_written_by_hand(site, by_hand):
    async def without_slin_the_call_is_refused_with_the_fix():
        caller = await site.dial(by_hand, "7400")
        await caller.hears("Sorry, I'm having a technical problem.")
        await caller.is_hung_up_on()
        assert "write Dial(AudioSocket/HOST:PORT/UUID/c(slin),,g)" in site.server.log

    async def answers(extension, greeting, **media):
        caller = await site.dial(by_hand, extension, **media)
        await caller.hears(greeting)
        await caller.say(RUBBISH[0])
        await caller.hears(RUBBISH[1])
        await caller.press("0")
        await caller.hears("Sorry, I can't put you through on this line.")
        caller.hang_up()

    async def a_bare_websocket_does_not_take_the_id_that_the_last_call_left():
        earlier = await site.greeted(by_hand)
        await answers("7403", GREETING)
        await earlier.press("0")
        await earlier.reaches(FALLBACK)

    async def one_line_of_agi_sends_every_transfer_to_its_own_person():
        caller = await site.greeted(by_hand, "7404")
        await caller.press("0")
        await caller.reaches(FALLBACK)

    await asyncio.gather(
        without_slin_the_call_is_refused_with_the_fix(),
        answers("7401", GREETING),
        answers("7402", "The office is shut, but go ahead.", codec="PCMA"),
        a_bare_websocket_does_not_take_the_id_that_the_last_call_left(),
        one_line_of_agi_sends_every_transfer_to_its_own_person(),
    )


async def test_ami_does_not_guess_between_two_calls_with_one_uuid(site):
    first = await site.greeted("ami", "7500")
    second = await site.greeted("ami", "7500")
    await second.say("Can I speak to a real person?")
    await second.hears("Sorry, I can't put you through on this line.")
    assert not first.is_being_rung_for
    first.hang_up()
    second.hang_up()


async def test_the_ends_of_the_line(site, by_hand):
    async def freepbx_knows_a_missing_target_from_its_catch_all():
        caller = await site.dial(by_hand, "7405")
        await caller.hears_a_sound()
        await caller.press("0")
        await caller.reaches(FALLBACK)

    async def freepbx_has_its_own_way_to_voicemail():
        caller = await site.dial(by_hand, "7406")
        await caller.hears_tone(VOICEMAIL_HZ)
        caller.hang_up()

    async def a_fallback_that_does_not_exist_is_named_in_asterisks_log():
        caller = await site.dial("audiosocket", NO_SUCH_FALLBACK)
        await caller.hears_a_sound()
        await caller.press("0")
        await caller.hears_tone(CONGESTION_HZ)
        assert f"add extension 199 to [{CONTEXT}]" in site.pbxs["audiosocket"].log

    await asyncio.gather(
        freepbx_knows_a_missing_target_from_its_catch_all(),
        freepbx_has_its_own_way_to_voicemail(),
        a_fallback_that_does_not_exist_is_named_in_asterisks_log(),
    )
