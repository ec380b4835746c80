"""A core's surroundings on a virtual clock: a caller, engines that take set times, and a player."""

import heapq
import itertools

from bridge import commands, events
from bridge.commands import Span
from bridge.core import Core
from bridge.events import Transcript
from bridge.knowledge.finding import Finding, Match

SECONDS_A_WORD = 0.3
PAUSE_NOTICED_AFTER = 0.1


class World:
    def __init__(self, agent, can_transfer=True):
        self.agent, self.core, self.now = agent, Core(agent, can_transfer), 0.0
        self.delays = {"Recognise": 0.15, "Search": 0.1, "Write": 0.5}
        self.failing = set()
        self.misheard = {}  # what a quick hearing makes of some words
        self.probability = 0.9
        self.draft = "I'm well, thank you."
        self.issued = []  # (time, command)
        self.started = []  # (time, text) of each clause that began to play
        self.finished = []
        self.ending = None
        self.paused = False
        self._sounds = {}
        self._pending, self._order = [], itertools.count()
        self._clips, self._playing_since = [], None  # each clip is [job, text, seconds played]
        self._tell(events.CallStarted())

    def say(self, words, seconds=1.0):
        """No words make it a cough. Returns the time at which the sound ended."""
        span = Span(self.now, self.now + seconds)
        self._sounds[span] = words
        self._tell(events.SpeechStarted())
        self.wait(seconds + PAUSE_NOTICED_AFTER)
        self._tell(events.SpeechPaused(span, PAUSE_NOTICED_AFTER))
        return span.end

    def ask(self, words):
        """The reply, in full."""
        before = len(self.finished)
        self.say(words)
        self.wait(4.5)
        self.let_finish()
        return " ".join(self.finished[before:])

    def send(self, event):
        self._tell(event)

    def let_finish(self):
        while not self.ending and (self._clips or self._pending):
            self.wait(0.05)

    def wait(self, seconds):
        until = self.now + seconds
        while not self.ending:
            times = [self.core.deadline, self._clip_ends_at()]
            times += [self._pending[0][0]] if self._pending else []
            soonest = min((at for at in times if at is not None), default=until + 1)
            if soonest > until:
                break
            self.now = soonest
            if soonest == self._clip_ends_at():
                job, text, _ = self._clips.pop(0)
                self._playing_since = None
                self.finished.append(text)
                self._tell(events.Played(job, 1.0))
            elif self._pending and soonest == self._pending[0][0]:
                self._tell(heapq.heappop(self._pending)[2])
            else:
                self._tell(events.TimePassed())
        self.now = until

    def of_kind(self, kind):
        return [command for _, command in self.issued if isinstance(command, kind)]

    def first_sound_after(self, time):
        return next(at for at, _ in self.started if at >= time) - time

    def _clip_ends_at(self):
        if self._playing_since is None:
            return None
        _, text, played = self._clips[0]
        return self._playing_since + _length(text) - played

    def _tell(self, event):
        for command in self.core.handle(self.now, event):
            self.issued.append((self.now, command))
            self._carry_out(command)
        if self._clips and not self.paused and self._playing_since is None and not self.ending:
            self._playing_since = self.now
            job, text, played = self._clips[0]
            if not played:
                self.started.append((self.now, text))
                self._tell(events.Played(job, 0.0))

    def _later(self, seconds, event):
        heapq.heappush(self._pending, (self.now + seconds, next(self._order), event))

    def _carry_out(self, command):
        kind = type(command).__name__
        delay = self.delays.get(kind, 0)
        if kind in self.failing:
            self._later(delay, events.JobFailed(command.job, f"{kind} failed"))
            return
        match command:
            case commands.Recognise(job, spans, slowly):
                text = " ".join(filter(None, (self._sounds[span] for span in spans)))
                heard = Transcript(self.misheard.get(text, text), doubtful=text in self.misheard)
                heard = Transcript(text) if slowly else heard
                self._later(delay, events.Recognised(job, heard))
            case commands.Search(job, question):
                self._later(delay, events.Found(job, self._find(question)))
            case commands.Write(job):
                for index, word in enumerate(self.draft.split()):
                    self._later(delay + index * 0.05, events.Wrote(job, f" {word}"))
                self._later(delay + len(self.draft.split()) * 0.05, events.Wrote(job, "", True))
            case commands.Say(job, text):
                self._clips.append([job, text, 0.0])
            case commands.Cancel(job):  # a result that is already on its way still arrives
                if self._clips and self._clips[0][0] == job:
                    self._playing_since = None
                self._clips = [clip for clip in self._clips if clip[0] != job]
            case commands.PausePlayback():
                self.paused = True
                if self._playing_since is not None:
                    clip = self._clips[0]
                    clip[2] += self.now - self._playing_since
                    self._playing_since = None
                    self._later(0, events.Played(clip[0], min(clip[2] / _length(clip[1]), 0.99)))
            case commands.ResumePlayback():
                self.paused = False
            case commands.EndCall():
                self.ending = command

    def _find(self, question):
        """A passage answers if the question names its heading."""
        named = [each for each in self.agent.passages if each.heading.lower() in question.lower()]
        matches = tuple(Match(each, each.sentences[:1], self.probability) for each in named)
        small_talk = not named and "how are you" in question.lower()
        return Finding(matches, small_talk, weakest=0.0 if "and is there" in question else 1.0)


def _length(text):
    return SECONDS_A_WORD * len(text.split())
