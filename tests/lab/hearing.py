"""Finding tones and the agent's own phrases in the audio that reached a phone.

Whisper would need the cores that the calls under test are using, so a phrase is found by
comparing spectra with the same rendering that the server plays.
"""

import itertools
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from threadpoolctl import ThreadpoolController

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import locate_weights
from bridge.engines.piper import Voice
from bridge.engines.pool import VOICE_VARIATION
from bridge.language import load_language

RATE = 8000
_THREADS = ThreadpoolController()
_TONE_WINDOW = RATE // 5
_PURITY = 0.9  # the share of a window's power at one pitch; speech is never so steady
_WINDOW, _HOP = 400, 160
_LEAST_LIKENESS = 0.6  # other phrases in the same voice reach about 0.35


def tone(hertz, seconds, rate=RATE):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)).astype(np.float32)


def tones_in(sound):
    """Their pitches in hertz, in the order in which they came."""
    windows = sound[: len(sound) // _TONE_WINDOW * _TONE_WINDOW].reshape(-1, _TONE_WINDOW)
    pitches = [
        int(power.argmax()) * RATE // _TONE_WINDOW
        for power in np.abs(np.fft.rfft(windows)) ** 2
        if power.max() > _PURITY * power.sum() > 1
    ]
    return [pitch for pitch, _ in itertools.groupby(pitches)]


def find(phrase, sound):
    """The seconds at which it starts and ends, or None."""
    wanted = spectra_of(phrase)
    if len(sound) < _WINDOW + len(wanted) * _HOP:
        return None
    heard = _spectra(sound)
    with _THREADS.limit(limits=1):  # its idle threads spin on the server's cores
        alike, places = wanted @ heard.T, len(heard) - len(wanted) + 1
    # Packets slip, so each quarter of a second may lie a little off.
    parts = [
        sum(alike[row, row : row + places] for row in range(start, min(start + 12, len(wanted))))
        for start in range(0, len(wanted), 12)
    ]
    nearby = sum(sliding_window_view(np.pad(part, 2), 5).max(axis=1) for part in parts)
    if nearby.max() < _LEAST_LIKENESS * np.sum(wanted**2):
        return None
    start = int(np.argmax(nearby + sum(parts))) * _HOP / RATE
    return start, start + len(wanted) * _HOP / RATE


@cache
def spectra_of(phrase):
    speech = _voice().render_fixed(load_language("en").speakable(phrase))
    return _spectra(pcm.resample(speech, MODEL_RATE, RATE))


@cache
def _voice():
    return Voice(locate_weights(ModelChoice(), "voice"), 1, VOICE_VARIATION)


def _spectra(sound):
    """The fine structure of each 20 ms, which has unit length unless it is silent."""
    frames = sliding_window_view(sound, _WINDOW)[::_HOP] * np.hanning(_WINDOW).astype(np.float32)
    roots = np.sqrt(np.abs(np.fft.rfft(frames)))[:, 10:170].reshape(len(frames), -1, 16)
    detail = (roots - roots.mean(axis=2, keepdims=True)).reshape(len(frames), -1)
    return detail / (np.linalg.norm(detail, axis=1, keepdims=True) + 0.5)
