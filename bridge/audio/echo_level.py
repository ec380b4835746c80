"""How loud a line's echo can be, from levels alone: it holds whatever the line distorts."""

from collections import deque

SPEAKING_LEVEL = 0.03
_LONGEST_ECHO_WINDOWS = 18
_WINDOWS_A_MEASURE = 10
_ASSUMED_RETURN = 0.2  # -14 dB, until the line has been measured
_LOUDEST_RETURN = 0.6  # any louder is the caller


class LineReturn:
    def __init__(self) -> None:
        self.gain = _ASSUMED_RETURN
        self._played: deque[float] = deque([0.0], maxlen=_LONGEST_ECHO_WINDOWS)
        self._heard: deque[float] = deque(maxlen=_LONGEST_ECHO_WINDOWS)
        self._bounds: list[float] = []
        self._measures: deque[float] = deque([_ASSUMED_RETURN], maxlen=8)

    def note(self, played: float, heard: float) -> None:
        """Takes the two levels during one window."""
        self._heard.append(heard)
        if self._played[0] > SPEAKING_LEVEL:
            # Its echo has come by now, and was no louder than the loudest thing heard since.
            self._bounds.append(max(self._heard) / self._played[0])
        self._played.append(played)
        if len(self._bounds) == _WINDOWS_A_MEASURE:
            if min(self._bounds) < _LOUDEST_RETURN:
                self._measures.append(min(self._bounds))
                # A caller who talks only adds to a measure, so a low one is the line's own.
                self.gain = sorted(self._measures)[len(self._measures) // 3]
            self._bounds.clear()


def with_margin(gain: float) -> float:
    """Wide for a faint echo, but narrow where that would shut out a caller of usual loudness."""
    return max(1.5 * gain, min(3 * gain, 1.5 * _ASSUMED_RETURN))
