"""The last moments of a stream of audio, at a chosen rate and with nothing held back."""

from math import gcd

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import Samples


class Recent:
    def __init__(self, seconds: float, rate: int) -> None:
        self.samples = pcm.silence(seconds, rate)
        self.end = 0  # how many samples the stream has had

    def append(self, samples: Samples) -> None:
        self.samples = np.concatenate([self.samples, samples])[len(samples) :]
        self.end += len(samples)

    def before(self, end: int, length: int) -> Samples:
        """With silence for what is forgotten or still to come."""
        start = end - length - (self.end - len(self.samples))
        return pcm.stretch(self.samples, start, length)


class PromptResampler:
    """For whole frames. soxr either aliases or holds back more than a short echo's delay."""

    def __init__(self, rate: int, new_rate: int) -> None:
        self._up, self._down = new_rate // gcd(rate, new_rate), rate // gcd(rate, new_rate)
        width = max(self._up, self._down)
        places = np.arange(-16 * width, 16 * width + 1)
        low_pass = np.sinc(places / width) * np.hanning(len(places)) * self._up / width
        self._low_pass = low_pass.astype(np.float32)
        self._tail = np.zeros(len(places) - 1, np.float32)

    def convert(self, frame: Samples) -> Samples:
        if self._up == self._down:
            return frame
        spread = np.zeros(len(self._tail) + len(frame) * self._up, np.float32)
        spread[: len(self._tail)], spread[len(self._tail) :: self._up] = self._tail, frame
        self._tail = spread[-len(self._tail) :]
        return np.convolve(spread, self._low_pass, "valid")[:: self._down]
