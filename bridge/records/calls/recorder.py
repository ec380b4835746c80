"""What a live call tells its record. It runs on the event loop, and leaves the disk to the scribe.

It is there even when no record is kept, since logs and messages are masked as well.
"""

import contextlib
import json
import logging
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from bridge.agent import Agent
from bridge.audio.pcm import Samples
from bridge.commands import Command
from bridge.core import Core
from bridge.events import Event, SpeechPaused, SpeechStarted
from bridge.records.calls.heading import Heading
from bridge.records.calls.masking.watch import Watch
from bridge.records.calls.playback import Playback
from bridge.records.calls.recording import AGENT, CALLER, Unwritten
from bridge.records.calls.scribe import Scribe
from bridge.records.calls.sound_ends import SOFT_TAIL_SECONDS, SoundEnds
from bridge.records.calls.steps import Json, Observation, Rendered, SoundEnded, Step, encode_step
from bridge.records.calls.writing import Audio, Writing
from bridge.records.memo import Memo

log = logging.getLogger(__name__)

HELD_BACK_SECONDS = 60  # audio waits that long, as later words may show that it was secret
MOST_STEPS, MOST_LOG_LINES = 50_000, 2_000
_WRITTEN_EVERY_SECONDS = 2
_STEPS_A_SECOND_OF_AUDIO = 32  # which take as much memory


class Recorder:
    """This one keeps no record."""

    def __init__(self, agent: Agent, core: Core | None = None) -> None:
        self._core, self._watch = core, Watch(agent, core)
        self._is_blind = False  # the watch failed, so nothing can be taken to be harmless

    def handled(self, at: float, event: Event, commands: Sequence[Command]) -> None:
        with self._guarded():
            remarks = (*(self._core.remarks if self._core else ()), *self._observed(at, event))
            due = self._core.deadline if self._core else None
            step = Step(at, event, tuple(commands), remarks, due=due)
            if self._core and not self._is_blind:
                with self._guarded():  # the journal must have this step even so
                    self._watch.follow(step)
            self._keep(step)
            if log.isEnabledFor(logging.DEBUG):
                log.debug("%s", _in_a_line(self._watch.mask.cautious(encode_step(step))))

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - no fault of a record's may end a call
            if not self._is_blind:
                log.warning("this call's record will have no numbers: %s", type(error).__name__)
            self._is_blind = True

    def masked(self, text: str) -> str:
        mask = self._watch.mask
        return mask.text(text, mask.secrecy.caution) if self._is_blind else mask.text(text)

    def masked_memo(self, memo: Memo) -> Memo:
        """Its values are what it was left for, so they lose only card numbers."""
        values = {name: self._watch.without_cards(name, each) for name, each in memo.values.items()}
        return replace(memo, values=values, words=self.masked(memo.words))

    def hides_sound(self, end: float) -> bool:
        return self._is_blind or self._watch.hides_sound(end)

    def logged(self, level: str, text: str) -> None:
        pass

    def rendered(self, at: float, job: int) -> None:
        pass

    def heard(self, at: float, samples: Samples, rate: int) -> None:
        pass

    def played(self, at: float, frame: Samples, rate: int) -> None:
        pass

    def finish(self) -> None:
        pass

    def _observed(self, at: float, event: Event) -> Sequence[Observation]:
        return ()

    def _keep(self, step: Step) -> None:
        pass


def _in_a_line(step: Json) -> str:
    """Long fractions are rounded, or they would be masked as card numbers."""
    step["event"].get("transcript", {}).pop("cues", None)
    rounded = json.loads(json.dumps(step), parse_float=lambda text: round(float(text), 3))
    return json.dumps(rounded, ensure_ascii=False)


