"""Subtracts the echo from what is heard: when to look for it, to learn it and to trust it."""

from bridge.audio import pcm
from bridge.audio.echo_level import SPEAKING_LEVEL
from bridge.audio.echo_path import EchoPath
from bridge.audio.pcm import Samples
from bridge.audio.recent import Recent

_STUDIED_SECONDS = 0.256
_LONGEST_DELAY_SECONDS = 0.768  # the line's own, and a stall at the PBX
_STUDY_EVERY_SECONDS = 0.2
_EAGER_SEARCHES = 6
_MISFITS_A_SEARCH = 10
_STUDIES_TO_FORGET = 5
_AUDIBLE_LEVEL = 0.001
_SETTLE_SECONDS = 0.08  # for a frame to have left the detector's window


class Canceller:
    def __init__(self, rate: int) -> None:
        self.played = Recent(_STUDIED_SECONDS + _LONGEST_DELAY_SECONDS, rate)
        self.heard = Recent(_STUDIED_SECONDS, rate)
        self.path: EchoPath | None = None
        self._rate = rate
        self._fits = False
        self._next_study = self._settled_at = 0.0
        self._misfits = self._echoless = 0

    @property
    def working(self) -> bool:
        return self._fits and self._now() >= self._settled_at

    def clean(self, samples: Samples) -> Samples:
        self.heard.append(samples)
        if self._now() >= self._next_study:
            self._next_study = self._now() + _STUDY_EVERY_SECONDS
            self._study()
        if not self.path:
            return samples
        echo = self.path.echo(len(samples))
        cleaned = samples - echo
        before, after = pcm.level(samples), pcm.level(cleaned)
        # Under a louder voice, even the right echo can leave a frame a little louder by chance.
        worse = after > 1.15 * before and pcm.level(echo) > 0.5 * before
        if worse and after > _AUDIBLE_LEVEL:
            self._fits = False
        elif after < 0.7 * before:
            self._fits = True
        if not self._fits:
            self._settled_at = self._now() + _SETTLE_SECONDS
        return cleaned if after < before or (self._fits and not worse) else samples

    def level_before_cleaning(self, seconds: float) -> float:
        return pcm.level(self.heard.samples[-round(seconds * self._rate) :])

    def follow_jump(self, seconds: float) -> None:
        if self.path and self.path.follow_jump(round(seconds * self._rate)):
            self._settled_at = self._now() + _SETTLE_SECONDS
            self._next_study, self._misfits = self._now() + _STUDIED_SECONDS, 0

    def search_soon(self) -> None:
        self._misfits = min(self._misfits, _EAGER_SEARCHES - 1)

    def _now(self) -> float:
        return self.heard.end / self._rate

    def _study(self) -> None:
        heard = pcm.level(self.heard.samples)
        # Pure silence says nothing of the line: it may stand for missing frames.
        if not heard or self.played.samples.max() < SPEAKING_LEVEL:
            return
        residue = self.path.residue() if self.path else heard
        self._echoless = self._echoless + 1 if residue > 3 * heard else 0
        if self._echoless == _STUDIES_TO_FORGET:
            self.path, self._fits = None, False
        if self.path and residue < 0.7 * heard:
            self.path.learn()
            self._misfits = 0
        if residue > 0.5 * heard > _AUDIBLE_LEVEL:
            self._misfits += 1
            # The first misfit may span a jump, and so would teach a wrong filter.
            due = self._misfits <= _EAGER_SEARCHES or not self._misfits % _MISFITS_A_SEARCH
            if due and (self._misfits > 1 or not self.path):
                self._search(to_beat=min(residue, heard))

    def _search(self, to_beat: float) -> None:
        found = EchoPath.find(self.played, self.heard)
        if found and found.gain < 1 and found.residue() < 0.7 * to_beat:
            self.path, self._misfits = found, 0
            self._settled_at = self._now() + _SETTLE_SECONDS
