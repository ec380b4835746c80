"""What a sentence is about: for "Do you mean ...?", and for the "that" of a next question."""

from collections.abc import Iterator

from bridge.knowledge.finding import Passage
from bridge.knowledge.question import Question
from bridge.language import Language, rewrite

_LONGEST_ABOUT_WORDS = 16


def subject_of(sentence: str, language: Language) -> str:
    found = language.quoting.subject.match(sentence)
    return _in_mid_sentence(found["subject"]) if found else ""


def about(sentence: str, passage: Passage, question: Question | None, language: Language) -> str:
    """Empty if it would only give the caller their own words back: a yes to that says nothing."""
    asked = set(language.content(question.said)) if question else set()
    for label in _labels(sentence, passage, language):
        is_new = not set(language.content(label)) <= asked
        if is_new and len(label.split()) <= _LONGEST_ABOUT_WORDS:
            return label
    return ""


def _labels(sentence: str, passage: Passage, language: Language) -> Iterator[str]:
    quoting = language.quoting
    for pattern, label in quoting.about_a_sentence.items():
        if found := pattern.match(_in_mid_sentence(sentence)):
            yield found.expand(label)
    heading = _in_mid_sentence(passage.heading or passage.title)
    if heading.endswith("?"):
        heading = rewrite(heading, quoting.about_a_question)
    yield heading.rstrip("?.!:")


def _in_mid_sentence(text: str) -> str:
    """A word in capitals is spelled out by the voice, so it stays."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]
