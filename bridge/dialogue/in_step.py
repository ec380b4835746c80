"""A turn while a flow's question is waiting: its answer, or what the caller puts first."""

from bridge.agent import Agent
from bridge.decisions.result import Decisions
from bridge.dialogue.intents import Intents
from bridge.dialogue.reaching import Reaching
from bridge.dialogue.reply import Ask, LookUp, Reply, Situation
from bridge.dialogue.requests import Requests
from bridge.flows.answers import StepAnswers
from bridge.flows.place import Place
from bridge.flows.walk import Walk
from bridge.language import UNCLEAR, plain, split_words

_LONGEST_ASIDE_WORDS = 12  # in place of a message; anything longer is the message


class InStep:
    def __init__(
        self, agent: Agent, walk: Walk, requests: Requests, reaching: Reaching, intents: Intents
    ) -> None:
        self._language, self._pack = agent.language, agent.language.flows
        self._walk, self._requests, self._reaching, self._intents = (
            walk,
            requests,
            reaching,
            intents,
        )
        self.answers = StepAnswers(agent, walk)

    def reply_to(self, words: str, situation: Situation, decisions: Decisions) -> Reply | LookUp:
        ask, language = situation.ask, self._language
        assert ask.place
        intent = language.intent(words)
        place = ask.place.hearing("" if words == UNCLEAR else words, leaving=intent == "goodbye")
        if ask.question.open_ended:
            return self._to_text(words, situation, place)
        answer = self._without_a_farewell(words)
        if reply := self._to_backing_out(answer, ask, place):
            return reply
        if reply := self._reaching.to_a_request(words, situation, only_in_full=True):
            return reply
        is_an_aside = language.ends_in_a_question(words) and not self._pack.proposes.search(
            plain(words)
        )
        if intent == "hold_on":
            so_far = language.patterns.asks_for_time.sub("", words)
            situation = situation._replace(ask=self.answers.keeping(so_far, ask, place))
        may_answer = intent not in ("hold_on", "person") and not is_an_aside
        reply = self.answers.reply_to(answer, ask, place, situation.heard) if may_answer else None
        return reply or self._to_something_else(words, situation, decisions, place)

    def _without_a_farewell(self, words: str) -> str:
        """ "Yes, bye" is a yes, but "Okay, bye" is only a goodbye."""
        answer = self._language.patterns.after_an_answer.sub("", words)
        return words if self._language.intent(answer) in ("okay", "noted") else answer

    def _to_backing_out(self, words: str, ask: Ask, place: Place) -> Reply | None:
        said = plain(words)
        if not self._language.patterns.never_mind.search(said) or self.answers.is_consent(
            words, ask
        ):
            return None
        if not place.asking:
            return self._walk.declined(place)
        skipped = self.answers.skipping(place) if self._pack.skips.search(said) else None
        return skipped or self._walk.dropped(place)

    def _to_something_else(
        self, words: str, situation: Situation, decisions: Decisions, place: Place
    ) -> Reply | LookUp:
        ask, language, said = situation.ask, self._language, plain(words)
        intent = language.intent(words)
        if intent in ("no", "stop") or (intent == "goodbye" and not self._requests.says_bye(words)):
            return self._walk.stopped(place)
        if intent == "call_back" and (reply := self._reaching.to_a_call_back(words, situation)):
            return reply
        if intent:
            return self._requests.reply_to(intent, words, situation) or ask.again()
        options = self._walk.questions.options(place)
        if options and self._pack.asks_for_options.search(said):
            return ask.again(*options)
        if self._pack.asks_why.search(said):
            return self._to_why(ask, place)
        if reply := self.answers.by_default(words, place):
            return reply
        if reply := self._intents.to_a_sure_one(words, situation, decisions):
            return reply
        if self._pack.reverses.search(said) or self._pack.refuses_to.search(said):
            return self._walk.stuck(place, ask)
        if self._pack.skips.search(said) and not place.failures and options:
            return self._walk.go_on(place.failing()).after(*options)
        if self._pack.skips.search(said):
            return self._walk.stuck(place, ask)
        upset = self._intents.to_an_unsure_one(words, situation, decisions)
        if language.ends_in_a_question(words):
            return LookUp(upset)
        return upset or self.answers.adding(words, place) or self.answers.not_understood(ask, place)

    def _to_why(self, ask: Ask, place: Place) -> Reply:
        phrases, is_optional = self._language.phrases, bool(self.answers.skipping(place))
        return ask.again(phrases.why_asked, *[phrases.may_skip] * is_optional)

    def _to_text(self, words: str, situation: Situation, place: Place) -> Reply | LookUp:
        """ "Please call me back" is a message too, and so is a question that has no answer."""
        ask, language, said = situation.ask, self._language, plain(words)
        intent, as_text = language.intent(words), self.answers.to_text(words, place)
        if len(split_words(words)) > _LONGEST_ASIDE_WORDS:
            return as_text
        if words == UNCLEAR:
            return self.answers.not_understood(ask, place)
        if language.is_all_of(said, language.patterns.never_mind.pattern.removeprefix(r"\b")):
            return self._walk.dropped(place)
        if self._pack.asks_why.search(said):
            return self._to_why(ask, place)
        if intent == "no" or language.is_all_of(said, self._pack.no_text):
            return self.answers.skipping(place) or self._walk.stopped(place)
        gives_a_reason = language.transfers.gives_a_reason.search(said)
        says_more = intent == "goodbye" and not language.is_all_of(said, self._pack.only_goodbye)
        if intent == "call_back" or says_more or (intent == "person" and gives_a_reason):
            return as_text
        if intent:
            return self._requests.reply_to(intent, words, situation) or ask.again()
        if not gives_a_reason and (reply := self._reaching.to_a_request(words, situation, True)):
            return reply
        return LookUp(as_text) if language.is_a_question(words) else as_text
