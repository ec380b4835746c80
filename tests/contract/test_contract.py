"""What a synthetic caller gets through every adapter: a real PBX, its generated dialplan, SIP, RTP.

The calls take real time, so the first test starts all that were selected, several at a time.
"""

import asyncio
import contextlib
import re
from functools import partial

import numpy as np
import pytest
import pytest_asyncio
from lab import numbers
from lab.cores import the_cores
from lab.hearing import find, tone
from lab.numbers import BILLING, DESK, FALLBACK, LETTINGS, SCREENED
from lab.site import ADAPTERS, CLOSED_GREETING, GREETING, INSTALLED

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE
from bridge.harness.score import mentions
from bridge.language import load_language
from bridge.pbx.variables import WATCHDOG_SECONDS

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(400)]

AT_ONCE, APART_SECONDS = 18, 0.5
PHRASES = load_language("en").phrases
RUBBISH = "On what day is the rubbish collected?", "Rubbish is collected on Tuesday."
TRANSFERRING = PHRASES.transferring_to.format(name="someone")
TRYING = PHRASES.trying.format(name="someone")
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


async def ask(caller, question, answer):
    await caller.say(question)
    await caller.hears(answer)


async def press_zero(dial, extension, announcement):
    caller = await dial(extension)
    await caller.hears_a_sound()
    await caller.press("0")
    await caller.hears(announcement)
    return caller


async def logged(process, pattern):
    return await asyncio.to_thread(process.wait_for, pattern)


@case
async def voicemail_cannot_take_a_warm_transfer(dial, **_):
    caller = await press_zero(dial, SCREENED, TRYING)
    voicemail = await caller.rings(LETTINGS)
    voicemail.dialog.answer()
    await voicemail.is_hung_up_on()
    await caller.hears(PHRASES.unavailable)
    caller.hang_up()


@case
async def a_value_goes_in_and_keyed_digits_come_out_after_a_hang_up(dial, pbx, **_):
    caller = await dial(numbers.DESK_WHEN_CLOSED)
    await caller.hears(CLOSED_GREETING)
    await ask(caller, "Please call me back.", "Shall I use that number?")
    await caller.press("4125550199")
    await caller.hears(PHRASES.is_that_right)
    await caller.press("1")
    await caller.hears("Someone will call you back.")
    caller.hang_up()
    variables = (await logged(pbx, rf"WARNING[][].* hung up {caller.number} (\S*)\s"))[1]
    assert variables == "closed-4125550199"
    assert not caller.is_being_rung_for


@case
async def a_warm_transfer_tells_the_person_who_and_why(dial, **_):
    caller = await dial(DESK, "Jane Parker")
    await caller.hears(GREETING)
    await caller.say("Can I speak to lettings about a broken window?")
    await caller.hears(PHRASES.trying.format(name="lettings"))
    person = await caller.rings(LETTINGS)
    await caller.hears_tone(numbers.MUSIC_HZ)
    person.dialog.answer()
    await person.hears(PHRASES.brief_opening)
    introduction_began = person.listened_to
    await person.hears(PHRASES.brief_keys)
    introduction = person.sound(introduction_began)
    caller.listened_to = caller.dialog.now()
    await caller.hears_tone(numbers.MUSIC_HZ)
    await person.press("1")
    await caller.talks_with(person)
    assert not find(PHRASES.brief_keys, caller.sound(0))
    return introduction, ["jane", "broken window", "555"]


@case
async def a_declined_caller_comes_back_to_the_same_conversation(dial, site, **_):
    caller = await press_zero(dial, SCREENED, TRYING)
    person = await caller.rings(LETTINGS)
    person.dialog.answer()
    await person.hears_a_sound()
    await person.press("2")
    await person.is_hung_up_on()
    await caller.hears(f"{PHRASES.unavailable} {PHRASES.offer_call_back}")
    # Only a conversation that was kept knows that asking first has been tried.
    await caller.press("0")
    await caller.hears(TRANSFERRING)
    await caller.reaches(LETTINGS)
    assert site.server.log.count(f"from number '{caller.number}'") == 1


@case
async def a_call_that_keeps_coming_back_ends_in_voicemail(dial, **_):
    caller = await dial(numbers.LOOPING)
    for _ in range(3):
        await caller.hears(GREETING)
        await caller.press("0")
        await caller.hears(TRANSFERRING)
    await caller.hears_tone(numbers.VOICEMAIL_HZ)
    caller.hang_up()


