"""The shipped agents at work, for a synthetic caller: real models, Asterisk, SQLite and SMTP.

The calls take real time, so they are all made once, side by side, before the first test.
"""

import asyncio
import io
import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
import pytest_asyncio
import soundfile
from lab import numbers
from lab.mailbox import audio_of, text_of
from lab.party import speech
from lab.site import INSTALLED

from bridge.audio.pcm import MODEL_RATE
from bridge.language import load_language

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(400)]

PHRASES = load_language("en").phrases
USE_THAT_NUMBER = "Shall I use that number?"
SAFETY = "If anyone is in danger, get to a safe place and call 9 1 1 now."
CALLS = {}


def call(function):
    CALLS[function.__name__] = function
    return function


async def greeted(site, extension, pbx="audiosocket"):
    caller = await site.dial(pbx, extension)
    is_the_desk = extension == numbers.SHIPPED_DESK
    await caller.hears("How can I help?" if is_the_desk else "Who would you like to speak to?")
    return caller


async def talk(caller, *turns):
    """What the caller says, and then what they wait to hear, in turn."""
    for words, reply in zip(turns[::2], turns[1::2], strict=True):
        await caller.say(words)
        await caller.hears(reply)


async def visits(site, number):
    command = [Path(sys.executable).with_name("turnbridge"), "visits", "--all", "--json"]
    command += ["--config", site.config_file]
    listed = await asyncio.to_thread(subprocess.check_output, command)
    return [each for each in map(json.loads, listed.splitlines()) if number in each["phone"]]


async def mail_from(site, caller):
    count = 0
    while True:
        mails = await site.mailbox.wait_for(count)
        if found := [mail for mail in mails if caller.number in text_of(mail)]:
            return found[0]
        count = len(mails) + 1


async def book(caller, day):
    await talk(caller, "I would like to book a visit.", "Which day would suit you?")
    await day()
    await talk(caller, "Three in the afternoon.", "What's the visit for?")
    await talk(caller, "The kitchen tap is dripping.", "Which apartment is it?")
    await talk(caller, "Apartment seven.", "May I have your name?")
    await talk(caller, "My name is Sam Jones.", PHRASES.is_that_right, "Yes.", USE_THAT_NUMBER)
    await talk(caller, "Yes, please.", "Shall I book it?")
    await talk(caller, "Yes, please.", "You'll need it to change or cancel.")


@call
async def tuesday_actually_wednesday_books_only_wednesday_and_another_call_cancels_it(site):
    caller = await greeted(site, numbers.SHIPPED_DESK)

    async def day():
        await caller.say("Tuesday.")
        await asyncio.sleep(0.7)
        await talk(caller, "Actually, Wednesday.", "At what time?")

    await book(caller, day)
    caller.hang_up()
    (visit,) = await visits(site, caller.number)
    assert (date.fromisoformat(visit["day"]).weekday(), visit["time"]) == (2, "15:00")

    again = await greeted(site, numbers.SHIPPED_DESK)
    await talk(again, "I need to cancel my visit.", "What's your six-digit booking reference?")
    await again.press(visit["reference"])
    await again.hears(PHRASES.is_that_right)
    await talk(again, "Yes.", USE_THAT_NUMBER, "No.", "What phone number did you book with?")
    await again.press(f"{caller.number}#")
    await again.hears("Is that correct?")
    await talk(again, "Yes.", "Shall I cancel it?", "Yes, cancel it.", "That visit is cancelled.")
    again.hang_up()
    assert [each["cancelled"] for each in await visits(site, caller.number)] == [True]


@call
async def a_visit_is_changed(site):
    caller = await greeted(site, numbers.SHIPPED_DESK)
    await book(caller, lambda: talk(caller, "On Friday, please.", "At what time?"))
    await talk(caller, "Can I change my visit?", "Which day would you like instead?")
    await talk(caller, "Thursday at ten in the morning.", "Shall I move it?")
    await talk(caller, "Yes, please.", "Can I help with anything else?")
    caller.hang_up()
    (visit,) = await visits(site, caller.number)
    assert (date.fromisoformat(visit["day"]).weekday(), visit["time"]) == (3, "10:00")


