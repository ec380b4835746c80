"""Asking before acting on what the caller only may have meant."""

from collections.abc import Callable
from dataclasses import replace

from bridge.dialogue.reply import About, Ask, Reply, Situation, yes_or_no_ask
from bridge.language import Language, plain
from bridge.values.reading import yes_or_no

Then = Callable[[str, Situation], Reply]  # given the answer's words


def guess(about: About, question: str, language: Language, if_yes: Then, if_no: Then) -> Ask:
    """A yes here is no consent, so more may follow it. After a no, more is a new request."""

    def on_answer(words: str, situation: Situation) -> Reply | None:
        if says_yes(words, language):
            return if_yes(words, situation)
        is_a_no = yes_or_no(words, language) == "no" and language.intent(words) == "no"
        return if_no(words, situation) if is_a_no else None

    return replace(yes_or_no_ask(about, question), on_answer=on_answer)


def says_yes(words: str, language: Language) -> bool:
    answers = language.values.answers
    if language.intent(words) in ("yes", "okay"):
        return True
    said = " ".join(answers.padding.sub(" ", plain(words)).split())
    changes_course = language.patterns.goes_on.search(words) or answers.doubt.search(words)
    return bool(answers.yes.match(said) and not changes_course and not language.intent(words))
