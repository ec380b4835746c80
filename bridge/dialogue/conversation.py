"""The one reply path: what the caller's words call for, and what has been said so far."""

from collections import deque
from dataclasses import dataclass, field, replace

from bridge.agent import Agent
from bridge.commands import EndCall, Message, Outbox, Span
from bridge.dialogue.answer import Answer
from bridge.dialogue.reply import Asks, Reply, StockReplies
from bridge.language import Intent, plain, split_words
from bridge.turns.speaker import Clause, Speaker

_REMEMBERED_EXCHANGES = 2
_LONGEST_REMEMBERED_CHARACTERS = 200


@dataclass(eq=False)
class Exchange:
    words: str  # the caller's; empty when the agent speaks unasked
    reply: Reply
    answer: Answer | None = None
    clauses: list[Clause] = field(default_factory=list)
    lines_said: int = 0

    @property
    def working(self) -> bool:
        return self.answer is not None and self.answer.job is not None

    @property
    def heard(self) -> str:
        return " ".join(filter(None, (clause.heard for clause in self.clauses)))

    def stop_work(self) -> None:
        if self.answer:
            self.answer.cancel()


class Conversation:
    def __init__(self, agent: Agent, outbox: Outbox, speaker: Speaker, can_transfer: bool) -> None:
        self._agent, self._outbox, self._speaker = agent, outbox, speaker
        self._language = agent.language
        self.stock = StockReplies(agent.language.phrases, can_transfer)
        self._draft: Exchange | None = None
        self._current = Exchange("", Reply())
        self._interrupted = False
        self._history: deque[Exchange] = deque(maxlen=_REMEMBERED_EXCHANGES)
        self._repeatable = Reply([agent.greeting])
        self._topic = ""

    @property
    def working(self) -> bool:
        return self._current.working

    @property
    def replying(self) -> bool:
        unplayed = any(clause.share_heard < 1 for clause in self._current.clauses)
        return not self._interrupted and (self.working or unplayed)

    @property
    def interruptible(self) -> bool:
        return self._current.reply.interruptible

    @property
    def ending(self) -> EndCall | None:
        return None if self._interrupted else self._current.reply.ending

    @property
    def patience(self) -> float:
        timing = self._agent.timing
        return timing.hold_on if self._current.reply.grants_time else timing.check_in_after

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

    def draft(self, words: str) -> None:
        if self._draft and self._draft.words == words:
            return
        self._drop_draft()
        if intent := self._language.intent(words):
            self._draft = Exchange(words, self._stock_reply(intent, words))
        else:
            subject = self._topic if self._follows_up(words) else ""
            answer = Answer(words, subject, self.history, self._agent, self.stock, self._outbox)
            self._draft = Exchange(words, answer.reply, answer)

    def answer(self, words: str, doubtful_spans: tuple[Span, ...]) -> None:
        self.draft(words)
        exchange, self._draft = self._draft, None
        assert exchange
        if exchange.answer:
            exchange.answer.confirm(doubtful_spans)
        self._history.append(exchange)
        if self._language.intent(words) not in ("hello", "stop") and not exchange.reply.grants_time:
            self._repeatable = exchange.reply
        self._begin(exchange)

    def announce(self, reply: Reply) -> None:
        """Speak unasked, in place of anything else."""
        self._drop_draft()
        self._begin(Exchange("", reply))

    def check_in(self, count: int) -> None:
        self.announce(self.stock.check_in(count))

    def interrupt(self) -> None:
        self._interrupted = True
        self._current.stop_work()
        self._speaker.drop_the_rest()

    def say_what_is_ready(self) -> None:
        current = self._current
        if self._interrupted:
            return
        self._topic = current.reply.topic or self._topic
        for line in current.reply.lines[current.lines_said :]:
            current.clauses += map(self._speaker.say, self._language.clauses(line))
        current.lines_said = len(current.reply.lines)

    def _begin(self, exchange: Exchange) -> None:
        if self.replying:
            self.interrupt()
        self._current, self._interrupted = exchange, False

    def _drop_draft(self) -> None:
        if self._draft:
            self._draft.stop_work()
        self._draft = None

    def _follows_up(self, words: str) -> bool:
        """Whether, like "How much is that?", they only make sense of the last answer's subject."""
        language = self._language
        refers_back = language.words.pronouns.intersection(split_words(words))
        follows_on = language.patterns.follow_up.fullmatch(plain(words))
        return bool(refers_back or follows_on) and len(language.named(words)) <= 1

    def _stock_reply(self, intent: Intent, words: str) -> Reply:
        phrases, clauses = self._language.phrases, self._current.clauses
        asked = self._current.reply.asks if clauses and clauses[-1].is_heard_question else None
        match intent, asked:
            case ("person", _) | ("yes" | "okay", Asks.PERSON):
                return self.stock.person("the caller asked for a person")
            case ("goodbye", _) | ("no", Asks.ANYTHING_ELSE):
                # Until the caller has said bye, "actually, there is" may yet follow.
                return self.stock.goodbye(not self._language.patterns.farewell.search(words))
            case "thanks" | "okay" | "noted", _ if self._current.reply.grants_time:
                return Reply(grants_time=True)
            case "automated", _:
                return Reply([phrases.automated])
            case "hold_on", _:
                return Reply([phrases.take_your_time], grants_time=True)
            case "repeat", _ if self._repeatable.lines:
                return replace(self._repeatable, lines=list(self._repeatable.lines))
            case "hello", _ if self._history:
                return Reply([phrases.still_here])
            case "thanks", _:
                return Reply([phrases.welcome], Asks.ANYTHING_ELSE)
            case ("no" | "okay" | "noted", _) | ("yes", None) if self._history:
                return Reply([phrases.anything_else], Asks.ANYTHING_ELSE)
            case _:
                return Reply([phrases.listening])