class KeptRecorder(Recorder):
    def __init__(
        self,
        heading: Heading,
        agent: Agent,
        core: Core,
        scribe: Scribe,
        with_audio: bool,
        on_finish: Callable[["KeptRecorder"], None],
    ) -> None:
        super().__init__(agent, core)
        self._scribe, self._writing = scribe, Writing(heading, scribe)
        self._with_audio, self._on_finish = with_audio, on_finish
        self._began, self._now, self._written_at = time.monotonic(), 0.0, 0.0
        self._steps: list[Step] = []
        self._log: list[Json] = []
        self._rendered: list[Observation] = []
        self._sound_ends, self._playback = SoundEnds(), Playback()
        self._pause: tuple[float, float] | None = None  # detected, and when its tail is over
        self._unwritten: Unwritten | None = None
        self._is_finished = False
        self._is_journalled = scribe.offer(partial(self._writing.begin, self._watch.mask))

    def logged(self, level: str, text: str) -> None:
        if len(self._log) < MOST_LOG_LINES and not self._is_finished:
            line = {"at": round(time.monotonic() - self._began, 3), "level": level, "text": text}
            self._log.append(line)
            self._journal(partial(self._writing.add_line, line, self._watch.mask))

    def rendered(self, at: float, job: int) -> None:
        self._rendered.append(Rendered(job, at))

    def heard(self, at: float, samples: Samples, rate: int) -> None:
        self._sound_ends.heard(at, samples)
        self._record(CALLER, at, samples, rate)

    def played(self, at: float, frame: Samples, rate: int) -> None:
        self._record(AGENT, at, frame, rate)

    def finish(self) -> None:
        if self._is_finished:
            return
        self._is_finished, watch, writing = True, self._watch, self._writing
        if not self._is_blind:
            with self._guarded():
                watch.close(self._now)
                self._write_audio(None)
                finish = partial(writing.finish, self._steps, self._log, watch.mask, watch.levels())
                self._scribe.offer(finish, len(self._steps))
        self._scribe.insist(writing.abandon)
        self._on_finish(self)

    def _observed(self, at: float, event: Event) -> Sequence[Observation]:
        observed, self._rendered = self._rendered, []
        if isinstance(event, SpeechStarted):
            self._pause = None
        elif isinstance(event, SpeechPaused):
            self._pause = at - event.quiet, at + SOFT_TAIL_SECONDS
        if self._pause:
            detected, until = self._pause
            is_due = at >= until or isinstance(event, SpeechPaused)
            if is_due and (end := self._sound_ends.near(detected, until)):
                observed.append(SoundEnded(end))
            self._pause = self._pause if at < until else None
        return observed

    def _keep(self, step: Step) -> None:
        self._now = max(self._now, step.at)
        self._playback.follow(step)
        if len(self._steps) < MOST_STEPS and not self._is_finished:
            self._steps.append(step)
            self._journal(partial(self._writing.add_step, step, self._watch.mask))

    def _journal(self, work: Callable[[], None]) -> None:
        """It stops at the first line that is dropped, as one with a hole could not be replayed."""
        self._is_journalled = self._is_journalled and self._scribe.offer(work)

    def _record(self, channel: int, at: float, samples: Samples, rate: int) -> None:
        if not self._with_audio or self._is_blind or self._is_finished:
            return
        self._now, self._unwritten = at, self._unwritten or Unwritten(rate)
        self._unwritten.add(channel, at, samples, rate)
        if at > self._written_at + _WRITTEN_EVERY_SECONDS:
            self._written_at = at
            with self._guarded():
                self._write_audio(at)

    def _write_audio(self, now: float | None) -> None:
        """With no `now`, all the rest, and every silence that hindsight calls for."""
        if not (unwritten := self._unwritten):
            return
        seconds = unwritten.take() if now is None else unwritten.take(now - HELD_BACK_SECONDS)
        if not (seconds and self._watch.has_heard_words):
            return
        since, stretches = 0.0 if now is None else min(seconds) - 1.0, self._playback.stretches
        first = max(0, bisect_left(stretches, since, key=lambda each: each.start) - 1)
        silences = self._watch.silences(since, now)
        audio = Audio(unwritten.rate, seconds, silences, stretches[first:])
        work = partial(self._writing.add_audio, audio, self._watch.mask)
        if not self._scribe.offer(work, len(seconds) * _STEPS_A_SECOND_OF_AUDIO) and now is None:
            only_silences = replace(audio, seconds={})
            self._scribe.insist(partial(self._writing.add_audio, only_silences, self._watch.mask))
