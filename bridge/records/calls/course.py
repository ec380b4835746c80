"""The course of a call: its steps, gathered into jobs, sounds and stretches of speech."""

from collections.abc import Sequence
from dataclasses import dataclass

from bridge import commands, events
from bridge.records.calls.playback import Playback
from bridge.records.calls.steps import Rendered, SoundEnded, Step

JOB_NAMES: dict[type, str] = {
    commands.Recognise: "recognition",
    commands.Decide: "decisions",
    commands.Search: "search",
    commands.Act: "action",
    commands.Store: "storing",
    commands.Write: "writing",
    commands.Say: "rendering",
}


@dataclass
class Job:
    command: commands.Work | commands.Act | commands.Store
    start: float
    end: float
    step: int  # that asked for it
    result: str = "unfinished"  # or done, failed or stopped

    @property
    def name(self) -> str:
        return JOB_NAMES[type(self.command)]


@dataclass
class Sound:
    start: float
    end: float
    noticed: float
    text: str | None = None  # None if it was never recognised
    joined: bool = False  # its words are with those of the next sound


class Course:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps, self.seconds = steps, steps[-1].at if steps else 0.0
        self.jobs: dict[int, Job] = {}
        self.sounds: list[Sound] = []
        self.by_detected_end: dict[float, Sound] = {}
        self._by_span: dict[commands.Span, Sound] = {}
        playback = Playback()
        for number, step in enumerate(steps):
            playback.follow(step)
            self._follow_the_event(step)
            for remark in step.remarks:
                if isinstance(remark, SoundEnded) and self.sounds:
                    self.sounds[-1].end = max(remark.at, self.sounds[-1].start)
            for command in step.commands:
                if isinstance(command, commands.Cancel):
                    self._end(command.job, step.at, "stopped")
                elif isinstance(command, commands.Work | commands.Act | commands.Store):
                    self.jobs[command.job] = Job(command, step.at, self.seconds, number)
        playback.stop(self.seconds)
        self.stretches = playback.stretches

    def _follow_the_event(self, step: Step) -> None:
        for remark in step.remarks:
            if isinstance(remark, Rendered):
                self._end(remark.job, remark.at, "done")
        match step.event:
            case events.SpeechPaused(span, quiet):
                detected = step.at - quiet
                sound = Sound(max(0.0, detected - span.seconds), detected, step.at)
                self._by_span[span] = self.by_detected_end[detected] = sound
                self.sounds.append(sound)
            case events.Recognised(job, transcript):
                self._end(job, step.at, "done")
                self._recognised(job, transcript.text)
            case events.JobFailed(job):
                self._end(job, step.at, "failed")
            case events.Decided(job) | events.Found(job) | events.Acted(job) | events.Stored(job):
                self._end(job, step.at, "done")
            case events.Wrote(job, _, True) | events.Played(job):
                self._end(job, step.at, "done")

    def _recognised(self, number: int, text: str) -> None:
        job = self.jobs.get(number)
        if job and isinstance(job.command, commands.Recognise):
            sounds = [self._by_span[span] for span in job.command.spans if span in self._by_span]
            for sound in sounds:
                sound.text, sound.joined = text, sound is not sounds[-1]

    def _end(self, number: int, at: float, result: str) -> None:
        if (job := self.jobs.get(number)) and job.result == "unfinished":
            job.end, job.result = at, result
