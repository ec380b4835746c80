"""Questions that lean on the one before: "And on Saturday?", "How much is that?"."""

import re
from typing import NamedTuple

from bridge.language import Language, split_words

_MOST_OWN_WORDS = 1  # that a question can name, and still be about the last subject
_MOST_OWN_WORDS_WITH_A_PRONOUN = 3


class Subject(NamedTuple):
    """What was last asked and answered."""

    question: str
    heading: str = ""
    name: str = ""  # "a replacement key"
    is_pending: bool = False  # it is still being looked up


def wordings_of(words: str, subject: Subject | None, language: Language) -> tuple[str, ...]:
    """The ways to read them, likeliest first. The search takes the first that has an answer."""
    if not subject:
        return (words,)
    questions, named = language.questions, language.named(words)
    in_context = f"{subject.heading or subject.question.rstrip('?.!')}: {words}"
    if part := questions.elliptical.fullmatch(words):
        asked_again = _asked_again(part["new"], subject, language)
        is_no_thing = questions.moment.fullmatch(part["new"]) or questions.narrows.match(
            part["new"]
        )
        return (asked_again,) if is_no_thing else tuple(filter(None, (asked_again, words)))
    if subject.is_pending and not language.asks_something(words):
        return (words, f"{subject.question} {words}")
    if questions.refers_back.search(words) and len(named) <= _MOST_OWN_WORDS_WITH_A_PRONOUN:
        resolved = questions.refers_back.sub(lambda _: subject.name, words, count=1)
        leaning = (resolved, in_context) if subject.name else (in_context,)
        return leaning if len(named) <= _MOST_OWN_WORDS else (words, leaning[0])
    needs_a_subject = not named or questions.needs_a_subject.fullmatch(words)
    return (words, in_context) if needs_a_subject else (words,)


def _asked_again(new: str, subject: Subject, language: Language) -> str:
    """The last question, with another time or another thing in it. Empty if there is no place."""
    moment, question = language.questions.moment, subject.question.rstrip("?.! ")
    if moment.fullmatch(new):
        return f"{' '.join(moment.sub('', question).split())} {new}?"
    if language.questions.narrows.match(new):
        return f"{question} {new}?"
    old = language.named(f"{subject.name} {subject.heading}")
    places = [
        word
        for word in re.finditer(r"[\w']+", question)
        if old.intersection(map(language.stem, split_words(word[0])))
    ]
    if not places:
        return ""
    before = language.questions.article.sub("", question[: places[0].start()])
    return f"{before}{new}{question[places[-1].end() :]}?"
