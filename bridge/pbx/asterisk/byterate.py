"""Telling a stream's real codec from its pace, since Asterisk labels several of them alike."""

_BACKLOG_SECONDS = 0.1  # frames that queued before we looked arrive too fast to be counted
_WINDOW_SECONDS = 0.5
_GAP_SECONDS = 0.2  # hold, keys and silence suppression all stop the frames
_TOLERANCE = 1.25
_BYTE_RATES = (8000, 16000, 32000)


class ByteRateMeter:
    """Settles on `expected` after one steady window, and on another rate after two in a row."""

    def __init__(self, expected: int) -> None:
        self.expected = expected
        self.settled: int | None = None
        self._suspected: int | None = None
        self._last_arrival = float("-inf")
        self._counting_from = 0.0
        self._window_start = 0.0
        self._bytes = 0

    def count(self, size: int, now: float) -> None:
        if self.settled is not None:
            return
        if now - self._last_arrival > _GAP_SECONDS:
            self._counting_from = now + _BACKLOG_SECONDS
        self._last_arrival = now
        if now < self._counting_from:
            self._window_start, self._bytes = now, 0
            return
        self._bytes += size
        if now - self._window_start >= _WINDOW_SECONDS:
            self._judge(self._bytes / (now - self._window_start))
            self._window_start, self._bytes = now, 0

    def _judge(self, measured: float) -> None:
        near = (rate for rate in _BYTE_RATES if 1 / _TOLERANCE < measured / rate < _TOLERANCE)
        rate = next(near, None)
        if rate in (self.expected, self._suspected):
            self.settled = rate
        self._suspected = rate
