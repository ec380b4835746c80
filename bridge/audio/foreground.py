"""Whether a voice stands out as the caller's: a detector also hears the next table, and a radio."""

from collections import deque
from statistics import median

_BACKGROUND_WINDOWS = 60  # about two seconds
_ABOVE_BACKGROUND = 2.0  # 6 dB
_CALLER_WINDOWS = 150
_FEWEST_CALLER_WINDOWS = 20
_BELOW_CALLER = 0.125  # -18 dB from their louder vowels
_CALLER_FORGOTTEN_SECONDS = 8.0  # they may have moved, or handed the phone on
_UNMISTAKABLE = 0.88  # babble stays below this


class Foreground:
    def __init__(self) -> None:
        self._background: deque[float] = deque([0.0], maxlen=_BACKGROUND_WINDOWS)
        self._caller: deque[float] = deque(maxlen=_CALLER_WINDOWS)
        self._caller_heard_at = 0.0

    def stands_out(self, now: float, level: float, voice: float) -> bool:
        """`voice` is the detector's probability for this window."""
        if now - self._caller_heard_at > _CALLER_FORGOTTEN_SECONDS:
            self._caller.clear()
        if len(self._caller) >= _FEWEST_CALLER_WINDOWS:
            louder_vowels = sorted(self._caller)[len(self._caller) * 3 // 4]
            if level < louder_vowels * _BELOW_CALLER:
                return False
        margin = 1.0 if voice > _UNMISTAKABLE else _ABOVE_BACKGROUND
        return level > median(self._background) * margin

    def learn(self, now: float, level: float, *, of_caller: bool) -> None:
        if of_caller:
            self._caller.append(level)
            self._caller_heard_at = now
        else:
            self._background.append(level)
