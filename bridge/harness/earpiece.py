"""The audio that reached the caller, laid out by when a phone would have played it."""

from collections.abc import Iterable

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import Samples

Span = tuple[float, float]  # a start and an end

AUDIBLE_LEVEL = 0.004
JITTER_BUFFER_SECONDS = 0.04
_LONGEST_DROPOUT_SECONDS = 1.0  # an agent that sends nothing for longer has just stopped talking
_MOST_CATCH_UP_SECONDS = 0.2


class Earpiece:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.dropouts = 0  # times that a frame came too late in the middle of speech
        self.sounds: list[Span] = []  # each audible frame
        self._samples = pcm.silence(60, rate)
        self._playhead = 0.0
        self._in_speech = False

    def receive(self, samples: Samples, arrived: float) -> None:
        audible = pcm.level(samples) > AUDIBLE_LEVEL
        late = arrived - self._playhead
        if not samples.any() and -_MOST_CATCH_UP_SECONDS < late < -len(samples) / self.rate:
            return  # as a phone does, use silence to shed the delay that a late burst built up
        if self._in_speech and audible and JITTER_BUFFER_SECONDS < late < _LONGEST_DROPOUT_SECONDS:
            self.dropouts += 1
        if late > (JITTER_BUFFER_SECONDS if self._in_speech else 0):
            self._playhead = arrived
        start = round(self._playhead * self.rate)
        if start + len(samples) > len(self._samples):
            self._samples = np.pad(self._samples, (0, start + len(samples)))
        self._samples[start : start + len(samples)] = samples
        began, self._playhead = self._playhead, self._playhead + len(samples) / self.rate
        self._in_speech = audible
        if audible:
            self.sounds.append((began, self._playhead))

    def between(self, start: float, end: float) -> Samples:
        first, length = round(start * self.rate), round((end - start) * self.rate)
        return pcm.stretch(self._samples, first, length)

    def bursts(self, start: float, end: float, apart: float) -> list[Span]:
        """The stretches of sound in that time that have `apart` seconds of quiet between them."""
        return joined((sound for sound in self.sounds if start <= sound[0] < end), apart)


def joined(spans: Iterable[Span], apart: float) -> list[Span]:
    """With those made one that have less than `apart` seconds between them."""
    whole: list[Span] = []
    for began, ended in sorted(spans):
        if whole and began - whole[-1][1] < apart:
            began, ended = whole[-1][0], max(ended, whole.pop()[1])
        whole.append((began, ended))
    return whole
