"""A core's surroundings on a virtual clock: a caller, engines that take set times, and a player."""

import heapq
import itertools
import math
from dataclasses import replace
from datetime import datetime

from bridge import commands, events
from bridge.actions.definition import Result
from bridge.commands import Span
from bridge.core import Core
from bridge.decisions.wording import by_words_alone
from bridge.dialogue.fixed import fixed_phrases
from bridge.events import Transcript
from bridge.knowledge.finding import CLOSE_ABOVE, SURE_ABOVE, Finding, Match
from bridge.knowledge.subject import subject_of

RENT = "Rent is due on the first of the month."
RUBBISH = "Rubbish is collected on Tuesday."
RESULTS = {
    "book": Result(values={"reference": "482193"}),
    "look_up": Result(values={"day": "2027-01-05", "time": "15:00"}),
}
SECONDS_A_WORD = 0.3
PAUSE_NOTICED_AFTER = 0.1
HUM_NOTICED_AFTER = 0.16
MONDAY_MORNING = datetime(2027, 1, 4, 10)


class ByPunctuation:
    """Stands for the end-of-turn model, so that a test can choose its answer."""

    def probability(self, moment, question, language):
        return {"?": 0.99, "!": 0.99, ",": 0.08, "-": 0.001}.get(moment.words[-1], 0.6)


