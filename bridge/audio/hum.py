"""Telling a hum from words while it lasts: it is dark, and its colour does not change."""

import numpy as np

from bridge.audio.pcm import MODEL_RATE, Samples

_BANDS_HZ = np.array([80, 450, 900, 1600, 3400])
_LEAST_DARK_SHARE = 0.7  # of the energy, in the lowest band
_MOST_CHANGE = 0.16  # in any band's share of the amplitude
_RISING_WINDOWS = 1
_FEWEST_WINDOWS = 3


class Hum:
    """Follows one sound from its onset."""

    def __init__(self) -> None:
        self._colours: list[Samples] = []
        self._changed = False

    @property
    def so_far(self) -> bool:
        return not self._changed and len(self._colours) >= _RISING_WINDOWS + _FEWEST_WINDOWS

    def add(self, window: Samples) -> None:
        if self._changed:
            return
        power = np.abs(np.fft.rfft(window * np.hanning(len(window)))) ** 2
        bands = np.add.reduceat(power, _BANDS_HZ * len(window) // MODEL_RATE)[:-1]
        self._colours.append(colour := np.sqrt(bands / (bands.sum() + 1e-12)))
        if len(self._colours) > _RISING_WINDOWS:
            change = np.abs(colour - self._colours[_RISING_WINDOWS]).max()
            self._changed = colour[0] ** 2 < _LEAST_DARK_SHARE or change > _MOST_CHANGE
