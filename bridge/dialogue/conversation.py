"""The one reply path: what the caller's words call for, and what has been said so far.

An exchange is drafted during the wait, and its reply is chosen once the decisions on its words are
in. When it is both chosen and confirmed it is committed. Only then is anything said or done.
"""

from collections import deque
from collections.abc import Sequence
from datetime import datetime

from bridge.actions.definition import Result
from bridge.agent import Agent
from bridge.commands import EndCall, Message, Outbox, Transfer
from bridge.decisions.result import Decisions
from bridge.dialogue.acts import Acts
from bridge.dialogue.answer import Answer, Setting
from bridge.dialogue.deciding import Deciding
from bridge.dialogue.delivery import Delivery
from bridge.dialogue.exchange import Exchange
from bridge.dialogue.held import Held, judge_held
from bridge.dialogue.inquiry import Inquiry
from bridge.dialogue.memos import Memos
from bridge.dialogue.reply import About, Reply, Situation
from bridge.dialogue.script import Script
from bridge.dialogue.stock import StockReplies
from bridge.dialogue.transfer import Transfers
from bridge.dialogue.variety import Variety
from bridge.flows.walk import Walk
from bridge.knowledge.follow_up import Subject
from bridge.records.memo import MemoKind
from bridge.turns.contract import ReplyState, Said
from bridge.turns.question import Question
from bridge.turns.speaker import Role, Speaker

_MOST_HELD_TURNS = 4  # or talk in the background could put the answer off for ever
_REMEMBERED_EXCHANGES = 2
_LONGEST_REMEMBERED_CHARACTERS = 200


