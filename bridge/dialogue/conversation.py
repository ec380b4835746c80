"""The one reply path: what the caller's words call for, and what has been said so far."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from bridge.agent import Agent
from bridge.commands import EndCall, Message, Outbox, Span, Store, Transfer
from bridge.dialogue.answer import Answer, Setting
from bridge.dialogue.delivery import Delivery
from bridge.dialogue.exchange import Exchange
from bridge.dialogue.held import Held, judge_held
from bridge.dialogue.inquiry import Inquiry
from bridge.dialogue.reply import About, Reply
from bridge.dialogue.script import Script, Situation
from bridge.dialogue.stock import StockReplies
from bridge.dialogue.transfer import Transfers
from bridge.dialogue.variety import Variety
from bridge.knowledge.follow_up import Subject
from bridge.turns.contract import ReplyState
from bridge.turns.question import Question
from bridge.turns.speaker import Role, Speaker

_MOST_HELD_TURNS = 4  # or talk in the background could put the answer off for ever
_REMEMBERED_EXCHANGES = 2
_LONGEST_REMEMBERED_CHARACTERS = 200


class Conversation:
    def __init__(self, agent: Agent, outbox: Outbox, speaker: Speaker, can_transfer: bool) -> None:
        self._agent, self._outbox, self._speaker = agent, outbox, speaker
        self._language = agent.language
        transfers = Transfers(agent.targets, agent.language, can_transfer)
        self.stock = StockReplies(agent.language.phrases, transfers, agent.call_back)
        self.values: dict[str, str] = {}  # what has been collected, for the dialplan
        self._script = Script(agent, self.stock)
        self._draft: Exchange | None = None
        self._current = Exchange("", Reply())
        self._taken_back: Situation | None = None
        self._history: deque[Exchange] = deque(maxlen=_REMEMBERED_EXCHANGES)
        self._repeatable: Reply | None = None
        self._variety = Variety(agent.language)
        self._delivery = Delivery(speaker, self._variety, agent.language)
        self._subject: Subject | None = None
        self._stored = ""
        self._store_jobs: set[int] = set()

    @property
    def state(self) -> ReplyState:
        current, reply = self._current, self._current.reply
        yes_or_no = reply.asks is not None and reply.asks.question.wants_yes_or_no
        return ReplyState(
            under_way=current.under_way,
            begun=current.begun,
            asks_yes_or_no=yes_or_no and current.question_heard,
            leaving=self.ending is not None,
            understood=reply.understood,
            grants_time=reply.grants_time,
            expected_at=current.answer.expected_at if current.answer else 0.0,
        )

    @property
    def current(self) -> Exchange:
        return self._current

    @property
    def situation(self) -> Situation:
        current = self._current
        ask = current.reply.asks or self.stock.listening(current.heard)
        if not current.reply.asks and current.answer and current.situation:
            # A side question that was cut short leaves its step waiting.
            ask = current.situation.ask if current.situation.ask.about is About.VALUE else ask
        on_hold = current.reply.grants_time
        heard = current.question_heard and not on_hold
        usual = Situation(
            ask, heard, current.words, on_hold, self._repeatable, self._stored, self._speaker.pace
        )
        return self._taken_back._replace(stored=self._stored) if self._taken_back else usual

    @property
    def question(self) -> Question:
        return self.situation.ask.question

    @property
    def interruptible(self) -> bool:
        return self._current.reply.interruptible

    @property
    def ending(self) -> EndCall | None:
        return None if self._current.interrupted else self._current.reply.ending

    @property
    def history(self) -> list[Message]:
        """The latest exchanges, with only those words of the agent that were played."""
        return [
            Message(role, text[-_LONGEST_REMEMBERED_CHARACTERS:])
            for exchange in self._history
            if exchange.heard
            for role, text in (("user", exchange.words), ("assistant", exchange.heard))
        ]

    def answer_for(self, job: int) -> Answer | None:
        """None if the job is stale."""
        answers = (each.answer for each in (self._draft, self._current) if each and each.answer)
        return next((answer for answer in answers if answer.awaits(job)), None)

    def inquiry_for(self, job: int) -> Inquiry | None:
        answer = self.answer_for(job)
        return answer.inquiry_for(job) if answer else None

    def can_hold(self, words: str) -> bool:
        """A correction is joined to the turn instead, unless that would lose an earlier one."""
        answer, held = self._current.answer, judge_held(words, self._language)
        if not answer or held is Held.LEAVES or self._script.to_a_request_by_name(words):
            return False
        return held is not Held.CORRECTS or len(answer.inquiries) > 1

    def vary(self, phrase: str) -> str:
        wording = self._variety.vary(phrase)
        self._variety.opened_with(wording)
        return wording

    def is_drafting(self, answer: Answer | None) -> bool:
        return bool(answer and self._draft and self._draft.answer is answer)

    def is_storing(self, job: int) -> bool:
        """Unlike a draft, an action's result is never stale."""
        return job in self._store_jobs

    def stored(self, job: int) -> None:
        self._store_jobs.discard(job)
        if self._current.storing == job:
            self._current.storing = None

    def draft(self, words: str) -> None:
        situation = self.situation
        if self._draft and (self._draft.words, self._draft.situation) == (words, situation):
            return
        self.drop_draft()
        if reply := self._script.reply_to(words, situation):
            self._draft = Exchange(words, reply, situation)
        else:
            inquiry = Inquiry(words, self._subject, self._language, self._outbox)
            self._draft = self._looking_up(words, [inquiry], situation)

    def answer(self, words: str, doubtful_spans: tuple[Span, ...], offer_keys: bool) -> None:
        if self._current.is_being_looked_up and self.can_hold(words):
            exchange = self._with_held(words)
        else:
            self.draft(words)
            assert self._draft
            exchange, self._draft = self._draft, None
        reply, exchange.offers_keys = exchange.reply, offer_keys
        for inquiry in exchange.answer.inquiries if exchange.answer else ():
            inquiry.confirm(doubtful_spans)
        self._speaker.pace = reply.pace or self._speaker.pace
        if reply.stores and reply.stores != self._stored:
            exchange.storing = self._store(reply.stores)
        elif self._stored and (reply.withdraws or exchange.rejects(self._stored)):
            exchange.storing = self._store(self._stored, withdrawn=True)
        self._history.append(exchange)
        if self._language.intent(words) not in ("hello", "stop") and not reply.grants_time:
            self._repeatable = reply
        self._begin(exchange)

    def greet(self) -> None:
        for clause in self._language.clauses(self._agent.notice):
            self._speaker.say(clause, Role.NOTICE)
        self.announce(Reply([self._agent.greeting]))

    def request_in(self, second_hearing: str) -> Reply | None:
        """What was taken for a question may prove to be a request for a target."""
        return self._script.to_a_request_by_name(second_hearing)

    def take_up_again(self, not_taken: Transfer) -> None:
        self.stock.transfers.unavailable.append(not_taken.target)
        self.stock.transfers.reason = not_taken.reason
        self._repeatable = self.stock.unavailable()
        self.announce(self._repeatable)

    def announce(self, reply: Reply) -> None:
        """Speak unasked, in place of anything else."""
        self.drop_draft()
        self._begin(Exchange("", reply))

    def check_in(self, count: int) -> None:
        self.announce(self.stock.check_in(count, self.situation.ask))

    def interrupt(self) -> None:
        self._current.interrupted = True
        self._current.stop_work()
        self._speaker.drop(Role.REPLY, Role.FILLER)

    def take_back(self) -> None:
        self._taken_back = self._current.situation
        if self._current in self._history:
            self._history.remove(self._current)

    def hurry(self) -> bool:
        return self._current.answer is not None and self._current.answer.stop_writing()

    def say_what_is_ready(self) -> None:
        current, reply = self._current, self._current.reply
        for exchange in (self._draft, current):
            if exchange and exchange.answer:
                exchange.answer.compose_when_ready()
        if current.interrupted or current.storing:
            return
        if current.subject:
            self._subject = current.subject
        if current.answer and current.answer.is_about_business:
            self.stock.transfers.reason = current.words
        self._delivery.say_new_lines(current)
        if current.offers_keys and not reply.understood:
            current.offers_keys, phrases = False, self._language.phrases
            keys = phrases.keypad if self._is_dictating else self.stock.key_hint()
            self._delivery.say(current, phrases.noisy_line, keys)

    def _looking_up(
        self, words: str, inquiries: Sequence[Inquiry], situation: Situation
    ) -> Exchange:
        ask = situation.ask.put_off or situation.ask
        stock = replace(self.stock, returns_to=ask if ask.about is About.VALUE else ask.returns_to)
        setting = Setting(self._agent, stock, self._variety, self.history, turned_down=ask.meant)
        answer = Answer(inquiries, setting, self._outbox)
        return Exchange(words, answer.reply, situation, answer)

    def _with_held(self, words: str) -> Exchange:
        """One reply to the question that is being looked up, and to what was said meanwhile."""
        waiting = self._current
        assert waiting.answer and waiting.situation
        self.take_back()
        inquiries = list(waiting.answer.hand_over())
        held = judge_held(words, self._language)
        if held in (Held.ADDS, Held.CORRECTS) and len(inquiries) <= _MOST_HELD_TURNS:
            subject = Subject(inquiries[-1].question, is_pending=True)
            inquiries.append(Inquiry(words, subject, self._language, self._outbox))
        exchange = self._looking_up(f"{waiting.words} {words}", inquiries, waiting.situation)
        exchange.reply.pace = self._script.pace_asked_for(words, self._speaker.pace)
        self.interrupt()
        phrases = self._language.phrases
        if self._language.intent(words) == "automated":
            self._speaker.say(self.vary(phrases.automated), Role.FILLER)
        elif held is Held.CHECKS and self._speaker.music:
            self._speaker.say(self.vary(phrases.still_working), Role.FILLER)
        return exchange

    @property
    def _is_dictating(self) -> bool:
        return self.situation.ask.about is About.VALUE

    def _store(self, number: str, withdrawn: bool = False) -> int:
        job, self._stored = self._outbox.new_job(), "" if withdrawn else number
        self._store_jobs.add(job)
        self.values = self.values | {"call_back": self._stored}
        self._outbox.put(Store(job, number, withdrawn))
        return job

    def _begin(self, exchange: Exchange) -> None:
        if self._current.under_way:
            self.interrupt()
        self._current, self._taken_back = exchange, None
        self._variety.begin_a_reply()

    def drop_draft(self) -> None:
        if self._draft:
            self._draft.stop_work()
        self._draft = None
