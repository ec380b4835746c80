"""The synthetic caller. It goes by what it hears, and knows nothing else about the agent."""

import asyncio
import io
import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile

from bridge.audio.pcm import FRAME_SECONDS
from bridge.harness.heard import Utterance
from bridge.harness.mouth import Mouth, background, gain
from bridge.harness.network import Link
from bridge.harness.phone import Connection, Phone, dial
from bridge.harness.scenario import Scenario, Step

_KEY_SECONDS = 0.2
# A reply this short may be only a filler, so the caller gives it longer to go on.
_FILLER_SECONDS = 1.0
_AFTER_FILLER_SECONDS = 3.0
_HANG_UP_SECONDS = 3.0  # of silence, in which an agent that should end the call has to


@dataclass
class CallerTurn:
    """The steps up to one that listens. The first turn has none: it listens to the greeting."""

    steps: list[Step] = field(default_factory=list)
    began: float = 0.0
    ended: float = 0.0  # the caller's last sound
    listened_until: float = math.inf
    said: list[Utterance] = field(default_factory=list)

    @property
    def last_step(self) -> Step:
        """It holds all that the scenario says of the reply."""
        return self.steps[-1] if self.steps else Step(pause=0)

    @property
    def overlaps(self) -> bool:
        return bool(self.steps) and self.steps[0].overlap is not None

    @property
    def ends_in_silence(self) -> bool:
        """In one that is the caller's own."""
        return bool(self.steps) and self.last_step.pause is not None

    @property
    def is_owed_a_reply(self) -> bool:
        return not (self.ends_in_silence or self.last_step.aside)


@dataclass(frozen=True)
class Recording:
    phone: Phone
    turns: list[CallerTurn]

    def wav(self) -> bytes:
        """The caller on the left and the agent on the right."""
        phone = self.phone
        sent = np.concatenate(phone.sent)
        heard = phone.earpiece.between(0, len(sent) / phone.rate)
        file = io.BytesIO()
        soundfile.write(file, np.column_stack([sent, heard]), phone.rate, format="WAV")
        return file.getvalue()

    def write_wav(self, path: Path) -> None:
        path.write_bytes(self.wav())


class SyntheticCaller:
    def __init__(self, scenario: Scenario, mouth: Mouth, take: int = 0) -> None:
        """Each take is another rendering of the words, with other noise and other packets lost."""
        self._scenario, self._take = scenario, take
        self._sounds = [mouth.sound_of(step, scenario.voice, take) for step in scenario.step]
        self._background = background(scenario.noise, take) * np.float32(gain(scenario.level))

    async def call(self, to: Connection) -> Recording:
        """Steps that come after the agent has hung up are still turns, with no reply."""
        turns = [CallerTurn()]
        listening = True
        link = Link(self._scenario.network, self._take)
        async with dial(to, self._background, self._scenario.echo, link) as phone:
            for step, sound in zip(self._scenario.step, self._sounds, strict=True):
                if listening:
                    await self._listen(phone, turns[-1], step.overlap)
                    now = turns[-1].listened_until = phone.now()
                    turns.append(CallerTurn(began=now, ended=now))
                turn, listening = turns[-1], step.listen
                turn.steps.append(step)
                began = phone.now()
                if sound is not None:
                    turn.ended = await phone.speak(sound * np.float32(gain(self._scenario.level)))
                for key in step.press or "":
                    await asyncio.sleep(_KEY_SECONDS)
                    phone.press(key)
                    turn.ended = phone.now()
                await asyncio.sleep(step.pause or 0)
                if step.pause is None and turn.ended > began:
                    turn.said.append(Utterance("caller", began, turn.ended, step.description))
            if listening:
                await self._listen(phone, turns[-1], None)
        return Recording(phone, turns)

    async def _listen(self, phone: Phone, turn: CallerTurn, overlap: float | None) -> None:
        """Until the reply is over, or has run for `overlap` seconds, or is not going to come."""
        scenario, sounds, since = self._scenario, phone.earpiece.sounds, turn.ended
        give_up_at = phone.now() + scenario.gives_up_after
        first = None
        while not phone.hung_up_on:
            if first is None and sounds and sounds[-1][0] >= since:
                first = next(began for began, _ in sounds if began >= since)
            if first is None:
                until = give_up_at
            elif overlap is not None:
                until = first + overlap
            else:
                last = sounds[-1][1]
                brief = last - first < _FILLER_SECONDS
                until = last + (_AFTER_FILLER_SECONDS if brief else scenario.reply_ends_after)
                if turn.last_step.ends_the_call:
                    until = max(until, last + _HANG_UP_SECONDS)
                until = min(until, give_up_at + 60)  # an agent that never stops
            if phone.now() >= until:
                return
            await asyncio.sleep(FRAME_SECONDS)
