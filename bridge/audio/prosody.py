"""How a stretch of speech ends: its pitch, its loudness, and how drawn out its last sound is."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bridge.audio import pcm
from bridge.audio.pcm import Samples

_RATE = 8000
_FRAME, _HOP = 320, 80  # 40 ms, every 10 ms
_LISTENED_SECONDS = 3
_LAGS = np.arange(_RATE // 400, _RATE // 65)
_VOICED_ABOVE = 0.55
_AUDIBLE_DB = -30.0
_WINDOW = np.hanning(_FRAME).astype(np.float32)


class Prosody(NamedTuple):
    """Pitch is in semitones and loudness in dB, both against the speaker's own."""

    pitch: float
    pitch_slope: float
    pitch_movement: float  # a level tone holds the floor; a rise or a fall yields it
    loudness: float
    earlier_loudness: float
    fade_seconds: float  # from the last peak
    voiceless_seconds: float  # at the very end
    drawn_out_seconds: float
    periodicity: float  # a voice creaks as it finishes
    change: float  # of the spectrum, which stands still in a drawn-out sound


def prosody(samples: Samples, rate: int) -> Prosody:
    audio = pcm.resample(samples[-_LISTENED_SECONDS * rate :], rate, _RATE)
    frames = sliding_window_view(np.pad(audio, (4 * _FRAME, 0)), _FRAME)[::_HOP] * _WINDOW
    power = np.abs(np.fft.rfft(frames, 2 * _FRAME)) ** 2 + 1e-12
    loudness = 10 * np.log10(power.sum(axis=1))
    loudness -= np.percentile(loudness, 95)
    end = np.flatnonzero(loudness > _AUDIBLE_DB)[-1] + 1
    power, loudness = power[:end], np.maximum(loudness[:end], 2 * _AUDIBLE_DB)

    correlation = np.fft.irfft(power)
    # Dividing out only part of the window's own decay favours the true period over its multiples.
    peaks = correlation[:, _LAGS] / correlation[:, :1] / (1 - _LAGS / _FRAME * 0.9)
    periodicity = peaks.max(axis=1)
    voiced = np.flatnonzero((periodicity > _VOICED_ABOVE) & (loudness > _AUDIBLE_DB))
    voiced = voiced if len(voiced) else np.array([end - 1])
    semitones = -12 * np.log2(_LAGS[peaks[voiced].argmax(axis=1)])
    semitones = np.clip(semitones - np.median(semitones), -9, 9)
    last, before = np.median(semitones[-8:]), np.median(semitones[-24:][:12])

    shape = np.sqrt(np.add.reduceat(power, np.arange(0, _FRAME, 20), axis=1))
    shape /= np.linalg.norm(shape, axis=1, keepdims=True)
    unlike_last = np.flatnonzero(shape[: voiced[-1]] @ shape[voiced[-6:][0]] < 0.9)
    loud = np.flatnonzero(loudness > loudness[-40:].max() - 4)
    return Prosody(
        pitch=float(last),
        pitch_slope=float(last - before),
        pitch_movement=float(abs(last - before)),
        loudness=float(loudness[-25:].max()),
        earlier_loudness=float(loudness[-60:].mean()),
        fade_seconds=float(end - loud[-1]) * _HOP / _RATE,
        voiceless_seconds=min(float(end - voiced[-1]) * _HOP / _RATE, 0.5),
        drawn_out_seconds=min(float(voiced[-1] - unlike_last.max(initial=0)) * _HOP / _RATE, 0.6),
        periodicity=float(periodicity[-20:].mean()),
        change=float(np.abs(np.diff(shape[-30:], axis=0)).sum() / 30),
    )
