"""The stereo recording: seconds of audio that wait in memory, and the WAV file they go to."""

import math
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bridge.audio import pcm
from bridge.audio.pcm import Samples
from bridge.records.calls.files import open_private

CALLER, AGENT = 0, 1
Second = NDArray[np.int16]  # a column for each channel
Interval = tuple[float, float]

_MOST_DRIFT_SECONDS = 0.1  # frames come with jitter, and are joined unless they are further out
_MARGIN_SECONDS = 0.5  # round a silence, for a soft start and for echo
_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")
_FRAME_BYTES = 4


class Unwritten:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._seconds: dict[int, Second] = {}
        self._ends = [0, 0]

    def add(self, channel: int, at: float, samples: Samples, rate: int) -> None:
        left = np.frombuffer(pcm.to_linear(pcm.resample(samples, rate, self.rate)), "<i2")
        place = self._ends[channel]
        if not place or abs(place / self.rate - at) > _MOST_DRIFT_SECONDS:
            place = max(0, round(at * self.rate))
        self._ends[channel] = place + len(left)
        while len(left):
            second, offset = divmod(place, self.rate)
            if second not in self._seconds:
                self._seconds[second] = np.zeros((self.rate, 2), "<i2")
            part, left = np.split(left, [self.rate - offset])
            self._seconds[second][offset : offset + len(part), channel] = part
            place += len(part)

    def take(self, before: float = math.inf) -> dict[int, Second]:
        return {at: self._seconds.pop(at) for at in sorted(self._seconds) if at + 1 <= before}


def write(
    path: Path, rate: int, seconds: Mapping[int, Second], silences: Iterable[Interval]
) -> None:
    """A silence is made before its audio is written, and also in what was written earlier."""
    hidden = [(start - _MARGIN_SECONDS, end + _MARGIN_SECONDS) for start, end in silences]
    with open_private(path) as file:
        frames = max(0, file.seek(0, 2) - _HEADER.size) // _FRAME_BYTES
        for start, end in hidden:
            first, last = _within(start, end, rate, frames)
            file.seek(_HEADER.size + first * _FRAME_BYTES)
            for at in range(first, last, rate):
                file.write(bytes(min(rate, last - at) * _FRAME_BYTES))
        for at, second in seconds.items():
            for start, end in hidden:
                second[slice(*_within(start - at, end - at, rate, rate))] = 0
            file.seek(_HEADER.size + at * rate * _FRAME_BYTES)
            file.write(second.tobytes())
            frames = max(frames, (at + 1) * rate)
        size = frames * _FRAME_BYTES
        riff = (b"RIFF", _HEADER.size - 8 + size)
        shape = (b"WAVEfmt ", 16, 1, 2, rate, rate * _FRAME_BYTES, _FRAME_BYTES, 16)
        file.seek(0)
        file.write(_HEADER.pack(*riff, *shape, b"data", size))


def _within(start: float, end: float, rate: int, frames: int) -> tuple[int, int]:
    return int(min(max(start * rate, 0), frames)), int(min(max(end * rate, 0), frames))
