"""The last minute of the caller's audio, addressed in seconds from its start."""

from collections.abc import Sequence

import numpy as np

from bridge.audio.pcm import Samples
from bridge.commands import Span

_KEPT_SECONDS = 60
# A detector misses soft first and last sounds.
_LEAD_IN_SECONDS = 0.25
_LEAD_OUT_SECONDS = 0.09  # all there is when a pause is noticed
PADDING_SECONDS = _LEAD_IN_SECONDS + _LEAD_OUT_SECONDS


class Tape:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._ring = np.zeros(_KEPT_SECONDS * rate, np.float32)
        self._length = 0

    def append(self, samples: Samples) -> None:
        self._ring.put(np.arange(self._length, self._length + len(samples)), samples, mode="wrap")
        self._length += len(samples)

    def cut(self, spans: Sequence[Span]) -> Samples:
        """The spans joined, with the long pauses between them left out: they make Whisper loop."""
        earliest = max(0, self._length - len(self._ring))
        pieces = []
        for span in spans:
            start = max(earliest, round((span.start - _LEAD_IN_SECONDS) * self.rate))
            end = min(self._length, round((span.end + _LEAD_OUT_SECONDS) * self.rate))
            pieces.append(self._ring.take(np.arange(start, end), mode="wrap"))
            earliest = max(earliest, end)
        return np.concatenate(pieces)
