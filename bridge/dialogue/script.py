"""The replies that need no search: to stock requests, keys, and answers to our own questions."""

from dataclasses import replace
from typing import NamedTuple

from bridge.agent import Agent
from bridge.dialogue.directory import Directory
from bridge.dialogue.meaning import is_meant
from bridge.dialogue.reply import About, Ask, Reply
from bridge.dialogue.step import ValueStep
from bridge.dialogue.stock import StockReplies
from bridge.language import UNCLEAR, Intent, plain
from bridge.turns.question import as_word
from bridge.values.expected import Expected, Kind

_ASIDES = ("hold_on", "repeat", "automated", "slower", "faster")
_OWN_REQUESTS = ("person", "call_back", *_ASIDES)
_PACES = (0.7, 0.82, 1.0)  # each "slower" is one step down, and "faster" is back to the last


class Situation(NamedTuple):
    """What a turn is a reply to."""

    ask: Ask
    heard: bool  # enough of its question was played for a yes or no to answer it
    last_words: str
    on_hold: bool
    repeatable: Reply | None  # None until the caller has had a reply
    stored: str  # the number that they are to be called back on
    pace: float


class Script:
    def __init__(self, agent: Agent, stock: StockReplies) -> None:
        self._language, self._stock, self._phrases = agent.language, stock, agent.language.phrases
        self._one_goodbye = agent.switches.one_goodbye
        self._greeting, self._directory = agent.greeting, Directory(agent.targets, agent.language)
        self._call_back = ValueStep(
            self._phrases.ask_number,
            Expected(Kind.PHONE, region=agent.region),
            agent.language,
            lambda number: replace(stock.anything_else(self._phrases.will_call), stores=number),
            stock.give_up_on_a_value,
        )

    def reply_to(self, words: str, situation: Situation) -> Reply | None:
        """None if it is a question for the documents."""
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
        if ask.about is About.REASON:
            return self._to_reason(intent, words, situation)
        if reply := self.to_a_request_by_name(words):
            return reply
        if ask.about is About.VALUE:
            return self._in_step(intent, words, situation)
        if self._calls_off(words, situation):
            return replace(self._stock.anything_else(self._phrases.will_not_call), withdraws=True)
        if intent == "call_back" and self._stock.can_call_back:
            return self._call_back.begin(words)
        if ask.about is About.MEANING and (reply := self._to_meaning(words, situation)):
            return reply
        if words == UNCLEAR:
            return replace(ask.again(self._phrases.unclear), understood=False)
        return self._to_request(intent, words, situation) or self._to_answer(intent, situation)

    def to_a_request_by_name(self, words: str) -> Reply | None:
        """Or to one for the target who was not there just now."""
        missed = self._stock.transfers.unavailable
        again = missed and self._language.transfers.try_again.fullmatch(plain(words))
        target = self._directory.asked_for(words) or (missed[-1] if again else None)
        return self._stock.person(words, target) if target else None

    def pace_asked_for(self, words: str, pace: float) -> float:
        if self._language.intent(words) != "slower":
            return pace
        return max((each for each in _PACES if each < pace), default=pace)

    def _to_meaning(self, words: str, situation: Situation) -> Reply | None:
        language, ask = self._language, situation.ask
        if not ask.meant or self._says_bye(words) or language.intent(words) in _OWN_REQUESTS:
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

    def _to_request(self, intent: Intent | None, words: str, situation: Situation) -> Reply | None:
        """These mean the same whatever was asked."""
        ask, phrases = situation.ask, self._phrases
        match intent:
            case "person":
                return self._stock.person(words)
            case "goodbye":
                return self._goodbye(words)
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

    def _repeat(self, situation: Situation) -> Reply:
        repeatable = situation.repeatable or Reply([self._greeting])
        if not repeatable.lines:
            return situation.ask.again()
        return replace(
            repeatable, lines=list(repeatable.lines), stores="", pace=None, verbatim=True
        )

    def _goodbye(self, words: str) -> Reply:
        """Until the caller has said bye, "actually, there is" may yet follow."""
        return self._stock.goodbye(not (self._one_goodbye and self._says_bye(words)))

    def _to_reason(self, intent: Intent | None, words: str, situation: Situation) -> Reply | None:
        """It is asked once, and whatever is not a request of its own puts the caller through."""
        stock, ask = self._stock, situation.ask
        if target := self._directory.asked_for(words, only_in_full=True):
            is_another = target != ask.target
            return stock.person(words, target) if is_another else stock.with_reason(target, words)
        if intent == "stop" or self._directory.refuses(words):
            asks_instead = self._language.is_a_question(words.rpartition(", ")[2])
            return None if asks_instead else stock.anything_else()
        if intent == "call_back" and stock.can_call_back:
            return self._call_back.begin(words)
        if intent == "goodbye" and self._says_bye(words):
            return self._goodbye(words)
        if intent in _ASIDES or (intent == "hello" and "?" in words):
            return self._to_request(intent, words, situation)
        return stock.with_reason(ask.target, "" if intent or words == UNCLEAR else words)

    def _in_step(self, intent: Intent | None, words: str, situation: Situation) -> Reply | None:
        ask, patterns, step = situation.ask, self._language.patterns, self._call_back
        answer = patterns.after_an_answer.sub("", words)
        is_a_question = self._language.is_a_question(words)
        if patterns.never_mind.search(plain(words)):
            return self._stock.anything_else()
        if intent == "hold_on":
            situation = situation._replace(ask=step.keeping(ask, answer))
        elif intent != "person" and not is_a_question:
            reply = step.advance(ask, answer, situation.heard)
            if reply and reply.stores and intent == "goodbye":
                leaving = self._goodbye(words)
                lines = [self._phrases.will_call, *leaving.lines]
                return replace(leaving, lines=lines, stores=reply.stores)
            if reply:
                return reply
        if intent in ("no", "stop") or (intent == "goodbye" and not self._says_bye(words)):
            return self._stock.anything_else()
        if intent:
            return self._to_request(intent, words, situation) or ask.again()
        return None if is_a_question else step.not_understood(ask)

    def _to_answer(self, intent: Intent | None, situation: Situation) -> Reply | None:
        match intent, situation.ask.about if situation.heard else None:
            case (None | "call_back", _):
                return None
            case ("yes" | "okay", About.PERSON):
                return self._stock.person()
            case ("yes" | "okay", About.CALL_BACK):
                return self._call_back.begin("")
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

    def _calls_off(self, words: str, situation: Situation) -> bool:
        patterns, said = self._language.patterns, plain(words)
        just_promised = situation.repeatable and situation.repeatable.stores and not situation.heard
        regrets = just_promised and patterns.never_mind.search(said)
        return bool(situation.stored and (regrets or patterns.calls_off.search(said)))

    def _says_bye(self, words: str) -> bool:
        return bool(self._language.patterns.farewell.search(words))
