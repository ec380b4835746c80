"""Someone on a phone in the lab: a synthetic caller, or the person who is rung."""

import asyncio
from functools import cache

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE
from bridge.engines.models.choice import ModelChoice
from bridge.harness.mouth import Mouth
from bridge.language import load_language
from lab.hearing import RATE, find, tone, tones_in
from lab.numbers import CALLER_HZ, PERSON_HZ

PATIENCE_SECONDS = 30  # it only ends a test that has already failed


@cache
def _mouth():
    return Mouth(ModelChoice(), variation=0, threads=1)


def speech(text):
    return _mouth().say(text, "en_US-ljspeech-medium")


class Party:
    def __init__(self, dialog, number="", phones=None, dialling=None):
        self.dialog, self.number, self._phones, self._dialling = dialog, number, phones, dialling
        self.press, self.hang_up = dialog.press, dialog.hang_up
        self.listened_to = 0.0

    @property
    def ended(self):
        return self.dialog.ended.is_set()

    @property
    def is_being_rung_for(self):
        return not self._phones.ringing_from(self.number).empty()

    def sound(self, since=None, rate=RATE):
        """What has arrived since the last thing that was listened for."""
        earpiece, since = self.dialog.earpiece, self.listened_to if since is None else since
        sound = earpiece.between(since, max(since, self.dialog.now()))
        return pcm.resample(sound, earpiece.rate, rate)

    async def say(self, text):
        return await self.dialog.say(await asyncio.to_thread(speech, text))

    async def hears(self, text):
        """Each of its clauses in turn. Returns the time at which the first began."""
        starts = []
        for clause in load_language("en").clauses(text):
            start, end = await self._until(lambda c=clause: find(c, self.sound()), repr(clause))
            starts.append(self.listened_to + start)
            self.listened_to += end
        return starts[0]

    async def hears_a_sound(self):
        sounds, since = self.dialog.earpiece.sounds, self.listened_to
        await self._until(lambda: sounds and sounds[-1][0] > since + 0.1, "sound", every=0.02)

    async def hears_a_reply(self):
        """For one that is rendered afresh, and so differently, each time."""
        sounds = self.dialog.earpiece.sounds
        self.listened_to = self.dialog.now()
        await self.hears_a_sound()
        await self._until(lambda: self.dialog.now() - sounds[-1][1] > 1, "silence", every=0.1)
        self.listened_to = self.dialog.now()

    async def hears_tone(self, hertz):
        await self._until(lambda: hertz in tones_in(self.sound()), f"tone of {hertz} Hz")
        self.listened_to = self.dialog.now()

    async def is_hung_up_on(self):
        await self._until(lambda: self.ended, "hang-up")

    async def rings(self, extension):
        """The person whose phone rings for this caller. `shown` are the PBX's variables."""
        await self._until(lambda: self.is_being_rung_for, f"call to {extension}", every=0.05)
        person = Party(self._phones.ringing_from(self.number).get_nowait())
        dialled, *person.shown = person.dialog.dialled.split("-")
        assert dialled == extension
        return person

    async def talks_with(self, person):
        """Each hears the other, and the person's hang-up ends the call."""
        for one, other, hertz in ((person, self, PERSON_HZ), (self, person, CALLER_HZ)):
            speaking = asyncio.create_task(one.dialog.say(tone(hertz, 20, MODEL_RATE)))
            await other.hears_tone(hertz)
            speaking.cancel()
        person.hang_up()
        await self.is_hung_up_on()

    async def reaches(self, extension):
        person = await self.rings(extension)
        person.dialog.answer()
        await self.talks_with(person)
        return person

    async def _until(self, condition, awaited, every=0.3):
        deadline = self.dialog.now() + PATIENCE_SECONDS
        while True:
            ended = self.ended
            if ended:
                await asyncio.sleep(0.3)  # for the last of the audio to be in the past
            if found := condition():
                return found
            assert not ended, f"the call of {self.number} ended with no {awaited}"
            assert self.dialog.now() < deadline, f"{self.number} got no {awaited}"
            await asyncio.sleep(every)