@case
async def but_its_third_visit_can_still_reach_a_person(dial, pbx, **_):
    caller = await dial(DESK)
    for _ in range(2):
        await caller.hears_a_sound()
        await caller.press("0")
        (await caller.rings(FALLBACK)).dialog.answer()
        await asyncio.sleep(0.5)
        caller.listened_to = caller.dialog.now()
        await pbx.move(caller.number, DESK)
    await caller.hears(GREETING)
    await caller.press("0")
    await caller.reaches(FALLBACK)


@case
async def greeting_question_and_our_hang_up(dial, **_):
    caller = await dial(DESK)
    await caller.hears(GREETING)
    await ask(caller, *RUBBISH)
    await ask(caller, "That is all, thank you, goodbye.", PHRASES.goodbye)
    await caller.is_hung_up_on()
    assert not caller.is_being_rung_for


@case
async def barge_in(dial, **_):
    caller = await dial(DESK)
    await caller.hears_a_sound()
    await caller.press("5")
    await caller.hears(PHRASES.key_hint)
    await caller.say("Sorry, could you repeat that?")
    caller.listened_to = caller.dialog.now()
    await caller.hears_a_sound()
    interrupted_at = caller.dialog.now()
    await ask(caller, *RUBBISH)
    assert not find(GREETING, caller.sound(interrupted_at - 0.5))
    caller.hang_up()


@case
async def hold(dial, **_):
    caller = await dial(DESK)
    await caller.hears(GREETING)
    await caller.dialog.hold(4)
    await ask(caller, *RUBBISH)
    caller.hang_up()


@case
async def packets_of_30_ms_in_a_law(dial, **_):
    caller = await dial(DESK, codec="PCMA", ptime=30)
    await caller.hears(GREETING)
    await ask(caller, *RUBBISH)
    assert caller.dialog.packet_seconds == {0.03}
    caller.hang_up()


