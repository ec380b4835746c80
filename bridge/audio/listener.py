"""Turns the caller's audio into the moments at which a voice starts and pauses."""

from collections.abc import Iterator

import numpy as np
import soxr

from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.audio.tape import Tape
from bridge.audio.vad import Vad
from bridge.commands import Span
from bridge.events import SpeechPaused, SpeechStarted

_STARTS_ABOVE = 0.5
_GOES_ON_ABOVE = 0.35
_START_SECONDS = 0.06
_PAUSE_SECONDS = 0.09
LONGEST_SOUND_SECONDS = 12.0  # then it is recognised anyway: it may be noise that never pauses

Change = SpeechStarted | SpeechPaused


class Listener:
    def __init__(self, rate: int, vad: Vad, echo: Echo) -> None:
        self.tape = Tape(rate)
        self._vad, self._echo = vad, echo
        # soxr's better qualities hold back up to 100 ms, and only the detector hears this copy.
        self._resampler = soxr.ResampleStream(rate, MODEL_RATE, 1, quality="QQ")
        self._unjudged = pcm.silence(0, MODEL_RATE)
        self._position = 0.0
        self._onset: float | None = None
        self._last_voiced = 0.0
        self._speaking = False

    def hear(self, samples: Samples) -> Iterator[Change]:
        samples = self._echo.removed_from(samples, self.tape.rate)
        self.tape.append(samples)
        self._unjudged = np.concatenate([self._unjudged, self._resampler.resample_chunk(samples)])
        while len(self._unjudged) >= self._vad.window:
            window, self._unjudged = np.split(self._unjudged, [self._vad.window])
            if change := self._judge(window):
                yield change

    def _judge(self, window: Samples) -> Change | None:
        began, self._position = self._position, self._position + len(window) / MODEL_RATE
        threshold = _GOES_ON_ABOVE if self._speaking else _STARTS_ABOVE
        voiced = self._vad.probability(window) > threshold
        if self._echo.could_be_echo(window) and not self._speaking:
            voiced = False
        if voiced:
            self._last_voiced = self._position
            self._onset = began if self._onset is None else self._onset
        if self._onset is None:
            return None
        quiet = self._position - self._last_voiced
        lasted = self._position - self._onset
        if self._speaking:
            if quiet >= _PAUSE_SECONDS or lasted >= LONGEST_SOUND_SECONDS:
                span, self._onset, self._speaking = (
                    Span(self._onset, self._last_voiced),
                    None,
                    False,
                )
                return SpeechPaused(span, quiet)
        elif not voiced:
            self._onset = None
        elif lasted >= _START_SECONDS:
            self._speaking = True
            return SpeechStarted()
        return None
