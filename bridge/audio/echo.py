"""Telling the agent's own echo from the caller, by how loud an echo could be just now."""

from collections import deque

from bridge.audio import pcm
from bridge.audio.pcm import FRAME_SECONDS, Samples

_LONGEST_ECHO_FRAMES = round(0.56 / FRAME_SECONDS)
_LOUDEST_RETURN = 0.2  # -14 dB, assumed until the line has been measured
_MARGIN = 1.5
_SPEAKING_LEVEL = 0.03


class EchoGate:
    def __init__(self) -> None:
        self._played: deque[float] = deque([0.0], maxlen=_LONGEST_ECHO_FRAMES)
        self._returns: deque[float] = deque([_LOUDEST_RETURN], maxlen=8)
        self._frames_measured = 0
        self._loudest_played = 0.0
        self._loudest_heard = 0.0

    def played(self, frame: Samples) -> None:
        self._played.append(pcm.level(frame))
        if max(self._played) < _SPEAKING_LEVEL:
            return
        # A measure lasts twice the longest delay: what its first half plays echoes inside it.
        if self._frames_measured < _LONGEST_ECHO_FRAMES:
            self._loudest_played = max(self._loudest_played, self._played[-1])
        self._frames_measured += 1
        if self._frames_measured == 2 * _LONGEST_ECHO_FRAMES:
            if self._loudest_played > _SPEAKING_LEVEL:
                self._returns.append(self._loudest_heard / self._loudest_played)
            self._frames_measured, self._loudest_played, self._loudest_heard = 0, 0.0, 0.0

    def could_be_echo(self, heard: Samples) -> bool:
        level, loudest_lately = pcm.level(heard), max(self._played)
        if loudest_lately >= _SPEAKING_LEVEL:
            self._loudest_heard = max(self._loudest_heard, level)
        # A caller who talks only adds to a measure, so a low one is the line's own.
        line_return = sorted(self._returns)[len(self._returns) // 3]
        return level < min(line_return, _LOUDEST_RETURN) * _MARGIN * loudest_lately
