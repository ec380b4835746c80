"""The few requests that mean the same whatever was asked: a person, again, slower, goodbye."""

from dataclasses import replace

from bridge.agent import Agent
from bridge.dialogue.reply import Reply, Situation
from bridge.dialogue.stock import StockReplies
from bridge.language import Intent

ASIDES = ("hold_on", "repeat", "automated", "slower", "faster")
_PACES = (0.7, 0.82, 1.0)  # each "slower" is one step down, and "faster" is back to the last


class Requests:
    def __init__(self, agent: Agent, stock: StockReplies) -> None:
        self._agent, self._language, self._stock = agent, agent.language, stock

    def reply_to(self, intent: Intent | None, words: str, situation: Situation) -> Reply | None:
        ask, phrases = situation.ask, self._language.phrases
        match intent:
            case "person":
                return self._stock.person(words)
            case "goodbye":
                return self.goodbye(words)
            case "hold_on":
                return Reply([phrases.take_your_time], ask, grants_time=True)
            case "automated":
                return ask.again(phrases.automated)
            case "repeat":
                return self._repeat(situation)
            case "slower":
                slower = self.pace_asked_for(words, situation.pace)
                return replace(self._repeat(situation), pace=slower)
            case "faster":
                return replace(ask.again(phrases.will_do), pace=_PACES[-1])
            case "hello":
                greets = not situation.repeatable and "?" not in words
                again = (
                    situation.repeatable and self._language.intent(situation.last_words) == intent
                )
                reply = ask.again() if greets or again else ask.again(phrases.still_here)
                return replace(reply, verbatim=True)
        return None

    def pace_asked_for(self, words: str, pace: float) -> float:
        if self._language.intent(words) != "slower":
            return pace
        return max((each for each in _PACES if each < pace), default=pace)

    def goodbye(self, words: str) -> Reply:
        """Until the caller has said bye, "actually, there is" may yet follow."""
        return self._stock.goodbye(not (self._agent.switches.one_goodbye and self.says_bye(words)))

    def says_bye(self, words: str) -> bool:
        return bool(self._language.patterns.farewell.search(words))

    def _repeat(self, situation: Situation) -> Reply:
        repeatable = situation.repeatable
        if not repeatable and situation.ask.step:
            return situation.ask.again(self._agent.greeting)
        repeatable = repeatable or Reply([self._agent.greeting])
        if not repeatable.lines:
            return situation.ask.again()
        waiting = (self._language.phrases.doing_it, *self._language.variants.get("doing_it", ()))
        return Reply(
            [line for line in repeatable.lines if line not in waiting],
            repeatable.asks,
            repeatable.ending,
            understood=repeatable.understood,
            verbatim=True,
            matches=repeatable.matches,
        )
