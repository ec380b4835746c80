"""Which person or team the caller wants, to be put through to or to leave a message for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bridge.agent import Agent
from bridge.dialogue.guess import guess
from bridge.dialogue.reply import About, Ask, Reply, Situation
from bridge.dialogue.stock import StockReplies
from bridge.flows.definition import CALL_BACK, MESSAGE
from bridge.flows.walk import Walk
from bridge.language import plain, split_words
from bridge.office.party import Found, Party
from bridge.turns.keys import keys_alone
from bridge.turns.question import Question

_MOST_NAMES_OFFERED = 3
_SHORTEST_MESSAGE_WORDS = 8

Then = Callable[[Party | None, Situation], Reply]


class Reaching:
    def __init__(self, agent: Agent, stock: StockReplies, walk: Walk) -> None:
        self._agent, self._directory, self._language = agent, agent.directory, agent.language
        self._stock, self._walk, self._phrases = stock, walk, agent.language.phrases

    def to_a_request(
        self, words: str, situation: Situation, only_in_full: bool = False
    ) -> Reply | None:
        """By name, or for whoever was not there just now."""
        stock, said, patterns = self._stock, plain(words), self._language.transfers
        found = self._directory.asked_for(words, only_in_full)
        if found and (found.parties or self._directory.parties):
            return self._settled(found, situation, lambda party, _: stock.person(words, party))
        missed = stock.transfers.unavailable
        if not missed or situation.ask.step:
            return None
        if self._agent.messages and patterns.leaves_word.search(said):
            return self.leaving_word(MESSAGE, words, situation, missed[-1])
        return stock.person(words, missed[-1]) if patterns.try_again.fullmatch(said) else None

    def to_an_extension(self, words: str, situation: Situation) -> Reply | None:
        if not (keys := keys_alone(words).rstrip("#")):
            return None
        if party := self._directory.at_extension(keys):
            return self._stock.with_reason(party, "")
        return Reply([self._phrases.not_listed, self._stock.key_hint()], situation.ask)

    def to_a_call_back(self, words: str, situation: Situation) -> Reply | None:
        step = situation.ask.step
        if not self._agent.call_back or (step and step.place and self._walk.leaves(step.place)):
            return None  # what is being left will have the number
        return self.leaving_word(CALL_BACK, words, situation, situation.ask.party)

    def leaving_word(
        self, step: str, words: str, situation: Situation, party: Party | None = None
    ) -> Reply:
        """Where people have addresses of their own, it matters whom a message is for."""

        def begin(party: Party | None, now: Situation, text: str = "") -> Reply:
            said = f"{words} {text}".strip()
            return self._walk.begin(step, said, now._replace(runs=situation.runs), party, text)

        def on_answer(answer: str, now: Situation) -> Reply | None:
            found = self._directory.named_in(answer)
            is_the_message = len(split_words(answer)) >= _SHORTEST_MESSAGE_WORDS
            then = partial(begin, text=answer if is_the_message else "")
            if found and found.parties:
                return self._settled(found, now, then, otherwise=then)
            return then(None, now) if self._language.intent(answer) in (None, "no") else None

        found = self._directory.named_in(words) if words else None
        if found and found.parties:
            reply = self._settled(found, situation, begin, otherwise=begin)
        elif party or step != MESSAGE or not any(each.emails for each in self._directory.parties):
            reply = begin(party, situation)
        else:
            question = self._phrases.who_for
            reply = Ask(About.WHO, Question(question), (question,), on_answer=on_answer).again()
        # A caller who hangs up at that question has still left their words.
        return replace(reply, place=reply.place or begin(party, situation).place)

    def _settled(
        self, found: Found, situation: Situation, then: Then, otherwise: Then | None = None
    ) -> Reply:
        def neither(_: str, situation: Situation) -> Reply:
            if otherwise:
                return otherwise(None, situation)
            return self._stock.with_an_offer(self._phrases.not_listed)

        def on_answer(words: str, situation: Situation) -> Reply | None:
            if party := self._directory.choose(words, found.parties):
                return then(party, situation)
            return neither(words, situation) if self._language.intent(words) == "no" else None

        phrases, names = self._phrases, [party.name for party in found.parties]
        if not names:
            return neither("", situation)
        if len(names) == 1 and found.sure:
            return then(found.parties[0], situation)
        question = phrases.which_one.format(options=self._language.either(names))
        if len(names) == 1:
            (party,) = found.parties
            ask = guess(About.WHO, question, self._language, lambda _, s: then(party, s), neither)
            return ask.again()
        question = question if len(names) <= _MOST_NAMES_OFFERED else phrases.full_name
        return Ask(About.WHO, Question(question), (question,), on_answer=on_answer).again()
