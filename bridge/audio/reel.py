"""The caller's latest speech without its long pauses, to go with a message."""

from collections import deque
from collections.abc import Callable

from bridge.audio import pcm
from bridge.audio.pcm import Samples
from bridge.audio.tape import PADDING_SECONDS, Tape
from bridge.commands import Span

MOST_SECONDS = 300


class Reel:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._clips: deque[tuple[float, bytes]] = deque()  # each has the time of its end
        self._room = MOST_SECONDS * tape.rate * 2  # bytes

    def add(self, span: Span) -> None:
        # A sound that follows closely must not repeat the end of the one before.
        start = max(span.start, self._clips[-1][0] + PADDING_SECONDS) if self._clips else span.start
        clip = pcm.to_linear(self._tape.cut([Span(start, span.end)]))
        self._clips.append((span.end, clip))
        self._room -= len(clip)
        while self._room < 0:
            self._room += len(self._clips.popleft()[1])

    def since(self, seconds: float, hides: Callable[[float], bool] = lambda _: False) -> Samples:
        """`hides` is asked about the end of each sound, and makes silence of it."""
        clips = ((end, clip) for end, clip in self._clips if end > seconds)
        return pcm.from_linear(b"".join(bytes(len(c)) if hides(end) else c for end, c in clips))
