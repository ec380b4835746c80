"""The words of a turn so far, read against the question, as the words model's features.

Punctuation is left out: Whisper ends nearly anything with a full stop. Rare words stand for their
ending, so that "I need a new sprocket" is read like "I need a new basket".
"""

from collections.abc import Container, Iterator

from bridge.language import Language, plain, split_words

_READ_WORDS = 40
_LENGTHS = (1, 2, 3, 4, 6, 9, 14, 24)


def features(words: str, question: str, common: Container[str], language: Language) -> set[str]:
    said = split_words(words)
    shapes = ["^", "^", "^", *(_shape(word, common, language) for word in said[-_READ_WORDS:])]
    *_, fourth, third, second, last = "^", *shapes
    first, length = shapes[3 % len(shapes)], sum(len(said) >= each for each in _LENGTHS)
    sentence = split_words("".join(language.sentences(words)[-1:]))
    asks = bool(language.patterns.question.match(" ".join(sentence)))
    loose = [shape[0] if shape[0] == "~" else shape for shape in (fourth, third, second, last)]
    return {
        f"last {last}",
        f"word {''.join(said[-1:])}",
        f"last2 {second} {last}",
        f"last3 {' '.join(loose[1:])}",
        f"last4 {' '.join(loose)}",
        f"second {second}",
        f"third {third}",
        f"length {length}",
        f"asks {asks} {length}",
        f"asks {asks} {last}",
        f"first {first} {length}",
        f"first {first} {loose[-1]}",
        f"opens {' '.join(shapes[3:6])}",
        *(f"recent {shape}" for shape in shapes[-8:-1]),
        *(f"{cue} {each}" for cue in _asked(question, language) for each in (length, loose[-1])),
    }


def _shape(word: str, common: Container[str], language: Language) -> str:
    if word[0].isdigit() or word in language.words.numbers:
        return "#" if word.isdigit() or word.isalpha() else "#th"
    return word if word in common else f"~{word[-2:]}"


def _asked(question: str, language: Language) -> Iterator[str]:
    """How the question opens, and its last word: "how many", "name"."""
    words = plain("".join(language.sentences(question)[-1:])).split()
    if words:
        yield f"asked {words[0]}"
        yield f"asked {' '.join(words[:2])}"
        yield f"about {words[-1]}"
