"""Turns the caller's audio into the moments at which a voice starts and pauses."""

from collections.abc import Iterator

import numpy as np
import soxr

from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.fax import FaxTone
from bridge.audio.foreground import Foreground
from bridge.audio.hum import Hum
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.audio.reel import Reel
from bridge.audio.tape import Tape
from bridge.audio.vad import Vad
from bridge.commands import Span
from bridge.events import FaxHeard, Humming, SpeechPaused, SpeechStarted

_STARTS_ABOVE = 0.5
_GOES_ON_ABOVE = 0.35
_START_SECONDS = 0.06
_PAUSE_SECONDS = 0.09
_LONGEST_FAINT_SECONDS = 0.32  # a word's soft end; any longer, and it is the background
_SOFT_END_SECONDS = 0.13
_LATEST_DETECTION_SECONDS = 0.4  # a detector can be this slow to call a loud vowel a voice
_SURELY_WORDS_SECONDS = 1.0
_HUM_SECONDS = 0.22
_FAX_WITHIN_SECONDS = 45.0
LONGEST_SOUND_SECONDS = 12.0  # then it is recognised anyway: it may be noise that never pauses

Change = SpeechStarted | Humming | SpeechPaused


class Listener:
    def __init__(self, rate: int, vad: Vad, echo: Echo) -> None:
        self.tape = Tape(rate)
        self.reel = Reel(self.tape)
        self._vad, self._echo = vad, echo
        self._foreground, self._hum, self._fax = Foreground(), Hum(), FaxTone()
        # soxr's better qualities hold back up to 100 ms, and only the detector hears this copy.
        self._resampler = soxr.ResampleStream(rate, MODEL_RATE, 1, quality="QQ")
        self._unjudged = pcm.silence(0, MODEL_RATE)
        self._position = 0.0
        self._onset: float | None = None
        self._last_voiced = self._last_strong = self._loud_since = 0.0
        self._speaking = self._humming = False

    def hear(self, samples: Samples) -> Iterator[Change | FaxHeard]:
        samples = self._echo.removed_from(samples, self.tape.rate)
        self.tape.append(samples)
        self._unjudged = np.concatenate([self._unjudged, self._resampler.resample_chunk(samples)])
        while len(self._unjudged) >= self._vad.window:
            window, self._unjudged = np.split(self._unjudged, [self._vad.window])
            if self._position < _FAX_WITHIN_SECONDS and self._fax.is_heard_in(window):
                yield FaxHeard()
            if change := self._judge(window):
                yield change

    def _judge(self, window: Samples) -> Change | None:
        began, now = self._position, self._position + len(window) / MODEL_RATE
        self._position = now
        level, voice = pcm.level(window), self._vad.probability(window)
        voiced = voice > (_GOES_ON_ABOVE if self._speaking else _STARTS_ABOVE)
        is_echo = self._echo.could_be_echo(window)
        stands_out = self._foreground.stands_out(now, level, voice) and not is_echo
        strong = voiced and stands_out
        if self._onset is None and not stands_out:
            self._loud_since = now
        if strong or not self._speaking:
            self._foreground.learn(now, level, of_caller=strong)
        if voiced:
            self._last_voiced = now
        if strong:
            self._last_strong = now
            if self._onset is None:
                self._onset, self._hum = began, Hum()
            self._hum.add(window)
        if self._onset is None:
            return None
        if self._speaking:
            return self._pause(self._onset, now) or self._hum_change(now - self._onset)
        if not voiced or now - self._last_strong > _START_SECONDS:
            self._onset = None
        elif strong and now - self._onset >= _START_SECONDS:
            self._speaking, self._humming = True, False
            return SpeechStarted()
        return None

    def _pause(self, onset: float, now: float) -> SpeechPaused | None:
        if now - self._last_voiced >= _PAUSE_SECONDS:
            end = self._last_voiced
        elif now - self._last_strong >= _LONGEST_FAINT_SECONDS:
            end = self._last_strong + _SOFT_END_SECONDS
        elif now - onset >= LONGEST_SOUND_SECONDS:
            end = now
        else:
            return None
        start = onset
        if end - onset >= _SURELY_WORDS_SECONDS:  # the rest of a sneeze would only invite words
            start = min(onset, max(self._loud_since, onset - _LATEST_DETECTION_SECONDS))
        self._onset, self._speaking, self._loud_since = None, False, now
        self.reel.add(span := Span(start, end))
        return SpeechPaused(span, now - end, self._hum.so_far)

    def _hum_change(self, lasted: float) -> Change | None:
        was, self._humming = self._humming, self._hum.so_far and lasted >= _HUM_SECONDS
        if was == self._humming:
            return None
        return Humming() if self._humming else SpeechStarted()
