"""Hearing a fax machine call: it sends half a second of 1100 Hz every 3.5 s (ITU-T T.30)."""

import numpy as np

from bridge.audio.pcm import MODEL_RATE, Samples

_HERTZ, _HERTZ_TOLERANCE = 1100, 45
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.36, 0.66
_BAND_HERTZ = 70  # a window this short smears a tone
_LEAST_SHARE = 0.7  # of the power; the rest may be noise, or the echo of the greeting
_LEAST_POWER = 0.002**2
_RESOLUTION = 2048


class FaxTone:
    def __init__(self) -> None:
        self._seconds = 0.0

    def has_just_ended(self, window: Samples) -> bool:
        """To be asked of every window, in order. A longer tone is something else."""
        if _is_the_tone(window):
            self._seconds += len(window) / MODEL_RATE
            return False
        lasted, self._seconds = self._seconds, 0.0
        return _SHORTEST_SECONDS <= lasted <= _LONGEST_SECONDS


def _is_the_tone(window: Samples) -> bool:
    if np.dot(window, window) < _LEAST_POWER * len(window):
        return False
    power = np.abs(np.fft.rfft(window * np.hanning(len(window)), _RESOLUTION)) ** 2
    away = np.abs(np.fft.rfftfreq(_RESOLUTION, 1 / MODEL_RATE) - _HERTZ)
    in_band = power[away <= _HERTZ_TOLERANCE + _BAND_HERTZ].sum()
    return bool(away[power.argmax()] <= _HERTZ_TOLERANCE and in_band > _LEAST_SHARE * power.sum())