@call
async def a_person_is_reached_by_name(site):
    caller = await greeted(site, numbers.RECEPTIONIST)
    await caller.say("Could I speak to Maria?")
    await caller.hears_a_reply()  # there are two
    await talk(caller, "Maria Lopez.", PHRASES.ask_reason)
    await talk(caller, "It is about a new staircase.", PHRASES.trying.format(name="Maria Lopez"))
    person = await caller.rings("201")
    person.dialog.answer()
    await person.hears(PHRASES.brief_opening)
    await person.press("1")
    await caller.talks_with(person)


@call
async def no_answer_leads_to_a_message_that_reaches_their_mailbox(site):
    caller = await greeted(site, numbers.RECEPTIONIST)
    await caller.say("Can I speak to Tom Becker about my order?")
    (await caller.rings("205")).dialog.reject("486 Busy Here")
    await caller.hears(PHRASES.offer_message)
    text = "The shelves have arrived, but one of them is too short."
    await talk(caller, "Yes, please.", "What's your message?", text, "May I have your name?")
    await talk(caller, "My name is Sam Jones.", PHRASES.is_that_right, "Yes.", USE_THAT_NUMBER)
    await talk(caller, "Yes, please.", "I'll pass your message on.")
    caller.hang_up()
    mail = await mail_from(site, caller)
    assert mail.recipients == ["tom@example.com"]
    assert "too short" in text_of(mail) and "Sam Jones" in mail["Subject"]
    assert soundfile.info(io.BytesIO(audio_of(mail))).duration > len(speech(text)) / MODEL_RATE


@call
async def a_caller_who_hangs_up_in_mid_sentence_leaves_what_they_said(site):
    caller = await site.dial("audiosocket", numbers.AFTER_HOURS)
    await caller.hears("What's your message?")
    words = await asyncio.to_thread(speech, "The gate to the yard was left open again last night")
    await caller.dialog.say(words[: -MODEL_RATE // 4])
    caller.hang_up()
    mail = await mail_from(site, caller)
    assert "unfinished" in mail["Subject"].lower() and "left open" in text_of(mail)


async def an_emergency_rings_the_list_until_someone_accepts(site, pbx):
    caller = await greeted(site, numbers.RECEPTIONIST, pbx)
    await talk(caller, "There is smoke pouring out of the workshop.", SAFETY)
    (await caller.rings("205")).dialog.reject("486 Busy Here")
    await caller.hears(PHRASES.trying_the_next)
    person = await caller.rings("206")
    person.dialog.answer()
    await person.hears(PHRASES.brief_urgent)
    await person.press("1")
    await caller.talks_with(person)
    mail = await mail_from(site, caller)
    assert "urgent" in mail["Subject"].lower() and "smoke" in text_of(mail)


for _pbx in sorted({"audiosocket", "freeswitch"}.intersection(INSTALLED)):
    CALLS[f"an_emergency_through_{_pbx}"] = lambda site, pbx=_pbx: (
        an_emergency_rings_the_list_until_someone_accepts(site, pbx)
    )


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def outcomes(request, site):
    async def make(order, name):
        await asyncio.sleep(order)  # or they would all want Whisper at the same moment
        async with asyncio.timeout(240):
            await CALLS[name](site)

    items = (item for item in request.session.items if item.originalname == "test_front_desk")
    names = [item.callspec.params["name"] for item in items]
    made = await asyncio.gather(*map(make, range(len(names)), names), return_exceptions=True)
    return dict(zip(names, made, strict=True))


@pytest.mark.parametrize("name", CALLS)
async def test_front_desk(name, outcomes):
    if outcomes[name]:
        raise outcomes[name]
