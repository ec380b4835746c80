"""Who has the floor. This alone decides that the caller's turn is over.

1. Any voice pauses the agent at once, and is recognised as soon as it pauses itself.
2. If it held no words, or only a backchannel, the agent resumes. Otherwise the rest is dropped
   (`bargein`).
3. Words or keys start a draft of the reply and a wait (`endpoint`, `wait`). More restart both.
4. When the wait runs out the turn is confirmed, and only then may the draft be spoken.
5. A reply that is slow gets a filler and music (`cover`). Words said during that hold are a turn
   of their own, which joins the work and does not cancel it.
6. A caller who is silent gets a check-in (`silence`).

No timer is stored. `due` works out from the state what happens next if nothing else does, so the
two cannot disagree.
"""

from bridge.agent import Agent
from bridge.commands import EndJudged, Outbox, OverlapJudged, TurnTaken
from bridge.events import SpeechPaused, Transcript
from bridge.turns.bargein import Overlap, judge_overlap
from bridge.turns.contract import Dialogue, Due
from bridge.turns.cover import Cover
from bridge.turns.endpoint import Endpoint, Verdict
from bridge.turns.silence import Silence
from bridge.turns.speaker import Role, Speaker
from bridge.turns.turn import Turn
from bridge.turns.wait import Wait

LONGEST_TURN_SECONDS = 150.0
_JUST_REPLIED_SECONDS = 1.5
_STEADY_NOISE_SECONDS = 6.0
_LULL_SECONDS = 0.7
_ACKNOWLEDGED_WITHIN_SECONDS = 3.0
_ONE_WORD_SECONDS = 1.0
_BACKGROUND_TALK_AFTER = 3  # interruptions in a row, each leading to nothing that was understood


