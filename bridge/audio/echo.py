"""Telling the agent's own echo from the caller: subtract it, then gate what is left by level."""

from collections import deque

from bridge.audio import pcm
from bridge.audio.echo_canceller import Canceller
from bridge.audio.echo_level import LineReturn, with_margin
from bridge.audio.pcm import FRAME_SECONDS, MODEL_RATE, Samples
from bridge.audio.recent import PromptResampler

_LONGEST_ECHO_FRAMES = round(0.6 / FRAME_SECONDS)
_MOST_TRUSTED_REMOVAL = 0.1  # -20 dB
_MOSTLY_REMOVED = 0.4
_EAGER_JUMP_CHECKS = 3
_DOUBTS_A_JUMP_CHECK = 6


class Echo:
    def __init__(self, played_rate: int) -> None:
        self._played_rate = played_rate
        self._levels: deque[float] = deque([0.0, 0.0], maxlen=_LONGEST_ECHO_FRAMES)
        # The rate to convert them to is unknown until something is heard.
        self._unconverted: deque[Samples] = deque(maxlen=2 * _LONGEST_ECHO_FRAMES)
        self._resampler: PromptResampler
        self._canceller: Canceller | None = None
        self._whole, self._residue = LineReturn(), LineReturn()
        self._doubts = 0

    def played(self, frame: Samples) -> None:
        self._levels.append(pcm.level(frame))
        self._unconverted.append(frame)

    def removed_from(self, samples: Samples, rate: int) -> Samples:
        """The very same samples, unless an echo has been found and subtracting it helps."""
        if not self._canceller:
            self._canceller = Canceller(rate)
            self._resampler = PromptResampler(self._played_rate, rate)
        while self._unconverted:
            self._canceller.played.append(self._resampler.convert(self._unconverted.popleft()))
        return self._canceller.clean(samples) if len(samples) else samples

    def could_be_echo(self, window: Samples) -> bool:
        """To be asked once of every window, in order: it also measures the line."""
        canceller, level, loudest = self._canceller, pcm.level(window), max(self._levels)
        playing = max(self._levels[-1], self._levels[-2])
        if not canceller or not canceller.path:
            self._whole.note(playing, level)
            quiet = level < with_margin(self._whole.gain) * loudest
            if canceller and not quiet:
                canceller.search_soon()
            return quiet
        seconds = len(window) / MODEL_RATE
        uncleaned = canceller.level_before_cleaning(seconds)
        if uncleaned:  # or a hold would make the line seem free of echo
            self._whole.note(playing, uncleaned)
            self._residue.note(playing, level)
        # A voice like the agent's can pass for its echo for a moment, but cannot be subtracted.
        subtracted = canceller.path.gain if canceller.working else 0.0
        whole = with_margin(max(self._whole.gain, subtracted)) * loudest
        if level >= whole:
            return False
        if level < max(with_margin(self._residue.gain) * loudest, _MOST_TRUSTED_REMOVAL * whole):
            self._doubts = 0
            return True
        # Either a quiet caller, or the echo at a new delay.
        self._doubts += 1
        if self._doubts <= _EAGER_JUMP_CHECKS or not self._doubts % _DOUBTS_A_JUMP_CHECK:
            canceller.follow_jump(seconds)
        return not canceller.working or level < _MOSTLY_REMOVED * uncleaned
