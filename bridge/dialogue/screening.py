"""What sounds like a recording gets no further, and rings nobody, until it says that it is not."""

from collections.abc import Callable
from dataclasses import replace

from bridge.commands import Outcome
from bridge.dialogue.guess import says_yes
from bridge.dialogue.reply import About, Ask, LookUp, Reply, Situation, yes_or_no_ask
from bridge.dialogue.stock import last_words
from bridge.language import Language, plain, split_words

_TRIES = 2
_LONGEST_ANSWER_WORDS = 10


def are_you_a_person(
    language: Language,
    waiting: Ask,
    then: Callable[[Situation], Reply | LookUp],
    tries: int = _TRIES,
) -> Reply:
    phrases = language.phrases

    def on_answer(words: str, situation: Situation) -> Reply | LookUp:
        is_short = len(split_words(words)) <= _LONGEST_ANSWER_WORDS
        says_so = is_short and language.flows.is_human.search(plain(words))
        if says_so or (is_short and says_yes(words, language)):
            return then(situation)
        if tries > 1:
            return are_you_a_person(language, waiting, then, tries - 1)
        return last_words([phrases.recording_goodbye], Outcome.DONE, "a recording is calling")

    ask = yes_or_no_ask(About.HUMAN, phrases.are_you_human, phrases.press_for_yes)
    return replace(ask, on_answer=on_answer, returns_to=waiting.step).again()
