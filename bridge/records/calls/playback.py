"""What was really played, worked out from a call's steps as they come."""

from dataclasses import dataclass

from bridge import commands, events
from bridge.records.calls.steps import Step


@dataclass
class Stretch:
    """Of one clause, without a break."""

    say: commands.Say
    start: float
    end: float | None = None  # None while it plays
    share: float = 0.0  # of the clause, that had been heard by its end


class Playback:
    def __init__(self) -> None:
        self.stretches: list[Stretch] = []
        self._queued: dict[int, commands.Say] = {}
        self._playing: Stretch | None = None
        self._broken_off: Stretch | None = None
        self._seconds_left = 0.0
        self._paused = False

    def follow(self, step: Step) -> None:
        event = step.event
        if isinstance(event, events.Played) and event.job in self._queued:
            self._played(step.at, event)
        for command in step.commands:
            match command:
                case commands.Say(job):
                    self._queued[job] = command
                case commands.PausePlayback():
                    self._paused, self._broken_off = True, self._playing or self._broken_off
                    self.stop(step.at)
                case commands.ResumePlayback():
                    before, self._paused, self._broken_off = self._broken_off, False, None
                    if before and before.share and before.say.job in self._queued:
                        self._start(Stretch(before.say, step.at, share=before.share))
                case commands.Cancel(job):
                    if self._playing and self._playing.say is self._queued.get(job):
                        self.stop(step.at)
                    self._queued.pop(job, None)
                case commands.EndCall():
                    self.stop(step.at)

    def stop(self, at: float) -> None:
        if playing := self._playing:
            part = min((at - playing.start) / max(self._seconds_left, 1e-9), 0.99)
            playing.end, playing.share = at, playing.share + (1 - playing.share) * part
        self._playing = None

    def _played(self, at: float, played: events.Played) -> None:
        last = self.stretches[-1] if self.stretches else None
        if played.share >= 1:
            self.stop(at)
            if last and last.say is self._queued[played.job]:
                last.share = 1.0
            del self._queued[played.job]
        elif self._paused and last and last.say.job == played.job:
            last.share = played.share
        elif not self._playing:
            self._start(Stretch(self._queued[played.job], at, share=played.share))
        self._seconds_left = played.seconds_left
        if self._paused and self._playing:  # it began just as the pause was on its way
            self._broken_off = self._playing
            self.stop(at)

    def _start(self, stretch: Stretch) -> None:
        self._playing = stretch
        self.stretches.append(stretch)
