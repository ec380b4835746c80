"""When the caller's last sound really was. The voice detector can be a tenth of a second out."""

from collections import deque

from bridge.audio import pcm
from bridge.audio.pcm import Samples

_REMEMBERED_FRAMES = 250
_EARLIEST_SECONDS = 0.3  # before the detector's end
SOFT_TAIL_SECONDS = 0.12  # a last "s" or "t" can go on that long after the pause is noticed
_ABOVE_THE_BACKGROUND = 2.5
_FAINTEST_LEVEL = 0.0005


class SoundEnds:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, float]] = deque(maxlen=_REMEMBERED_FRAMES)

    def heard(self, at: float, samples: Samples) -> None:
        if len(samples):
            self._frames.append((at, pcm.level(samples)))

    def near(self, detected: float, until: float) -> float | None:
        """When the last frame that stood out from the background arrived."""
        levels = sorted(level for _, level in self._frames) or [0.0]
        bar = max(_FAINTEST_LEVEL, _ABOVE_THE_BACKGROUND * levels[len(levels) // 20])
        loud = (at for at, level in reversed(self._frames) if level > bar and at <= until)
        last = next(loud, None)
        return last if last is not None and last > detected - _EARLIEST_SECONDS else None