class World:
    def __init__(self, agent, can_transfer=True, caller_id="", at=MONDAY_MORNING):
        began = at.replace(tzinfo=agent.time_zone)
        self.agent = agent = replace(agent, turn_model=ByPunctuation()).given(
            agent.passed_in, began
        )
        self.new_core = lambda: Core(agent, can_transfer, began, caller_id)
        self.core, self.now = self.new_core(), 0.0
        self.decisions = {}  # for some words; by default, an intent is sure if they describe it
        self.results = {}  # of the actions, in turn, by their names
        self.memos = {}  # by number
        self.delays = {"Recognise": 0.15, "Search": 0.1, "Deep": 0.5, "Write": 0.1, "Say": 0}
        self.failing = set()
        self.misheard = {}  # what a quick hearing makes of some words
        self.probability = self.deep_probability = 0.9
        self.forecasts = False  # whether the engines say how long they will take
        self.applied = False
        self.music = []  # (time, on)
        self.draft = "I'm well, thank you."
        self.seconds_a_token = 0.05
        self.issued = []  # (time, command)
        self.started = []  # (time, text) of each clause that began to play
        self.finished = []
        self.heard_out = []  # (time, text) of each clause that was played to its end
        self.silent_renderings = 0
        self.ending = None
        self.paused = False
        self.played = []  # (start, end) of each stretch of speech
        self.spoken = []  # the same, of the caller
        self._rendered_beforehand = set(fixed_phrases(agent))
        self._sounds = {}
        self._pending, self._order = [], itertools.count()
        self._clips, self._playing_since = [], None  # each is [job, text, seconds played, ready at]
        self._tell(events.CallStarted())

    def say(self, words, seconds=1.0):
        """No words make it a cough. Returns the time at which the sound ended."""
        span = Span(self.now, self.now + seconds)
        self._sounds[span] = words
        self.spoken.append(span)
        self._tell(events.SpeechStarted())
        self.wait(seconds + PAUSE_NOTICED_AFTER)
        self._tell(events.SpeechPaused(span, PAUSE_NOTICED_AFTER))
        return span.end

    def hum(self, seconds):
        span = Span(self.now, self.now + seconds)
        self._sounds[span] = ""
        self._tell(events.SpeechStarted())
        self.wait(HUM_NOTICED_AFTER)
        self._tell(events.Humming())
        self.wait(seconds + PAUSE_NOTICED_AFTER - HUM_NOTICED_AFTER)
        self._tell(events.SpeechPaused(span, PAUSE_NOTICED_AFTER, hummed=True))

    def press(self, keys):
        for key in keys:
            self.wait(0.3)
            self._tell(events.KeyPressed(key))

    def reply(self):
        """What is said from now until the agent has finished replying."""
        before = len(self.finished)
        self.wait(4.5)
        self.let_finish()
        return " ".join(self.finished[before:])

    def ask(self, words):
        self.say(words)
        return self.reply()

    def send(self, event):
        self._tell(event)

    def come_back(self, seconds=20):
        """From a warm transfer that was not taken."""
        assert self.ending.transfer.warm
        self.now, self.ending = self.now + seconds, None
        self._pending.clear()
        self._tell(events.CameBack())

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
                job, text, *_ = self._clips.pop(0)
                self.played.append((self._playing_since, self.now))
                self._playing_since = None
                self.finished.append(text)
                self.heard_out.append((self.now, text))
                self._tell(events.Played(job, 1.0, 0.0))
            elif self._pending and soonest == self._pending[0][0]:
                self._tell(heapq.heappop(self._pending)[2])
            else:
                self._tell(events.TimePassed())
        self.now = until

    @property
    def expects_an_event(self):
        return bool(self._pending) or self._playing_since is not None

    @property
    def stored(self):
        """The numbers that are to be called back."""
        standing = [each for each in self.memos.values() if each.state == "complete"]
        return [each.values["phone"] for each in standing if each.kind == "call_back"]

    @property
    def acts(self):
        steps = self.agent.flow.steps
        return [(steps[act.step].action, dict(act.arguments)) for act in self.of_kind(commands.Act)]

    def of_kind(self, kind):
        return [command for _, command in self.issued if isinstance(command, kind)]

    def last_input_before(self, time):
        inputs = [
            event.key if isinstance(event, events.KeyPressed) else event.transcript.text
            for at, event, _ in self.core.log
            if at <= time and isinstance(event, events.KeyPressed | events.Recognised)
        ]
        return [each for each in inputs if each][-1]

    def said_after(self, time):
        return [text for at, text in self.started if at > time]

    def first_sound_after(self, time):
        return next(at for at, _ in self.started if at >= time) - time

    def _clip_ends_at(self):
        if self._playing_since is None:
            return None
        _, text, played, _ = self._clips[0]
        return self._playing_since + _length(text) - played

    def _tell(self, event):
        for command in self.core.handle(self.now, event):
            self.issued.append((self.now, command))
            self._carry_out(command)
        if self._clips and not self.paused and self._playing_since is None and not self.ending:
            job, text, played, ready_at = self._clips[0]
            if ready_at > self.now:
                return
            self._playing_since = self.now
            if not played:
                self.started.append((self.now, text))
                self._tell(events.Played(job, 0.0, _length(text)))

    def _later(self, seconds, event):
        heapq.heappush(self._pending, (self.now + seconds, next(self._order), event))

    def _carry_out(self, command):
        kind = "Deep" if getattr(command, "deep", False) else type(command).__name__
        delay = self.delays.get(kind, 0)
        if kind in self.failing:
            self._later(delay, events.JobFailed(command.job, f"{kind} failed"))
            return
        if self.forecasts and kind in ("Search", "Deep", "Write"):
            self._later(0, events.Forecast(command.job, delay))
        match command:
            case commands.Music(on):
                self.music.append((self.now, on))
            case commands.Recognise(job, spans, _, slowly):
                text = " ".join(filter(None, (self._sounds[span] for span in spans)))
                heard = Transcript(self.misheard.get(text, text), doubtful=text in self.misheard)
                heard = Transcript(text) if slowly else heard
                self._later(delay, events.Recognised(job, heard))
            case commands.Search(job, wordings, deep):
                findings = [self._find(words, deep) for words in wordings]
                finding = next(
                    (each for each in findings if each.matches or each.small_talk), findings[0]
                )
                self._later(delay, events.Found(job, finding))
            case commands.Write(job):
                for index, word in enumerate(self.draft.split()):
                    self._later(delay + index * self.seconds_a_token, events.Wrote(job, f" {word}"))
                delay += len(self.draft.split()) * self.seconds_a_token
                self._later(delay, events.Wrote(job, "", True))
            case commands.Say(job) if self.silent_renderings:
                self.silent_renderings -= 1
                self._clips.append([job, "", 0.0, math.inf])
                self._later(0, events.JobFailed(job, "only silence"))
            case commands.Say(job, text, first):
                delay = 0 if text in self._rendered_beforehand else delay
                at = 0 if first and self._playing_since is None else len(self._clips)
                self._clips.insert(at, [job, text, 0.0, self.now + delay])
                if delay:
                    self._later(delay, events.TimePassed())
            case commands.Decide(job, words):
                self._later(delay, events.Decided(job, self._decide(words)))
            case commands.Store(job, memo):
                self.memos[memo.number] = memo
                self._later(0.01, events.Stored(job))
            case commands.Act(job, step):
                action = self.agent.flow.steps[step].action
                result = (self.results.get(action) or [RESULTS.get(action, Result())]).pop(0)
                self._later(delay, events.Acted(job, result))
            case commands.Cancel(job):  # a result that is already on its way still arrives
                if self._clips and self._clips[0][0] == job:
                    self._playing_since = None
                self._clips = [clip for clip in self._clips if clip[0] != job]
            case commands.PausePlayback():
                self.paused = True
                if self._playing_since is not None:
                    clip = self._clips[0]
                    self.played.append((self._playing_since, self.now))
                    clip[2] += self.now - self._playing_since
                    self._playing_since = None
                    share = min(clip[2] / _length(clip[1]), 0.99)
                    self._later(0, events.Played(clip[0], share, _length(clip[1]) - clip[2]))
            case commands.ResumePlayback():
                self.paused = False
            case commands.EndCall():
                self.ending = command

    def _decide(self, words):
        said = words.lower()
        intents = self.agent.flow.intents.items()
        named = [name for name, each in intents if each.description in said]
        usual = replace(
            by_words_alone(words, self.agent.language), intents=dict.fromkeys(named[:1], 1)
        )
        return self.decisions.get(words, usual)

    def _find(self, question, deep):
        """A passage answers if the question names its heading."""
        named = [each for each in self.agent.passages if each.heading.lower() in question.lower()]
        probability = self.deep_probability if deep else self.probability
        return Finding(
            question,
            tuple(self._match(passage, probability) for passage in named),
            small_talk=not named and "how are you" in question.lower(),
            applied=self.applied,
            unanswered=question.count("and is there"),
            in_doubt=bool(named) and not deep and CLOSE_ABOVE < probability <= SURE_ABOVE,
        )

    def _match(self, passage, probability):
        quote, about = passage.sentences[:1], passage.heading.lower()
        subject = subject_of(quote[0], self.agent.language)
        return Match(passage, probability, quote, quote, quote[0], about, subject)


def _length(text):
    return SECONDS_A_WORD * len(text.split())
