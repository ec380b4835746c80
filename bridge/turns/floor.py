"""Who has the floor. This alone decides that the caller's turn is over.

1. Any voice pauses the agent at once, and is recognised as soon as it pauses itself.
2. If it held no words, or only a backchannel, the agent resumes. Otherwise the rest is dropped.
3. Words start a draft of the reply and a wait (`endpoint`). More words restart both.
4. When the wait runs out the turn is confirmed, and only then may the draft be spoken.
5. A reply that is slow gets a filler. A caller who is silent gets a check-in.

No timer is stored. `due` works out from the state what happens next if nothing else does, so the
two cannot disagree.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from bridge.commands import EndCall, Outbox, Span
from bridge.events import SpeechPaused, Transcript
from bridge.language import Language
from bridge.turns.bargein import Overlap, judge_overlap
from bridge.turns.endpoint import wait_after
from bridge.turns.speaker import Speaker
from bridge.turns.timing import Timing
from bridge.turns.turn import Turn

LONGEST_TURN_SECONDS = 150.0
_JUST_REPLIED_SECONDS = 1.5
_STEADY_NOISE_SECONDS = 6.0
_LULL_SECONDS = 0.7
_SLOW_RECOGNITION_SECONDS = 3.0


class Dialogue(Protocol):
    @property
    def working(self) -> bool:
        """A confirmed turn's reply is not all known yet."""

    @property
    def replying(self) -> bool:
        """A reply is being worked out or is not all played. A filler is no reply."""

    @property
    def ending(self) -> EndCall | None:
        """How the call ends once this reply has been played."""

    @property
    def patience(self) -> float:
        """Seconds of silence before a check-in."""

    def draft(self, words: str) -> None: ...

    def answer(self, words: str, doubtful_spans: tuple[Span, ...]) -> None: ...

    def interrupt(self) -> None: ...

    def check_in(self, count: int) -> None: ...


class Due(NamedTuple):
    at: float
    act: Callable[[float], None]


class Floor:
    def __init__(
        self,
        outbox: Outbox,
        speaker: Speaker,
        dialogue: Dialogue,
        language: Language,
        timing: Timing,
    ) -> None:
        self.turn = Turn(outbox)
        self._speaker, self._dialogue = speaker, dialogue
        self._language, self._timing = language, timing
        self._sounding = False
        self._paused_at = 0.0
        self._last_words = ""
        self._confirmed_at = 0.0
        self._just_replied = False
        self._covered = False
        self._insisting = False
        self._check_ins = 0

    def speech_started(self, now: float) -> None:
        if now - self._paused_at > _LULL_SECONDS:
            self.turn.wordless_seconds = 0.0
        # On a line that is never quiet, only recognised words can take the floor.
        if self.turn.wordless_seconds >= _STEADY_NOISE_SECONDS and not self.turn.words:
            return
        if self._holds_the_floor:
            return
        if not self._speaker.paused:
            recent = now - self._confirmed_at < _JUST_REPLIED_SECONDS
            self._just_replied = bool(self._last_words) and (recent or self._dialogue.working)
        self._sounding = True
        self._speaker.pause()

    def speech_paused(self, now: float, pause: SpeechPaused) -> None:
        self._sounding, self._paused_at = False, now
        self.turn.add_sound(pause.span, now - pause.quiet)

    def recognised(self, job: int, transcript: Transcript) -> None:
        self.turn.recognised(job, transcript)
        if not self.turn.words:
            return
        more_to_come = self._sounding or self.turn.recognising_since is not None
        if self._holds_the_floor:
            self.turn.clear()
            return
        if self._dialogue.replying:
            overlap = judge_overlap(
                self.turn.words,
                self._language,
                just_replied=self._just_replied,
                question_heard=self._speaker.question_heard,
                leaving=self._dialogue.ending is not None,
            )
            if overlap is Overlap.BACKCHANNEL:
                if not more_to_come:
                    self.turn.clear()
                return
            self._dialogue.interrupt()
            if overlap is Overlap.CONTINUATION:
                self.turn.put_first(self._last_words)
        if not more_to_come:
            self._dialogue.draft(self.turn.words)

    def take(self, now: float) -> None:
        """The agent speaks next, whatever the caller was saying."""
        self.turn.clear()
        self._sounding = self._covered = self._insisting = False
        self._last_words, self._confirmed_at, self._check_ins = "", now, 0
        self._speaker.resume()

    def due(self, now: float) -> Due | None:
        """None only while an event is sure to come: a pause, a job's result or a clause's end."""
        turn, speaker = self.turn, self._speaker
        agent_active = speaker.busy or self._dialogue.working
        if turn.recognising_since is not None:
            if agent_active or self._sounding or self._covered:
                return None
            return Due(turn.recognising_since + _SLOW_RECOGNITION_SECONDS, self._cover)
        if turn.words and now - turn.began_at >= LONGEST_TURN_SECONDS:
            return Due(now, self._insist)
        if self._sounding and not (turn.words and turn.wordless_seconds >= _STEADY_NOISE_SECONDS):
            return None
        if turn.words:
            wait = wait_after(turn.words, self._language, self._timing)
            return Due(turn.words_ended_at + wait, self._confirm)
        if speaker.paused:
            return Due(now, lambda _: speaker.resume())
        if speaker.busy:
            return None
        quiet_since = max(self._confirmed_at, speaker.last_played_at)
        if not agent_active:
            return Due(quiet_since + self._dialogue.patience, self._check_in)
        return None if self._covered else Due(quiet_since + self._timing.filler_after, self._cover)

    def _confirm(self, now: float) -> None:
        words = self.turn.words
        self._dialogue.answer(words, self.turn.doubtful_spans)
        self.take(now)
        self._last_words = words

    def _insist(self, now: float) -> None:
        """Talk that never ends may be a radio, which would interrupt every reply."""
        self._confirm(now)
        self._insisting = True

    @property
    def _holds_the_floor(self) -> bool:
        return self._insisting and self._dialogue.replying

    def _cover(self, now: float) -> None:
        self._covered = True
        self._speaker.resume()
        self._speaker.say(self._language.phrases.wait)

    def _check_in(self, now: float) -> None:
        self._check_ins += 1
        self._dialogue.check_in(self._check_ins)
