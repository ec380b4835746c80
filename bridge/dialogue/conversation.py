"""The one reply path: what the caller's words call for, and what has been said so far."""

from collections import deque
from dataclasses import replace

from bridge.agent import Agent
from bridge.commands import EndCall, Message, Outbox, Span, Store, Transfer
from bridge.dialogue.answer import Answer
from bridge.dialogue.exchange import Exchange
from bridge.dialogue.reply import About, Reply
from bridge.dialogue.script import Script, Situation
from bridge.dialogue.stock import StockReplies
from bridge.dialogue.transfer import Transfers
from bridge.language import plain, split_words
from bridge.turns.contract import ReplyState
from bridge.turns.question import Question
from bridge.turns.speaker import Role, Speaker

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
        self._topic = self._stored = ""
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
        )

    @property
    def situation(self) -> Situation:
        current = self._current
        ask = current.reply.asks or self.stock.listening(current.heard)
        if not current.reply.asks and current.answer and current.situation:
            # A side question that was cut short leaves its step waiting.
            ask = current.situation.ask if current.situation.ask.about is About.VALUE else ask
        on_hold = current.reply.grants_time
        heard = current.question_heard and not on_hold
        usual = Situation(ask, heard, current.words, on_hold, self._repeatable, self._stored)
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
        return next((answer for answer in answers if answer.job == job), None)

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
            return
        ask = situation.ask.put_off or situation.ask
        stock = replace(self.stock, returns_to=ask if ask.about is About.VALUE else None)
        subject = self._topic if self._follows_up(words) else ""
        answer = Answer(words, subject, self.history, self._agent, stock, self._outbox)
        self._draft = Exchange(words, answer.reply, situation, answer)

    def answer(self, words: str, doubtful_spans: tuple[Span, ...], offer_keys: bool) -> None:
        self.draft(words)
        exchange, self._draft = self._draft, None
        assert exchange
        reply, exchange.offers_keys = exchange.reply, offer_keys
        if exchange.answer:
            exchange.answer.confirm(doubtful_spans)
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
        answer = self._current.answer
        if not (answer and answer.job and self._current.begun and answer.can_do_without_its_job):
            return False
        answer.cancel()
        answer.do_without_its_job()
        return True

    def say_what_is_ready(self) -> None:
        current, reply = self._current, self._current.reply
        if current.interrupted or current.storing:
            return
        self._topic = reply.topic or self._topic
        if current.answer and current.answer.is_about_business:
            self.stock.transfers.reason = current.words
        lines = reply.lines[current.lines_said :]
        if current.offers_keys and not reply.understood:
            current.offers_keys = False
            lines.append(self._language.phrases.noisy_line)
            lines.append(
                self._language.phrases.keypad if self._is_dictating else self.stock.key_hint()
            )
        for line in lines:
            current.clauses += map(self._speaker.say, self._language.clauses(line))
        current.lines_said = len(reply.lines)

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

    def drop_draft(self) -> None:
        if self._draft:
            self._draft.stop_work()
        self._draft = None

    def _follows_up(self, words: str) -> bool:
        """Whether, like "How much is that?", they only make sense of the last answer's subject."""
        language = self._language
        refers_back = language.words.pronouns.intersection(split_words(words))
        follows_on = language.patterns.follow_up.fullmatch(plain(words))
        return bool(refers_back or follows_on) and len(language.named(words)) <= 1