@case
async def wideband(dial, adapter, **_):
    caller = await dial(DESK, codec="G722")
    await caller.hears(GREETING)
    await ask(caller, *RUBBISH)
    power = np.abs(np.fft.rfft(caller.sound(0, MODEL_RATE))) ** 2
    above_4_khz = power[len(power) * 9 // 16 :].sum() / power.sum()
    assert (above_4_khz > 0.002) == (adapter not in ("websocket-plain-ulaw", "ami")), above_4_khz
    caller.hang_up()


@case
async def zero_reaches_the_fallback_with_ringback(dial, **_):
    caller = await press_zero(dial, DESK, TRANSFERRING)
    await caller.hears_tone(numbers.RINGBACK_HZ)
    person = await caller.reaches(FALLBACK)
    assert person.shown == ["transfer", ""]


@case
async def a_blind_transfer_by_name_with_ringback(dial, **_):
    caller = await dial(DESK)
    await caller.hears(GREETING)
    await ask(caller, "Put me through to billing, please.", "I'll put you through to billing now.")
    await caller.hears_tone(numbers.RINGBACK_HZ)
    person = await caller.rings(BILLING)
    person.dialog.answer()
    await asyncio.sleep(WATCHDOG_SECONDS + 1)  # no timer of ours may outlive the transfer
    await caller.talks_with(person)
    assert person.shown == ["transfer", ""]


@case
async def a_target_that_is_gone_gives_way_to_the_fallback(dial, **_):
    caller = await dial(DESK)
    await caller.hears(GREETING)
    await ask(caller, "Can I talk to security?", "I'll put you through to security now.")
    await caller.reaches(FALLBACK)


@case
async def so_does_a_warm_one(dial, **_):
    caller = await press_zero(dial, numbers.LOST, TRYING)
    await caller.reaches(FALLBACK)


@case
async def a_busy_person_gives_the_caller_back(dial, **_):
    caller = await press_zero(dial, SCREENED, TRYING)
    (await caller.rings(LETTINGS)).dialog.reject("486 Busy Here")
    await caller.hears(PHRASES.unavailable)
    caller.hang_up()


@case
async def so_does_one_who_does_not_answer(dial, **_):
    caller = await press_zero(dial, SCREENED, TRYING)
    await (await caller.rings(LETTINGS)).is_hung_up_on()
    await caller.hears(PHRASES.unavailable)
    caller.hang_up()


@case
async def so_does_one_who_hangs_up_and_a_hostile_name_stays_text(dial, site, **_):
    caller = await press_zero(dial, numbers.SCREENED_WITH_A_HOSTILE_NAME, TRYING)
    name = re.search(f"from number '{caller.number}' name (.*)", site.server.log)[1]
    assert name.startswith("""'Zoë "Łu", ${EXTEN}""")
    person = await caller.rings(LETTINGS)
    person.dialog.answer()
    await person.hears(PHRASES.brief_opening)
    person.hang_up()
    await caller.hears(PHRASES.unavailable)
    caller.hang_up()


@case
async def a_caller_who_hangs_up_on_hold_frees_the_person(dial, **_):
    caller = await press_zero(dial, SCREENED, TRYING)
    person = await caller.rings(LETTINGS)
    person.dialog.answer()
    await person.hears_a_sound()
    caller.hang_up()
    await person.press("1")
    await person.is_hung_up_on()


@case
async def a_warm_target_that_leads_to_the_agent_is_not_answered_by_it(dial, **_):
    caller = await press_zero(dial, numbers.CIRCULAR, TRYING)
    person = await caller.rings(FALLBACK)
    person.dialog.answer()
    await person.hears(PHRASES.brief_opening)
    await person.press("1")
    await caller.talks_with(person)


@case
async def a_person_can_pass_an_accepted_call_on(dial, pbx, **_):
    caller = await press_zero(dial, SCREENED, TRYING)
    person = await caller.rings(LETTINGS)
    person.dialog.answer()
    await person.hears_a_sound()
    await person.press("1")
    await asyncio.sleep(2)
    await pbx.move(caller.number, BILLING)
    await caller.reaches(BILLING)


@case
async def a_fax_goes_to_the_fax(dial, **_):
    caller = await dial(DESK)
    await caller.hears_a_sound()
    beep = np.concatenate([tone(1100, 0.5, MODEL_RATE), pcm.silence(3, MODEL_RATE)])
    await caller.dialog.say(np.tile(beep, 2)[: 9 * MODEL_RATE // 2])
    machine = await caller.reaches(numbers.FAX)
    assert machine.shown == ["fax", ""]


@case
async def an_unknown_agent_is_refused_to_the_fallback(dial, site, **_):
    person = await (await dial(numbers.NO_SUCH_AGENT)).reaches(FALLBACK)
    assert person.shown == ["refused", ""]
    assert "refused: the dialplan names 'florist'; the agents are desk, " in site.server.log


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def calls(request, site):
    lines, one_at_a_time = asyncio.Semaphore(AT_ONCE), asyncio.Lock()

    async def call(name, adapter):
        async with lines, asyncio.timeout(100):
            async with one_at_a_time:  # or they would all want Whisper at the same moment
                await asyncio.sleep(APART_SECONDS)
            dial = partial(site.dial, adapter)
            return await CASES[name](dial=dial, site=site, pbx=site.pbxs[adapter], adapter=adapter)

    selected = [
        (item.callspec.params["name"], item.callspec.params["adapter"])
        for item in request.session.items
        if item.originalname == "test_contract" and item.callspec.params["adapter"] in INSTALLED
    ]
    with contextlib.ExitStack() as stack:
        await asyncio.to_thread(stack.enter_context, the_cores(alone=True))
        outcomes = await asyncio.gather(*(call(*each) for each in selected), return_exceptions=True)
    return dict(zip(selected, outcomes, strict=True))


@pytest.mark.parametrize("adapter", ADAPTERS)
@pytest.mark.parametrize("name", CASES)
async def test_contract(name, adapter, calls, ear):
    if adapter not in INSTALLED:
        pytest.skip("there is no freeswitch on the PATH")
    outcome = calls[name, adapter]
    if isinstance(outcome, BaseException):
        raise outcome
    if outcome:  # speech that is made for one call needs Whisper, which can have the cores now
        sound, facts = outcome
        heard = " ".join(sentence.text for sentence in ear.sentences(sound, 8000))
        assert [fact for fact in facts if not mentions(heard, fact, ear.language)] == [], heard
