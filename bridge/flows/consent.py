"""Whether a turn is a yes to what was read back, and nothing else."""

from bridge.dialogue.reply import Ask
from bridge.language import Language, plain, split_words
from bridge.values.reading import yes_or_no


def agrees(words: str, ask: Ask, language: Language) -> bool:
    """A plain yes, or one that only echoes the question: "Yes, cancel it", "Book it, please"."""
    answer, answers = yes_or_no(words, language), language.values.answers
    if answer or "?" in words or answers.doubt.search(words):
        return answer == "yes"
    said = answers.padding.sub(" ", plain(words)).split()
    rest = answers.yes.sub(" ", " ".join(said)).split()
    if not said or said[-1] in language.words.dangling or language.words.pivotal.intersection(said):
        return False
    echoed = [language.stem(word) for word in rest if word not in language.flows.agreeing]
    if not set(echoed) <= set(language.content(" ".join(ask.lines))):
        return False
    _, *asked = split_words(ask.question.text)
    is_a_choice = language.words.pivotal.intersection(asked)
    verb = language.content(" ".join(asked))[:1]
    return len(rest) < len(said) or bool(verb and echoed[:1] == verb and not is_a_choice)
