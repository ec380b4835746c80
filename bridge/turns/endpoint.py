"""Has the caller finished? One probability from the model, and from that one wait.

Cutting a caller off is the worst failure. So a few things that a listener would be sure of overrule
the model, and all but a plain answer overrule it towards waiting.
"""

from typing import NamedTuple

import numpy as np

from bridge.agent import Agent
from bridge.language import plain
from bridge.turns.question import Question
from bridge.turns.turn import Moment
from bridge.values.expected import NOTHING, Kind, Progress, Reading
from bridge.values.reading import yes_or_no

# Seconds to wait at each probability. It rises in steps, because a wait that is shorter than the
# caller's pause costs time and prevents nothing.
_WAITS = {0.01: 4.0, 0.05: 3.4, 0.15: 2.2, 0.44: 2.05, 0.48: 1.1, 0.84: 1.02, 0.86: 0.0}
_SURELY_UNFINISHED = min(_WAITS)
_LIKELY_UNFINISHED = 0.44
_OPENERS = ("hello", "okay", "noted", "thanks", "yes", "no")
_CONTENTS = ("call_back", "content", "back")  # in a message, these are part of what it says
_AFTER_OPENER = 0.9  # "Hello", "Okay": a question often follows
_AFTER_THANKS = 1.3  # "That's all" often follows, and nobody is waiting for "You're welcome"
_AFTER_FILLER = 2.2
_AFTER_STOCK_REQUEST = 0.5  # at most
_BETWEEN_KEYS = 1.2
_GAP_MARGIN = 0.4  # a sound's end and the next one's start are each noticed late
_STORY_SECONDS, _WITHIN_A_STORY = 8.0, 1.3
_WITHIN_A_MESSAGE = 1.8
_AFTER_A_WHOLE_VALUE = 1.1  # at most, unless it trails off
_PER_CUT_IN, _MOST_CUT_INS = 0.4, 3


class Verdict(NamedTuple):
    probability: float  # that the turn is over
    wait: float  # seconds from the last word
    unfinished: bool = False  # after the wait the caller is reassured, not answered


class Endpoint:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._language, self._timing = agent, agent.language, agent.timing
        self._cut_ins = 0

    def came_in_too_early(self) -> None:
        self._cut_ins = min(self._cut_ins + 1, _MOST_CUT_INS)

    def judge(self, moment: Moment, question: Question) -> Verdict:
        return self.verdict(moment, question, self.probability(moment, question))

    def probability(self, moment: Moment, question: Question) -> float:
        return self._agent.turn_model.probability(moment, question, self._language)

    def verdict(self, moment: Moment, question: Question, probability: float) -> Verdict:
        timing, intent = self._timing, self._language.intent(moment.words)
        reading = self._reading(moment.words, question)
        progress = reading.progress
        trails_off = self._trails_off(moment.words, after_a_value=progress is not Progress.NONE)
        if self._is_plain_answer(moment.words, question) and not trails_off:
            return Verdict(1.0, timing.min_wait)
        if moment.keyed and question.wants_yes_or_no and " " not in moment.words:
            # After a read-back it may be the first key of another number.
            return Verdict(1.0, _BETWEEN_KEYS if question.confirming else timing.min_wait)
        if question.is_a_call_for_help(moment.words) and progress is not Progress.INVALID:
            # Unless more keys follow, it is no fragment of a value.
            return Verdict(1.0, _BETWEEN_KEYS if question.confirming else timing.dictation_gap)
        if progress is Progress.COMPLETE and _is_a_sure_end(moment, question, trails_off):
            return Verdict(probability, timing.min_wait)
        if _is_mid_value(reading, moment, question, probability):
            wait = max(timing.max_wait, timing.dictation_gap + _GAP_MARGIN)
            unfinished = progress is Progress.PARTIAL and not question.confirming
            return Verdict(probability, wait, unfinished)
        answered = question.is_conversational and (reading.whole or reading.needs_asking)
        answered = answered or bool(self._language.flows.does_not_know.search(plain(moment.words)))
        if trails_off or (probability <= _SURELY_UNFINISHED and not intent and not answered):
            return Verdict(min(probability, _SURELY_UNFINISHED), timing.max_wait, not intent)
        wait = float(np.interp(probability, list(_WAITS), list(_WAITS.values())))
        if intent:
            wait = min(wait, _AFTER_STOCK_REQUEST)
        elif answered:
            wait = min(wait, _AFTER_A_WHOLE_VALUE)
        if question.open_ended and not self._ends_a_message(moment.words):
            wait = max(wait, _AFTER_OPENER if question.is_brief else _WITHIN_A_MESSAGE)
        wait = max(wait, timing.min_wait, self._least_wait(moment)) + self._cut_ins * _PER_CUT_IN
        return Verdict(probability, min(wait, timing.max_wait))

    def _reading(self, words: str, question: Question) -> Reading:
        language = self._language
        if not (question.wants_dictation and self._agent.switches.dictation):
            return NOTHING
        if language.is_a_question(words) or language.intent(words) == "hold_on":
            return NOTHING
        return question.value_in(words, language)

    def _ends_a_message(self, words: str) -> bool:
        """A "hello" or a "yes" only opens one."""
        last_sentence = "".join(self._language.sentences(words)[-1:])
        intent = self._language.intent(words)
        is_a_request = intent is not None and intent not in _OPENERS and intent not in _CONTENTS
        return is_a_request or self._language.intent(last_sentence) == "goodbye"

    def _trails_off(self, words: str, after_a_value: bool) -> bool:
        language, said = self._language, plain(words)
        last_word = said.rpartition(" ")[2]
        if last_word in language.words.dangling and not (after_a_value and len(last_word) == 1):
            is_a_filler = language.patterns.hesitation.fullmatch(last_word)
            return bool(is_a_filler or not language.intent(words))
        if after_a_value and language.values.trailing.search(said):
            return True
        return bool(language.patterns.unfinished.fullmatch(said))

    def _is_plain_answer(self, words: str, question: Question) -> bool:
        if question.open_ended:
            return False
        if self._language.intent(words) in ("yes", "no"):
            return question.wants_yes_or_no or not words.endswith(",")
        return question.confirming and yes_or_no(words, self._language) == "yes"

    def _least_wait(self, moment: Moment) -> float:
        if moment.hesitation:
            return moment.hesitation + _AFTER_FILLER
        if (intent := self._language.intent(moment.words)) in _OPENERS:
            return _AFTER_THANKS if intent == "thanks" else _AFTER_OPENER
        if moment.seconds > _STORY_SECONDS and not moment.words.endswith("?"):
            return max(_WITHIN_A_STORY, min(moment.longest_pause + _GAP_MARGIN, _AFTER_FILLER))
        return 0.0


def _is_a_sure_end(moment: Moment, question: Question, trails_off: bool) -> bool:
    """Of a complete value."""
    has_its_length = question.expected is not None and question.expected.by_character
    return has_its_length or moment.keyed or not (trails_off or question.is_conversational)


def _is_mid_value(reading: Reading, moment: Moment, question: Question, probability: float) -> bool:
    if reading.progress is Progress.PARTIAL:
        return moment.keyed or not reading.needs_asking
    if reading.progress is not Progress.POSSIBLE or not question.expected:
        return False
    is_being_spelt = question.expected.kind is Kind.NAME
    likely_more = probability < _LIKELY_UNFINISHED and not question.is_conversational
    return moment.keyed or is_being_spelt or likely_more
