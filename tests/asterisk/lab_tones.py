"""Finding steady tones, such as ringback, in the audio that a caller received."""

import itertools

import numpy as np
from lab_softphone import RATE

from bridge.audio.pcm import Samples

_WINDOW = RATE // 5
_PURITY = 0.95  # the share of a window's power at one pitch; speech is never so steady


def tone(hertz: int, seconds: float) -> Samples:
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE)).astype(np.float32)


def tones_in(sound: Samples) -> list[int]:
    """Their pitches in hertz, in the order in which they came."""
    return [pitch for pitch, _ in itertools.groupby(filter(None, _pitches(sound)))]


def before_tones(sound: Samples) -> Samples:
    """Whisper makes words up when it is given a tone."""
    windows = len(list(itertools.takewhile(lambda pitch: not pitch, _pitches(sound))))
    return sound[: windows * _WINDOW]


def _pitches(sound: Samples) -> list[int]:
    """One for each window, or 0 where it holds no pure tone."""
    windows = sound[: len(sound) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)
    return [
        int(power.argmax()) * RATE // _WINDOW if power.max() > _PURITY * power.sum() > 1 else 0
        for power in np.abs(np.fft.rfft(windows)) ** 2
    ]
