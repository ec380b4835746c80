"""Acting on the decision model's intent: at once if it is sure, and else after asking."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.agent import Agent
from bridge.decisions.result import Decisions
from bridge.dialogue.guess import guess
from bridge.dialogue.reaching import Reaching
from bridge.dialogue.reply import About, Reply, Situation
from bridge.dialogue.stock import StockReplies
from bridge.flows.definition import MESSAGE, TALK
from bridge.flows.walk import Walk
from bridge.language import plain

_MOST_GUESSES = 2


class Intents:
    def __init__(self, agent: Agent, stock: StockReplies, walk: Walk, reaching: Reaching) -> None:
        self._agent, self._thresholds, self._intents = agent, agent.thresholds, agent.flow.intents
        self._stock, self._walk, self._reaching = stock, walk, reaching

    def to_a_sure_one(self, words: str, situation: Situation, decisions: Decisions) -> Reply | None:
        """A flow that is under way is not left without asking. A question that is only likely
        to be a request goes to the documents first."""
        bars, names = self._thresholds, self._possible(words, decisions, situation)
        chance = decisions.intents[names[0]] if names else 0.0
        if chance >= max(bars.intent, bars.intent_sure) and not situation.ask.step:
            sorry = [self._agent.language.phrases.sorry_to_hear] * (
                decisions.distress >= bars.distress
            )
            return self._begin(names[0], words, situation).after(*sorry)
        may_wait = self._agent.language.ends_in_a_question(words) and chance < bars.intent_sure
        if names and chance >= bars.intent and not may_wait and decisions.distress < bars.distress:
            return self._asking(
                names[: 1 if situation.ask.step else _MOST_GUESSES], words, situation
            )
        asks_about = self._agent.language.vetoes["person"].search(words)
        if decisions.person >= self._thresholds.person and not asks_about:
            return self._stock.person(words)
        return None

    def to_an_unsure_one(
        self, words: str, situation: Situation, decisions: Decisions
    ) -> Reply | None:
        if decisions.distress >= self._thresholds.distress:
            return self._stock.with_an_offer(self._agent.language.phrases.sorry_to_hear)
        is_a_question = self._agent.language.ends_in_a_question(words)
        if situation.ask.step or (is_a_question and not self._thresholds.sure_intent(decisions)):
            return None
        return self._asking(
            self._possible(words, decisions, situation)[:_MOST_GUESSES], words, situation
        )

    def _possible(self, words: str, decisions: Decisions, situation: Situation) -> list[str]:
        step = situation.ask.step
        current = step.place.began_at if step and step.place else TALK
        names = self._thresholds.possible_intents(decisions)
        if names and self._intents[names[0]].then in (TALK, current):
            return []
        return [n for n in names if self._intents[n].then != TALK and self._may_be_meant(n, words)]

    def _may_be_meant(self, name: str, words: str) -> bool:
        pack, intent, said = self._agent.language.flows, self._intents[name], plain(words)
        own = [plain(text) for text in (intent.description, *intent.examples)]
        patterns = (each for each in (pack.reverses, pack.refuses_to) if each.search(said))
        return all(any(map(pattern.search, own)) for pattern in patterns)

    def _asking(self, names: Sequence[str], words: str, situation: Situation) -> Reply | None:
        if not names:
            return None
        language, step = self._agent.language, situation.ask.step

        def if_yes(answer: str, now: Situation) -> Reply:
            more = "" if language.intent(answer) else answer
            return self._begin(names[0], f"{words} {more}".strip(), now)

        def if_no(_: str, now: Situation) -> Reply:
            if step:
                return step.again()
            return self._asking(names[1:], words, now) or self._stock.unknown()

        wording = language.phrases.instead if step else language.phrases.would_you_like
        question = wording.format(description=self._intents[names[0]].description.rstrip("."))
        ask = guess(About.INTENT, question, language, if_yes, if_no)
        return replace(ask, returns_to=step).again()

    def _begin(self, name: str, words: str, situation: Situation) -> Reply:
        step = self._intents[name].then
        if step == MESSAGE:
            return self._reaching.leaving_word(step, words, situation, situation.ask.party)
        return self._walk.begin(step, words, situation)
