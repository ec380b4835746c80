"""Progress as whole lines, which read the same on a terminal, in a log and beside other work."""

import time
from collections.abc import Callable

SECONDS_BETWEEN_LINES = 5


class Progress:
    def __init__(self, show: Callable[[str], object] = lambda line: None) -> None:
        self._show = show
        self._step = ""
        self._shown_at = 0.0

    def begin(self, step: str) -> None:
        self._step = step
        self._line(step)

    def reach(self, done: int, total: int) -> None:
        if time.monotonic() - self._shown_at >= SECONDS_BETWEEN_LINES:
            self._line(f"{self._step}: {done / total:.0%}")

    def _line(self, text: str) -> None:
        self._shown_at = time.monotonic()
        self._show(text)
