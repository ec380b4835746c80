"""Audio as float samples between -1 and 1, and the ways it is written on a wire."""

import warnings

import numpy as np
import soxr
from numpy.typing import NDArray

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import audioop  # from Python 3.13 the audioop-lts package provides it

Samples = NDArray[np.float32]

FRAME_SECONDS = 0.02
MODEL_RATE = 16000
_FULL_SCALE = 32768


def from_linear(payload: bytes) -> Samples:
    return np.frombuffer(payload, "<i2").astype(np.float32) / np.float32(_FULL_SCALE)


def to_linear(samples: Samples) -> bytes:
    return np.clip(samples * _FULL_SCALE, -_FULL_SCALE, _FULL_SCALE - 1).astype("<i2").tobytes()


def from_ulaw(payload: bytes) -> Samples:
    return from_linear(audioop.ulaw2lin(payload, 2))


def to_ulaw(samples: Samples) -> bytes:
    return audioop.lin2ulaw(to_linear(samples), 2)


def from_alaw(payload: bytes) -> Samples:
    return from_linear(audioop.alaw2lin(payload, 2))


def to_alaw(samples: Samples) -> bytes:
    return audioop.lin2alaw(to_linear(samples), 2)


def resample(samples: Samples, rate: int, new_rate: int) -> Samples:
    resampled: Samples = samples if rate == new_rate else soxr.resample(samples, rate, new_rate)
    return resampled


def silence(seconds: float, rate: int) -> Samples:
    return np.zeros(round(seconds * rate), np.float32)


def stretch(samples: Samples, start: int, length: int) -> Samples:
    """With silence for whatever lies outside `samples`. It may be a view of them."""
    known = samples[max(start, 0) : max(start + length, 0)]
    if len(known) == length:
        return known
    return np.pad(known, (min(max(-start, 0), length), length))[:length]


def level(samples: Samples) -> float:
    """Root mean square."""
    return float(np.sqrt(np.dot(samples, samples) / len(samples)))


def frame_levels(samples: Samples, frame_length: int) -> Samples:
    """The level of each whole frame."""
    frames = samples[: len(samples) // frame_length * frame_length].reshape(-1, frame_length)
    levels: Samples = np.sqrt(np.mean(frames * frames, axis=1))
    return levels
