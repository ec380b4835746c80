"""Which reply a turn gets, from its words and the decisions on them. The first that fits wins."""

from dataclasses import replace

from bridge.agent import Agent
from bridge.commands import Transfer
from bridge.decisions.result import Decisions
from bridge.dialogue.emergency import Emergency
from bridge.dialogue.guess import says_yes
from bridge.dialogue.in_step import InStep
from bridge.dialogue.intents import Intents
from bridge.dialogue.meaning import is_meant
from bridge.dialogue.reaching import Reaching
from bridge.dialogue.reply import About, LookUp, Reply, Situation
from bridge.dialogue.requests import ASIDES, Requests
from bridge.dialogue.screening import are_you_a_person
from bridge.dialogue.stock import StockReplies
from bridge.flows.definition import CALL_BACK, MESSAGE, TALK
from bridge.flows.walk import Walk
from bridge.language import UNCLEAR, Intent, plain
from bridge.office.hours_answer import HoursAnswer, hours_answer
from bridge.records.memo import MemoKind, MemoState
from bridge.turns.question import as_word

_OWN_REQUESTS = ("person", "call_back", *ASIDES)


class Script:
    def __init__(self, agent: Agent, stock: StockReplies, walk: Walk) -> None:
        self._agent, self._language, self._phrases = agent, agent.language, agent.language.phrases
        self._stock, self._walk = stock, walk
        self.requests, self.reaching = Requests(agent, stock), Reaching(agent, stock, walk)
        self.emergency = Emergency(agent, stock, walk)
        self._intents = Intents(agent, stock, walk, self.reaching)
        self._in_step = InStep(agent, walk, self.requests, self.reaching, self._intents)

    def opening(self, situation: Situation) -> Reply:
        start = self._agent.flow.start
        reply = Reply() if start == TALK else self._walk.begin(start, "", situation)
        return replace(reply.after(self._agent.greeting), notice=self._agent.notice)

    def on_coming_back(self, not_taken: Transfer, situation: Situation) -> Reply:
        transfers = self._stock.transfers
        if not_taken.others and transfers.are_possible:
            return transfers.to_the_next(not_taken)
        if not_taken.urgent:
            return self.emergency.not_taken(situation)
        transfers.unavailable += filter(None, [not_taken.party])
        transfers.reason = not_taken.reason
        return self._stock.unavailable(not_taken.party)

    def reply_to(self, words: str, situation: Situation, decisions: Decisions) -> Reply | LookUp:
        if reply := self.to_an_alarm(words, situation, decisions):
            return reply
        reply_or_look_up = self._to_a_person(words, situation, decisions)
        if isinstance(reply_or_look_up, Reply):
            return reply_or_look_up
        if not (hours := self._about_the_hours(words, situation)):
            return reply_or_look_up
        reply = self._stock.inside(situation.ask).after_answer().after(*hours.lines)
        return reply if hours.outranks_documents else LookUp(reply)

    def to_an_alarm(self, words: str, situation: Situation, decisions: Decisions) -> Reply | None:
        """Danger or a recording. A recording may leave a message, as that rings nobody."""
        ask = situation.ask.put_off or situation.ask
        sounds_recorded = decisions.recording >= self._agent.thresholds.recording
        is_being_asked = ask.about is About.HUMAN

        def go_on(now: Situation) -> Reply | LookUp:
            cleared = replace(decisions, recording=0.0, danger=0.0)
            as_it_was = now._replace(ask=ask, heard=False)
            reply = self.reply_to(words, as_it_was, cleared)
            return reply._replace(question=words) if isinstance(reply, LookUp) else reply

        if sounds_recorded and is_being_asked:
            return None  # it is one more answer that is no yes
        if self.emergency.is_in(decisions, situation):
            if not sounds_recorded and decisions.danger < self._agent.thresholds.danger_sure:
                return self.emergency.in_doubt(words, situation, go_on)
            ring = are_you_a_person(
                self._language, ask, lambda now: self.emergency.ringing(words, now)
            )
            return self.emergency.raised(words, situation, ring if sounds_recorded else None)
        is_a_message = ask.question.open_ended and ask.place and self._walk.leaves(ask.place)
        if sounds_recorded and not is_a_message:
            return are_you_a_person(self._language, ask, go_on)
        return None

    def to_held_words(self, words: str, situation: Situation, decisions: Decisions) -> Reply | None:
        """None unless they matter more than what is being looked up."""
        alarm = self.to_an_alarm(words, situation, decisions)
        return alarm or self._intents.to_a_sure_one(words, situation, decisions)

    def _to_a_person(
        self, words: str, situation: Situation, decisions: Decisions
    ) -> Reply | LookUp:
        ask = situation.ask
        if ask.question.is_a_call_for_help(words):
            return self._stock.zero(ask)
        if ask.question.wants_yes_or_no:
            words = self._with_keys_for_yes_and_no(words)
        intent = self._language.intent(words)
        back = intent in ("yes", "okay", "noted", "thanks", "back")
        if back and (ask.put_off or situation.on_hold):
            return (ask.put_off or ask).again()
        if ask.put_off:
            situation = situation._replace(ask=(ask := ask.put_off), heard=False)
        if ask.on_answer and intent in ASIDES:
            return self.requests.reply_to(intent, words, situation) or ask.again()
        if ask.on_answer and (reply := ask.on_answer(words, situation)):
            return reply
        if ask.about is About.REASON:
            return self._to_reason(intent, words, situation) or LookUp()
        if ask.about is About.MEANING and (reply := self._to_meaning(words, situation)):
            return reply
        if (
            ask.about is About.PERSON
            and ask.step
            and (reply := self._to_an_offer(words, situation))
        ):
            return reply
        if ask.step:
            situation = situation._replace(ask=ask.step, heard=situation.heard and ask is ask.step)
            return self._in_step.reply_to(words, situation, decisions)
        reply = self._by_rule(intent, words, situation)
        reply = reply or self._in_step.answers.amending(words, situation)
        if reply := reply or self._unless_about_hours(words, situation, decisions):
            return reply
        return LookUp(self._intents.to_an_unsure_one(words, situation, decisions))

    def _by_rule(self, intent: Intent | None, words: str, situation: Situation) -> Reply | None:
        reaching = self.reaching
        if reply := reaching.to_an_extension(words, situation) or reaching.to_a_request(
            words, situation
        ):
            return reply
        if reply := self._to_second_thoughts(words, situation):
            return reply
        pack, said = self._language.flows, plain(words)
        if pack.misdialled.match(said):
            return replace(
                self._stock.goodbye(interruptible=True), lines=[self._phrases.wrong_number]
            )
        if lines := self._in_step.answers.recalling(words, situation.place):
            return Reply(lines, verbatim=True)
        if situation.follows_a_change and pack.asks_if_done.search(said):
            intent = "repeat"
        if intent == "call_back" and (reply := reaching.to_a_call_back(words, situation)):
            return reply
        if words == UNCLEAR:
            return replace(situation.ask.again(self._phrases.unclear), understood=False)
        reply = self.requests.reply_to(intent, words, situation)
        return reply or self._to_an_offer(words, situation) or self._to_answer(intent, situation)

    def _unless_about_hours(
        self, words: str, situation: Situation, decisions: Decisions
    ) -> Reply | None:
        """ "Are you open on Tuesday?" is near to booking a visit, and is not that."""
        reply = self._intents.to_a_sure_one(words, situation, decisions)
        return None if reply and self._about_the_hours(words, situation) else reply

    def _about_the_hours(self, words: str, situation: Situation) -> HoursAnswer | None:
        language, calendar, now = self._language, self._agent.calendar, self._stock.now
        if not calendar:
            return None
        follow_up = language.patterns.follow_up.fullmatch(said := plain(words))
        if follow_up and hours_answer(situation.last_words, calendar, now, language):
            words = language.flows.open_then.format(when=said[follow_up.end(1) :].strip())
        return hours_answer(words, calendar, now, language)

    def _to_meaning(self, words: str, situation: Situation) -> Reply | None:
        language, ask = self._language, situation.ask
        if (
            not ask.meant
            or self.requests.says_bye(words)
            or language.intent(words) in _OWN_REQUESTS
        ):
            return None
        meant = is_meant(words, ask.meant.match, ask.meant.question, language)
        return None if meant is None else self._stock.clarified(ask, meant)

    def _with_keys_for_yes_and_no(self, words: str) -> str:
        hearing = self._language.hearing
        for key, answer in (("1", hearing.yes[0]), ("2", hearing.no[0])):
            said = words.replace(as_word(key), "", 1)
            if said != words and (not said or self._language.intent(said)):
                return f"{said} {answer}".strip()
        return words

    def _to_reason(self, intent: Intent | None, words: str, situation: Situation) -> Reply | None:
        """It is asked once, and whatever is not a request of its own puts the caller through."""
        stock, ask, directory = self._stock, situation.ask, self._agent.directory
        found = directory.asked_for(words, only_in_full=True)
        if found and found.parties and ask.party not in found.parties:
            return self.reaching.to_a_request(words, situation, only_in_full=True)
        if intent == "stop" or directory.refuses(words):
            asks_instead = self._language.is_a_question(words.rpartition(", ")[2])
            return None if asks_instead else stock.anything_else()
        if intent == "call_back" and (reply := self.reaching.to_a_call_back(words, situation)):
            return reply
        if intent == "goodbye" and self.requests.says_bye(words):
            return self.requests.goodbye(words)
        if intent in ASIDES or (intent == "hello" and "?" in words):
            return self.requests.reply_to(intent, words, situation)
        return stock.with_reason(ask.party, "" if intent or words == UNCLEAR else words)

    def _to_an_offer(self, words: str, situation: Situation) -> Reply | None:
        ask = situation.ask
        if not (situation.heard and says_yes(words, self._language)):
            return None
        more = "" if self._language.intent(words) else words
        if ask.about in (About.CALL_BACK, About.MESSAGE):
            step = CALL_BACK if ask.about is About.CALL_BACK else MESSAGE
            return self._walk.begin(step, more, situation, ask.party)
        return self._stock.person() if ask.about is About.PERSON and "?" not in words else None

    def _to_answer(self, intent: Intent | None, situation: Situation) -> Reply | None:
        match intent, situation.ask.about if situation.heard else None:
            case (None | "call_back", _):
                return None
            case ("no" | "content", About.ANYTHING_ELSE):
                return self._stock.goodbye(interruptible=True)
            case ("thanks", _):
                return self._stock.anything_else(self._phrases.welcome)
            case ("no" | "content" | "okay" | "noted", _) | ("yes", About.ANYTHING) if (
                situation.repeatable
            ):
                return self._stock.anything_else()
            case ("yes", None) if situation.ask.question.wants_yes_or_no:
                return situation.ask.again()
            case _:
                return self._stock.listening().again()

    def _to_second_thoughts(self, words: str, situation: Situation) -> Reply | None:
        patterns, said, memo = self._language.patterns, plain(words), situation.promised
        if not memo or memo.kind is MemoKind.URGENT:
            return None
        is_a_call_back = memo.kind is MemoKind.CALL_BACK
        just_promised = (
            situation.repeatable and situation.repeatable.promises and not situation.heard
        )
        regrets = just_promised and patterns.never_mind.search(said)
        if not (regrets or (is_a_call_back and patterns.calls_off.search(said))):
            return None
        phrases = self._phrases
        reply = self._stock.anything_else(
            phrases.will_not_call if is_a_call_back else phrases.will_not_pass_on
        )
        return replace(reply, memos=(replace(memo, state=MemoState.WITHDRAWN),))
