"""A step of a flow: ask for a value, read it back, and go on only after a yes to all of that."""

from collections.abc import Callable
from dataclasses import dataclass

from bridge.dialogue.reply import About, Ask, Reply
from bridge.language import Language
from bridge.turns.question import Question
from bridge.values.expected import Expected, Progress, Reading
from bridge.values.reading import spoken, yes_or_no

_KEYPAD_AFTER_FAILURES = 2
_MOST_FAILURES = 3


@dataclass(frozen=True)
class ValueStep:
    question: str
    expected: Expected
    language: Language
    confirmed: Callable[[str], Reply]
    give_up: Callable[[], Reply]

    def begin(self, words: str) -> Reply:
        """The request may already hold the value."""
        ask = self._ask(self.question)
        reading = ask.question.value_in(words, self.language)
        return self._read_back(reading.value, 0) if reading.whole else ask.again()

    def advance(self, ask: Ask, words: str, heard: bool) -> Reply | None:
        """None if the words are not about the value. `heard` is whether `ask` was all played."""
        question, phrases = ask.question, self.language.phrases
        reading = question.value_in(words, self.language)
        answer = yes_or_no(words, self.language) if question.confirming else ""
        if answer == "yes":
            return self.confirmed(question.so_far) if heard else ask.again()
        if reading.whole:
            failures = ask.failures + (question.confirming and heard)
            too_many = failures > _MOST_FAILURES
            return self.give_up() if too_many else self._read_back(reading.value, failures)
        if question.confirming and (answer or reading.progress is not Progress.NONE):
            return self._retry(ask, phrases.start_again, self.question, so_far=reading.value)
        if reading.progress is Progress.PARTIAL:
            return self._ask_for_the_rest(ask, reading)
        return self.not_understood(ask) if reading.progress is Progress.INVALID else None

    def not_understood(self, ask: Ask) -> Reply:
        phrases = self.language.phrases
        if not ask.question.confirming:
            return self._retry(ask, phrases.unclear, self.question)
        if ask.failures >= _MOST_FAILURES:
            return self.give_up()
        return self._read_back(ask.question.so_far, ask.failures + 1, phrases.unclear)

    def keeping(self, ask: Ask, words: str) -> Ask:
        """The same question, with whatever part of the value came before a "hold on"."""
        reading = ask.question.value_in(words, self.language)
        if ask.question.confirming or not reading.value:
            return ask
        if reading.whole:
            return self._confirming(reading.value, ask.failures)
        return self._ask(reading.missing, reading.value, ask.failures)

    def _ask_for_the_rest(self, ask: Ask, reading: Reading) -> Reply:
        if not reading.value:
            return self._retry(ask, self.question)
        return self._retry(ask, reading.missing, so_far=reading.value)

    def _retry(self, ask: Ask, *lines: str, so_far: str = "") -> Reply:
        if ask.failures >= _MOST_FAILURES:
            return self.give_up()
        return self._ask(lines[-1], so_far, ask.failures + 1).again(*lines[:-1])

    def _ask(self, text: str, so_far: str = "", failures: int = 0) -> Ask:
        keypad = [self.language.phrases.keypad] * (failures >= _KEYPAD_AFTER_FAILURES)
        return Ask(About.VALUE, Question(text, self.expected, so_far), (text, *keypad), failures)

    def _read_back(self, value: str, failures: int, *opening: str) -> Reply:
        return self._confirming(value, failures).again(*opening)

    def _confirming(self, value: str, failures: int) -> Ask:
        phrases = self.language.phrases
        read_back = phrases.read_back.format(value=spoken(self.expected, value, self.language))
        keypad = [phrases.press_for_yes_or_no] * (failures >= _KEYPAD_AFTER_FAILURES)
        question = Question(phrases.is_that_right, self.expected, value, confirming=True)
        lines = (read_back, phrases.is_that_right, *keypad)
        return Ask(About.VALUE, question, lines, failures)
