"""All of one call's state. Events and the time go in, and commands come out.

There is no I/O and no clock in here, so feeding `log` to a new core gives the same commands.
"""

from datetime import datetime
from typing import NamedTuple

from bridge import events
from bridge.agent import Agent
from bridge.commands import Command, EndCall, Outbox, Outcome, Remark
from bridge.dialogue.conversation import Conversation
from bridge.dialogue.reply import About, Reply
from bridge.events import Event
from bridge.language import UNCLEAR
from bridge.turns.contract import Due, Said
from bridge.turns.floor import Floor
from bridge.turns.keys import keys_alone
from bridge.turns.overhearing import LONGEST_WAIT_SECONDS, Overhearing
from bridge.turns.speaker import Role, Speaker

_LAST_WORDS_SECONDS = 5.0  # to recognise what was said just before a hang-up


class Entry(NamedTuple):
    at: float  # seconds since the call began
    event: Event
    commands: list[Command]


class Core:
    def __init__(
        self, agent: Agent, can_transfer: bool, began: datetime, caller_id: str = ""
    ) -> None:
        self.log: list[Entry] = []
        self._agent = agent
        self._outbox = Outbox()
        self._speaker = Speaker(self._outbox)
        self.conversation = Conversation(
            agent, self._outbox, self._speaker, can_transfer, began, caller_id
        )
        self._floor = Floor(agent, self._outbox, self._speaker, self.conversation)
        self._overhearing = Overhearing(self._outbox)
        self._ending: EndCall | None = None
        self._closed: tuple[float, EndCall] | None = None
        self._hearing_failed = False
        self.deadline: float | None = None  # when to send TimePassed, if nothing comes first

    @property
    def values(self) -> dict[str, str]:
        return self.conversation.memos.values

    @property
    def remarks(self) -> tuple[Remark, ...]:
        """On the latest event."""
        return tuple(self._outbox.remarks)

    def handle(self, now: float, event: Event) -> list[Command]:
        self._outbox.remarks.clear()
        if not self._ending:
            self._apply(now, event)
        elif isinstance(event, events.CameBack) and (transfer := self._ending.transfer):
            self._ending = None
            self.conversation.take_up_again(transfer)
            self._floor.take(now)
        else:
            return []
        self.deadline = None
        while not self._ending and (due := self._due(now)):
            if due.at > now:
                self.deadline = due.at
                break
            due.act(now)
        commands = self._outbox.drain()
        self.log.append(Entry(now, event, commands))
        return commands

    def _apply(self, now: float, event: Event) -> None:
        floor, conversation = self._floor, self.conversation
        match event:
            case events.LineClosed(cause, broken):
                ending = EndCall(Outcome.FAILED if broken else Outcome.CLOSED, cause)
                self._closed = self._closed or (now, ending)
            case events.Decided(job, decisions) if conversation.deciding.awaits(job):
                conversation.decided(job, decisions)
            case events.Acted(job, result) if conversation.acts.awaits(job):
                conversation.acted(result)
            case events.Played(job) if self._speaker.awaits(job):
                self._speaker.played(now, event)
            case events.JobFailed(job, cause):
                self._job_failed(now, job, cause)
            case events.Stored(job):
                conversation.stored(job)
            case events.ControlLost():
                conversation.drop_draft()
                conversation.stock.transfers.are_possible = False
            case events.KeyPressed("0") if self._is_saying_goodbye:
                self._key_pressed(now, "0")
            case events.Recognised(job, transcript) if self._overhearing.awaits(job):
                self._overhearing.done(job)
                conversation.overhear(transcript.text)
            case events.SpeechStarted() if self._is_overhearing:
                self._overhearing.speech_started()
            case events.SpeechPaused(span) if self._is_overhearing:
                self._overhearing.speech_paused(span)
            case _ if not conversation.interruptible:
                pass  # a goodbye or a transfer's announcement is played to its end
            case events.CallStarted():
                conversation.greet()
                floor.take(now)
            case events.FaxHeard():
                self._end(EndCall(Outcome.FAX, "a fax machine is calling"))
            case events.SpeechStarted():
                floor.speech_started(now)
            case events.Humming():
                floor.humming()
            case events.SpeechPaused():
                floor.speech_paused(now, event)
            case events.Recognised(job, transcript) if floor.turn.awaits(job):
                self._hearing_failed = False
                floor.recognised(job, transcript)
            case events.Recognised(job, transcript) if inquiry := conversation.inquiry_for(job):
                if reply := conversation.request_in(transcript.text):
                    self._announce(now, reply)
                else:
                    inquiry.heard_again(transcript.text)
            case events.Typed(words):
                conversation.answer(Said(words), offer_keys=False)
                floor.take(now)
            case events.Forecast(job, seconds) if answer := conversation.answer_for(job):
                answer.expect(job, now + seconds)
            case events.Found(job, finding) if inquiry := conversation.inquiry_for(job):
                inquiry.found(finding)
            case events.Wrote(job, text, finished) if answer := conversation.answer_for(job):
                answer.wrote(text, finished)
            case events.KeyPressed(key):
                self._key_pressed(now, key)
            case events.HearingLost(cause):
                self._announce(now, conversation.stock.trouble(cause))

    @property
    def _is_overhearing(self) -> bool:
        conversation = self.conversation
        may_matter = self._agent.danger.enabled and not conversation.current.is_urgent
        return may_matter and not conversation.interruptible

    @property
    def _is_saying_goodbye(self) -> bool:
        ending = self.conversation.ending
        return ending is not None and ending.outcome is Outcome.DONE

    def _key_pressed(self, now: float, key: str) -> None:
        ask = self.conversation.situation.ask
        question = ask.question
        if key == "#" and question.confirming and not self._floor.turn.begun:
            return  # it ends a value that its length had already ended
        is_busy = self.conversation.current.working or self._floor.turn.begun
        if self._is_part_of_a_turn(key):
            self._floor.keyed(now, key)
        elif key == "0" or not (is_busy or self.conversation.current.is_being_looked_up):
            self._announce(now, self.conversation.stock.key(key, ask))

    def _is_part_of_a_turn(self, key: str) -> bool:
        ask, words = self.conversation.situation.ask, self._floor.turn.words
        question = ask.question
        if question.wants_dictation or (question.wants_yes_or_no and key in "12"):
            return True
        if key != "0" and (
            ask.about is About.WHO or (question.open_ended and self._floor.turn.begun)
        ):
            return True
        is_dialling = keys_alone(words) or self._agent.directory.has_extension_starting(key)
        return bool(is_dialling and not ask.step and (words or key != "0"))

    def _job_failed(self, now: float, job: int, cause: str) -> None:
        conversation, speaker = self.conversation, self._speaker
        answer = conversation.answer_for(job)
        if answer and answer.do_without(job):
            return
        if conversation.deciding.awaits(job):
            conversation.decided(job, None)
        elif conversation.acts.awaits(job):
            conversation.acted(None)
        elif self._overhearing.awaits(job):
            self._overhearing.done(job)
        elif speaker.awaits(job):
            if not speaker.say_again(job):
                speaker.drop(*Role)
                self._give_up(now, cause, can_still_speak=conversation.interruptible)
        elif conversation.is_drafting(answer):
            conversation.drop_draft()  # it is tried again if the turn is confirmed
        elif self._floor.turn.awaits(job) and not self._hearing_failed:
            self._hearing_failed = True
            self._floor.recognised(job, events.Transcript(UNCLEAR))
        elif answer or self._floor.turn.awaits(job) or conversation.memos.is_promised(job):
            self._give_up(now, cause, can_still_speak=True)

    def _give_up(self, now: float, cause: str, can_still_speak: bool) -> None:
        if can_still_speak:
            self._announce(now, self.conversation.stock.trouble(cause))
        else:
            self._end(EndCall(Outcome.FAILED, cause))

    def _due(self, now: float) -> Due | None:
        conversation = self.conversation
        if self._closed:
            return self._due_once_closed(now, *self._closed)
        conversation.say_what_is_ready(
            is_recognising=self._floor.turn.recognising_since is not None
        )
        if (ending := conversation.ending) and not conversation.state.under_way:
            is_listening = self._overhearing.is_busy or conversation.deciding.is_busy
            at = self._speaker.last_played_at + LONGEST_WAIT_SECONDS if is_listening else now
            return Due(at, lambda _: self._end(ending))
        if not conversation.interruptible:
            return Due(now, self._floor.take) if self._speaker.paused else None
        limit = Due(self._agent.timing.max_call, self._time_up)
        return min(self._floor.due(now) or limit, limit, key=lambda due: due.at)

    def _due_once_closed(self, now: float, closed_at: float, ending: EndCall) -> Due:
        """The caller's last words may be a message or an emergency."""
        conversation, turn = self.conversation, self._floor.turn
        if turn.words and turn.recognising_since is None and conversation.interruptible:
            conversation.answer(turn.said, offer_keys=False)
            turn.clear()
        is_listening = turn.recognising_since is not None or self._overhearing.is_busy
        if not is_listening:
            conversation.wind_up()
        is_working = is_listening or conversation.deciding.is_busy or conversation.acts.is_changing
        return Due(closed_at + _LAST_WORDS_SECONDS * is_working, lambda _: self._end(ending))

    def _time_up(self, now: float) -> None:
        conversation = self.conversation
        self._announce(now, conversation.stock.too_long(conversation.has_heard_a_person))

    def _announce(self, now: float, reply: Reply) -> None:
        self.conversation.announce(reply)
        if words := self._floor.turn.words:
            self.conversation.overhear(words)
        self._floor.take(now)

    def _end(self, ending: EndCall) -> None:
        self.conversation.put_away()
        self._overhearing.stop()
        self._ending = ending
        self._outbox.put(ending)