class Conversation:
    def __init__(
        self,
        agent: Agent,
        outbox: Outbox,
        speaker: Speaker,
        can_transfer: bool,
        began: datetime,
        caller_id: str,
    ) -> None:
        self._agent, self._outbox, self._speaker = agent, outbox, speaker
        self._language = agent.language
        transfers = Transfers(agent.directory.operator, agent.language, can_transfer)
        self.stock = StockReplies(agent, transfers, began.astimezone(agent.time_zone))
        walk = Walk(agent, self.stock, caller_id)
        self._script = Script(agent, self.stock, walk)
        self.deciding, self.memos = Deciding(agent.language, outbox), Memos(walk, outbox)
        self.acts = Acts(agent, walk, self.memos, outbox)
        self._draft: Exchange | None = None
        self._current = self._committed = Exchange("")
        self._taken_back: Situation | None = None
        self._history: deque[Exchange] = deque(maxlen=_REMEMBERED_EXCHANGES)
        self._repeatable: Reply | None = None
        self._variety = Variety(agent.language)
        self._delivery = Delivery(speaker, self._variety, agent.language)
        self._subject: Subject | None = None
        self._current.situation = self.situation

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
            is_about_to_act=self.acts.is_a_change(reply.acts),
            expected_at=current.answer.expected_at if current.answer else 0.0,
        )

    @property
    def current(self) -> Exchange:
        return self._current

    @property
    def situation(self) -> Situation:
        if self._taken_back:
            return self._taken_back
        last, memos = self._committed, self.memos
        ask = last.reply.asks or self.stock.listening(last.heard)
        was_cut_short = (
            not last.reply.asks
            and (last.answer or last.has_acted or last.reply.acts)
            and not last.stands
        )
        if was_cut_short and last.situation:  # a side question or a look-up leaves its step waiting
            ask = last.situation.ask.step or ask
        on_hold, pace = last.reply.grants_time, self._speaker.pace
        heard = last.question_heard and not on_hold and not was_cut_short
        return Situation(
            ask,
            heard,
            last.words,
            on_hold,
            self._repeatable,
            pace,
            memos.place,
            memos.runs,
            memos.promised,
            last.stands and last.has_acted,
        )

    @property
    def question(self) -> Question:
        return self.situation.ask.question

    @property
    def interruptible(self) -> bool:
        return not self._current.locked

    @property
    def ending(self) -> EndCall | None:
        return None if self._current.interrupted else self._current.reply.ending

    @property
    def has_heard_a_person(self) -> bool:
        ask = self.situation.ask
        threshold = self._agent.thresholds.recording
        is_in_doubt = any(each.decisions.recording >= threshold for each in self._history)
        return (
            bool(self._history)
            and not is_in_doubt
            and (ask.put_off or ask).about is not About.HUMAN
        )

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
        if self._current.is_acting:
            return held in (Held.CHATS, Held.CHECKS)
        if not answer or held is Held.LEAVES or self.request_in(words):
            return False
        return held is not Held.CORRECTS or len(answer.inquiries) > 1

    def vary(self, phrase: str) -> str:
        wording = self._variety.vary(phrase)
        self._variety.opened_with(wording)
        return wording

    def is_drafting(self, answer: Answer | None) -> bool:
        return bool(answer and self._draft and self._draft.answer is answer)

    def stored(self, job: int) -> None:
        if self._current.storing == job:
            self._current.storing = None

    def acted(self, result: Result | None) -> None:
        """What follows from a change is done even if the caller has spoken over it."""
        exchange = self.acts.finish(result)
        if exchange.interrupted:
            self._carry_out(exchange)

    def overhear(self, words: str) -> None:
        """They get no reply, but they may be a message or an emergency."""
        self.memos.overheard(words)
        if not self._current.is_urgent:
            self.deciding.begin(Exchange(words), words)

    def put_away(self) -> None:
        self.acts.give_up()
        self.memos.put_away()

    def decided(self, job: int, decisions: Decisions | None) -> None:
        """Danger is acted on even if the turn has been superseded."""
        exchange, words = self.deciding.done(job, decisions)
        script, reply = self._script, None
        if exchange is self._current and exchange.situation:
            reply = script.to_held_words(words, exchange.situation, exchange.decisions)
        elif exchange not in (self._draft, self._current) and self._is_an_emergency(exchange):
            is_known = self._current.is_urgent and self._current.under_way
            reply = (
                None if is_known else script.to_an_alarm(words, self.situation, exchange.decisions)
            )
        if reply:
            self.announce(reply, exchange.until)

    def draft(self, words: str) -> None:
        draft = self._draft
        if draft and draft.words == words and draft.situation in (None, self.situation):
            return
        self.drop_draft()
        self._draft = Exchange(words)
        self.deciding.begin(self._draft, words)

    def answer(self, said: Said, offer_keys: bool) -> None:
        current = self._current
        is_held = not current.interrupted and self.can_hold(said.words)
        if is_held and current.is_acting:
            return  # the result answers it
        if is_held and current.is_being_looked_up:
            exchange = self._with_held(said.words)
        else:
            self.draft(said.words)
            assert self._draft
            exchange, self._draft = self._draft, None
        exchange.doubtful_spans, exchange.until = said.doubtful_spans, said.until
        exchange.offers_keys = offer_keys
        self._history.append(exchange)
        self._begin(exchange)

    def greet(self) -> None:
        self.announce(self._script.opening(self.situation))

    def request_in(self, second_hearing: str) -> Reply | None:
        """What was taken for a question may prove to be a request for a person."""
        return self._script.reaching.to_a_request(second_hearing, self.situation)

    def take_up_again(self, not_taken: Transfer) -> None:
        self.memos.on_a_new_line()
        self._repeatable = self._script.on_coming_back(not_taken, self.situation)
        self.announce(self._repeatable)

    def announce(self, reply: Reply, until: float = 0.0) -> None:
        """Speak unasked, in place of anything else."""
        self.drop_draft()
        self._begin(Exchange("", reply, self.situation, until=until))

    def check_in(self, count: int) -> None:
        self.announce(self.stock.check_in(count, self.situation.ask))

    def interrupt(self) -> None:
        self._current.interrupted = True
        self._current.stop_work()
        self._speaker.drop(Role.REPLY, Role.FILLER)

    def take_back(self) -> None:
        current = self._current
        if current is self._committed and not current.stands:
            self._taken_back = current.situation
            self.memos.take_back(current)
        if current in self._history and not current.stands:
            self._history.remove(current)

    def hurry(self) -> bool:
        return self._current.answer is not None and self._current.answer.stop_writing()

    def say_what_is_ready(self, is_recognising: bool) -> None:
        self._work_out()
        current, reply = self._current, self._current.reply
        if current.interrupted or current is not self._committed or current.deciding:
            return
        # Until a sound has proved to be no word, nothing is done that its words could not undo.
        if not (self._speaker.paused or is_recognising) or reply.notice:
            current.is_urgent |= any(memo.kind is MemoKind.URGENT for memo in reply.memos) and bool(
                reply.notice
            )
            current.stands |= current.is_urgent
            self._delivery.say_notice(reply)
            self._carry_out(current)
            current.locked = not reply.interruptible
        if current.is_held_back:
            return
        if current.subject:
            self._subject = current.subject
        if current.answer and current.answer.is_about_business:
            self.stock.transfers.reason = current.words
        self._delivery.say_new_lines(current)
        if current.offers_keys and not reply.understood:
            current.offers_keys, phrases = False, self._language.phrases
            expected = self.question.expected if self.situation.ask.step else None
            keypad = self._language.flows.keypad.get(expected.kind) if expected else None
            keys = keypad or self.stock.key_hint()
            self._delivery.say(current, phrases.noisy_line, keys)

    def wind_up(self) -> None:
        """The caller has gone. Their last words may leave a memo, or be the yes to a change."""
        self._work_out()
        current = self._current
        if current.answer:
            current.answer.settle_for_otherwise()
        if current is self._committed:
            self.memos.follow(current)
            if not current.interrupted and self.acts.is_a_change(current.reply.acts):
                self.acts.start(current)

    def drop_draft(self) -> None:
        if self._draft:
            self.deciding.cancel(self._draft)
            self._draft.stop_work()
        self._draft = None

    def _carry_out(self, exchange: Exchange) -> None:
        self.memos.follow(exchange)
        place = exchange.reply.acts
        if place and (exchange.is_all_heard or not self.acts.is_a_change(place)):
            self.acts.start(exchange)

    def _work_out(self) -> None:
        for exchange in filter(None, (self._draft, self._current)):
            is_urgent = self._is_an_emergency(exchange)
            may_ring = is_urgent or self.situation.ask.about is About.DANGER
            must_wait = exchange.deciding or (self.acts.is_changing and not may_ring)
            if not (exchange.situation or must_wait or (exchange.interrupted and not is_urgent)):
                self._choose_a_reply(exchange)
            if exchange is self._current and exchange.situation:
                self._commit()
            if exchange.answer:
                exchange.answer.compose_when_ready()

    def _is_an_emergency(self, exchange: Exchange) -> bool:
        return self._script.emergency.is_in(exchange.decisions, self.situation)

    def _choose_a_reply(self, exchange: Exchange) -> None:
        situation = exchange.situation = self.situation
        last = self._committed
        reply = self._script.reply_to(exchange.words, situation, exchange.decisions)
        if (
            last.stands
            and last.reply.ending
            and last.interrupted
            and not self._is_an_emergency(exchange)
        ):
            reply = last.reply.after()  # the flow had ended, and the caller has not heard that yet
        if isinstance(reply, Reply):
            exchange.reply, exchange.interrupted = reply, False
        else:
            inquiry = Inquiry(
                reply.question or exchange.words, self._subject, self._language, self._outbox
            )
            self._look_up(exchange, [inquiry], reply.otherwise)
            exchange.reply.memos = reply.memos

    def _commit(self) -> None:
        exchange, reply = self._current, self._current.reply
        if exchange is self._committed:
            return
        self._committed, self._taken_back = exchange, None
        for inquiry in exchange.answer.inquiries if exchange.answer else ():
            inquiry.confirm(exchange.doubtful_spans)
        self._speaker.pace = reply.pace or self._speaker.pace
        self.acts.pass_on_news(exchange)
        is_a_check = self._language.intent(exchange.words) in ("hello", "stop")
        if exchange.words and not is_a_check and not reply.grants_time:
            self._repeatable = reply

    def _look_up(
        self, exchange: Exchange, inquiries: Sequence[Inquiry], otherwise: Reply | None
    ) -> None:
        assert exchange.situation
        ask = exchange.situation.ask
        turned_down = (ask.put_off or ask).meant
        stock, variety = self.stock.inside(ask), self._variety
        setting = Setting(self._agent, stock, variety, self.history, turned_down, otherwise)
        exchange.answer = Answer(inquiries, setting, self._outbox)
        exchange.reply = exchange.answer.reply

    def _with_held(self, words: str) -> Exchange:
        """One reply to the question that is being looked up, and to what was said meanwhile."""
        waiting = self._current
        assert waiting.answer and waiting.situation
        self.take_back()
        otherwise, inquiries = waiting.answer.otherwise, list(waiting.answer.hand_over())
        held = judge_held(words, self._language)
        exchange = Exchange(f"{waiting.words} {words}", situation=waiting.situation)
        self.deciding.begin(exchange, words)
        if held in (Held.ADDS, Held.CORRECTS) and len(inquiries) <= _MOST_HELD_TURNS:
            subject = Subject(inquiries[-1].question, is_pending=True)
            inquiries.append(Inquiry(words, subject, self._language, self._outbox))
        self._look_up(exchange, inquiries, otherwise)
        exchange.reply.pace = self._script.requests.pace_asked_for(words, self._speaker.pace)
        self.interrupt()
        phrases = self._language.phrases
        if self._language.intent(words) == "automated":
            self._speaker.say(self.vary(phrases.automated), Role.FILLER)
        elif held is Held.CHECKS and self._speaker.music:
            self._speaker.say(self.vary(phrases.still_working), Role.FILLER)
        return exchange

    def _begin(self, exchange: Exchange) -> None:
        if self._current.under_way:
            self.interrupt()
        self._current = exchange
        self._variety.begin_a_reply()
        self._work_out()
