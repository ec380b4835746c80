"""Hearing a fax machine call: it sends half a second of 1100 Hz every 3.5 s (ITU-T T.30)."""

import math

import numpy as np

from bridge.audio.pcm import MODEL_RATE, Samples

_HERTZ, _HERTZ_TOLERANCE = 1100, 45
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.3, 0.66
_PERIOD_SECONDS, _PERIOD_TOLERANCE = 3.5, 0.18
_LOST_PACKET_SECONDS = 0.1
_BAND_HERTZ = 70  # a window this short smears a tone
_LEAST_SHARE = 0.7  # of the power; the rest may be noise, or the echo of the greeting
_LEAST_POWER = 0.002**2
_RESOLUTION = 2048


class FaxTone:
    """It takes two beeps at the right distance: one alone may be a doorbell."""

    def __init__(self) -> None:
        self._now = self._last_heard = 0.0
        self._began: float | None = None
        self._last_beep = -math.inf

    def is_heard_in(self, window: Samples) -> bool:
        """To be asked of every window, in order."""
        start, self._now = self._now, self._now + len(window) / MODEL_RATE
        if _is_the_tone(window):
            self._began, self._last_heard = start if self._began is None else self._began, self._now
        if self._began is None or self._now - self._last_heard <= _LOST_PACKET_SECONDS:
            return False
        began, self._began = self._began, None
        if not _SHORTEST_SECONDS <= self._last_heard - began <= _LONGEST_SECONDS:
            return False
        apart, self._last_beep = began - self._last_beep, began
        return abs(apart / _PERIOD_SECONDS - 1) <= _PERIOD_TOLERANCE


def _is_the_tone(window: Samples) -> bool:
    if np.dot(window, window) < _LEAST_POWER * len(window):
        return False
    power = np.abs(np.fft.rfft(window * np.hanning(len(window)), _RESOLUTION)) ** 2
    away = np.abs(np.fft.rfftfreq(_RESOLUTION, 1 / MODEL_RATE) - _HERTZ)
    in_band = power[away <= _HERTZ_TOLERANCE + _BAND_HERTZ].sum()
    return bool(away[power.argmax()] <= _HERTZ_TOLERANCE and in_band > _LEAST_SHARE * power.sum())