class Floor:
    def __init__(self, agent: Agent, outbox: Outbox, speaker: Speaker, dialogue: Dialogue) -> None:
        self.turn = Turn(outbox, agent.language)
        self._agent, self._speaker, self._dialogue = agent, speaker, dialogue
        self._remark = outbox.remarks.append
        self._endpoint = Endpoint(agent)
        self._wait = Wait(agent, outbox, speaker, self._confirm)
        self._cover = Cover(agent, speaker, dialogue)
        self._silence = Silence(agent, speaker, dialogue, self._cover)
        self._verdict: Verdict | None = None
        self._sounding = False
        self._paused_at = 0.0
        self._last_turn = ""
        self._just_replied_until = 0.0
        self._just_replied = False
        self._stray_interruptions = 0

    def speech_started(self, now: float) -> None:
        if now - self._paused_at > _LULL_SECONDS:
            self.turn.wordless_seconds = 0.0
        # On a line that is never quiet, only recognised words can take the floor.
        if self._is_noisy and not self.turn.words:
            return
        if not self._speaker.paused:
            self._just_replied = now < self._just_replied_until
        self._sounding = True
        self._speaker.drop(Role.ASIDE)
        if not self._finishes_its_sentences:
            self._speaker.pause()

    def humming(self) -> None:
        self._sounding = False
        self._weigh_words()

    def speech_paused(self, now: float, pause: SpeechPaused) -> None:
        self._sounding, self._paused_at = False, now
        after_a_turn = now - pause.span.seconds < self._just_replied_until
        question = self._dialogue.question
        may_be_a_digit = question.wants_dictation and not question.confirming
        if pause.hummed and (self.turn.begun or after_a_turn) and not may_be_a_digit:
            self._weigh_words()
            return
        one_word = not self.turn.begun and pause.span.seconds < _ONE_WORD_SECONDS
        expected = None if question.confirming and one_word else question.expected
        self.turn.add_sound(pause.span, now - pause.quiet, expected)

    def recognised(self, job: int, transcript: Transcript) -> None:
        self.turn.recognised(job, transcript)
        self._weigh_words()

    def keyed(self, now: float, key: str) -> None:
        """A key always stops the agent, and is one more word of the turn."""
        if self._dialogue.state.under_way:
            self._dialogue.interrupt()
        self._speaker.drop(Role.ASIDE)
        self.turn.add_key(key, now)
        self._weigh_words()

    def take(self, now: float) -> None:
        """The agent speaks next, whatever the caller was saying."""
        self.turn.clear()
        self._wait.new_turn()
        self._cover.restart(now)
        self._silence.restart(now)
        self._sounding, self._last_turn, self._just_replied_until = False, "", 0.0
        self._speaker.drop(Role.ASIDE)
        self._speaker.resume()

    def due(self, now: float) -> Due | None:
        """None only while an event is sure to come: a pause, a job's result or a clause's end."""
        turn = self.turn
        if self._speaker.music and not (turn.words or self._dialogue.state.under_way):
            return Due(now, lambda _: self._speaker.set_music(False))
        if (since := turn.recognising_since) is not None:
            return None if self._sounding else self._cover.due_while_recognising(since)
        if turn.words and now - turn.began_at >= LONGEST_TURN_SECONDS:
            return Due(now, self._confirm)
        if self._sounding and not (turn.words and self._is_noisy):
            return None
        if turn.words and (self._cover.is_holding or not self._dialogue.state.under_way):
            moment = turn.moment
            if not self._verdict:
                verdict = self._verdict = self._endpoint.judge(moment, self._dialogue.question)
                self._remark(EndJudged(verdict.probability, verdict.wait, verdict.unfinished))
            if self._cover.is_holding:  # an aside would let the answer out over the caller
                wait = self._cover.longest_wait(self._verdict.wait)
                return Due(turn.words_ended_at + wait, self._confirm)
            return self._wait.due(self._verdict, turn.words_ended_at, moment.seconds)
        if self._speaker.paused:
            return Due(now, self._cover.resume)
        return self._cover.due(now) if self._dialogue.state.under_way else self._silence.due()

    @property
    def _is_noisy(self) -> bool:
        return self.turn.wordless_seconds >= _STEADY_NOISE_SECONDS

    @property
    def _finishes_its_sentences(self) -> bool:
        reply = self._dialogue.state
        beset = self._stray_interruptions >= _BACKGROUND_TALK_AFTER
        return beset and reply.under_way and not reply.leaving

    @property
    def _only_thanks_for_the_hold(self) -> bool:
        """Later on, the same "Okay" means that the caller is back."""
        soon = self.turn.began_at - self._speaker.last_played_at < _ACKNOWLEDGED_WITHIN_SECONDS
        intent = self._agent.language.intent(self.turn.words)
        return self._dialogue.state.grants_time and soon and intent in ("okay", "noted", "thanks")

    def _weigh_words(self) -> None:
        self._verdict = None
        if not self.turn.words:
            return
        reply = self._dialogue.state
        if self._finishes_its_sentences and not self._agent.language.intent(self.turn.words):
            return  # they are kept, and answered afterwards
        carries_on = not self._gives_way() if reply.under_way else self._only_thanks_for_the_hold
        if self._sounding or self.turn.recognising_since is not None:
            return
        if carries_on:
            self.turn.clear()
        elif self._agent.switches.drafts and not self._cover.is_holding:
            self._dialogue.draft(self.turn.words)

    def _gives_way(self) -> bool:
        words, reply, language = self.turn.words, self._dialogue.state, self._agent.language
        overlap = judge_overlap(
            words, self._last_turn, reply, language, just_replied=self._just_replied
        )
        self._remark(OverlapJudged(overlap.name.lower()))
        if overlap is Overlap.BACKCHANNEL:
            if language.intent(words) == "hello":
                self._cover.reassure()
            return False
        is_an_aside = not reply.begun and language.intent(words)  # before any filler, too
        if (self._cover.is_holding or is_an_aside) and self._dialogue.can_hold(words):
            self._cover.hold()
            return True
        if reply.begun and not reply.understood:
            self._stray_interruptions += 1
        self._dialogue.interrupt()
        if overlap is Overlap.CONTINUATION:
            self._dialogue.take_back()
            self._endpoint.came_in_too_early()
            self.turn.reopen(self._dialogue.question.expected)
        return True

    def _confirm(self, now: float) -> None:
        words, last_reply = self.turn.words, self._dialogue.state
        if now - self.turn.began_at >= LONGEST_TURN_SECONDS:
            self._stray_interruptions = _BACKGROUND_TALK_AFTER  # it may be a radio
        elif last_reply.begun and last_reply.understood:
            self._stray_interruptions = 0
        beset = self._stray_interruptions >= _BACKGROUND_TALK_AFTER
        was_holding = self._cover.is_holding
        self._remark(TurnTaken(words, self.turn.words_ended_at))
        self._dialogue.answer(self.turn.said, offer_keys=beset)
        self.turn.close()
        self.take(now)
        if was_holding:
            self._cover.hold()
        self._last_turn, self._just_replied_until = words, now + _JUST_REPLIED_SECONDS
