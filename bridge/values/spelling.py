"""Telling spelt letters from words, and spelling a value out."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz

from bridge.language import Language
from bridge.values import dictation
from bridge.values.tokens import PAUSE

_TOKEN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|[0-9]+|\S")
_STRUNG = re.compile(
    r"(?<![\w'])[^\W\d_](?:-[^\W\d_]{1,2}(?![\w']))+|\b[^\W\d_](?:\.[^\W\d_]\b){2,}"
)
_BREAK = "|"  # between two strings of letters, which may be two words
_PAUSES = (PAUSE, _BREAK, "-")
_SENTENCE_MARK = re.compile(r"[.;:!?](?!\w)")
_FEWEST_LETTERS = 3  # that make a turn one of spelling, whatever else is in it
_LONGEST_FRAGMENT = 4
_ALIKE = 60


class Spelt(NamedTuple):
    groups: tuple[str, ...]  # in lower case

    @property
    def letters(self) -> str:
        return "".join(self.groups)


def split(text: str, language: Language, *, fragments: bool = False) -> list[str | Spelt]:
    """Words, numbers and marks as they were written, with each run of letters as one item.

    With `fragments`, letters that were run together count too: "jo a n na".
    """
    text = language.values.spelling.double_u.sub("W", dictation.without_examples(text, language))
    text = _SENTENCE_MARK.sub(PAUSE, text)
    text = _STRUNG.sub(lambda run: f" {' '.join(re.split('[-.]', run[0].upper()))} {_BREAK}", text)
    said = _TOKEN.findall(text)
    items: list[str | Spelt] = []
    letters = _letters(said, language, fragments and _BREAK not in said)
    pairs = zip(said, letters, strict=True)
    for is_spelt, run in groupby(pairs, lambda pair: pair[1] is not None):
        if is_spelt:
            items.append(Spelt(tuple("".join(letter or "" for _, letter in run).split())))
        else:
            items += (token for token, _ in run if token != _BREAK)
    return items


def spell_out(value: str, language: Language, *, with_examples: bool) -> str:
    """`with_examples` gives a word for each letter that a phone line confuses with another."""
    pack = language.values.spelling

    def name(part: str) -> str:
        if part.isdecimal() or (with_examples and part.lower() in pack.confusable):
            return dictation.spell([part.upper()], language)
        return pack.say_marks.get(part, part.upper())

    return ", ".join(map(name, re.findall(r"[0-9]+|.", value)))


def likeness(one: str, other: str) -> float:
    """From 0 to 100."""
    return fuzz.ratio(one.lower(), other.lower())


def are_alike(one: str, other: str) -> bool:
    return likeness(one, other) >= _ALIKE


def _letters(said: Sequence[str], language: Language, fragments: bool) -> list[str | None]:
    """What each token adds to a spelling: letters, a space, nothing, or None if it is no part."""
    pack, words = language.values.dictation, language.values.spelling
    named = {name.lower(): key.lower() for key, names in pack.alphabet.items() for name in names}
    doubtful = {word: key.lower() for word, key in pack.letter_homophones.items()}
    doubtful |= words.homophones
    singles = sum(len(token) == 1 and token.isalpha() for token in said)
    is_spelling = fragments and singles >= _FEWEST_LETTERS

    def sounds_like(token: str) -> str | None:
        word = token.lower()
        if word in pack.repeats:
            return ""
        if not word.replace("-", "").isalpha() or word in words.never:
            return None
        if letter := named.get(word.replace("-", "")) or doubtful.get(word):
            return letter
        is_fragment = len(word) <= 2 or (token.islower() and len(word) <= _LONGEST_FRAGMENT)
        is_fragment = is_fragment and is_spelling and word not in language.values.names.common
        return word if len(word) == 1 or token.isupper() or is_fragment else None

    letters = [sounds_like(token) for token in said]
    for at, word in enumerate(said[1:], 1):
        if is_spelling and letters[at - 1] and len(word) == 2 and word.isalpha():
            letters[at] = letters[at] or word.lower()  # "l e w is"
    places = [at for at, token in enumerate(said) if token not in _PAUSES]
    result: list[str | None] = [None] * len(said)
    for is_run, each in groupby(places, lambda at: letters[at] is not None):
        run = list(each)
        if not is_run:
            continue
        first, rest = said[run[0]].lower(), "".join(letters[at] or "" for at in run[1:])
        if first in words.also_names and (are_alike(first, rest[: len(first)]) or _BREAK in said):
            run = run[1:]  # "Mike, M-I-K-E"
        while run and said[run[-1]].lower() in doubtful and run[-1] != places[-1]:
            run.pop()
        sure = [said[at] for at in run if said[at].lower() not in words.also_names | set(doubtful)]
        if len(run) < _FEWEST_LETTERS and not _are_letters(sure, len(run), said, language):
            continue
        if not sure and all(said[at].lower() in doubtful for at in run):
            continue
        times = 1
        for at in range(run[0], run[-1] + 1):
            result[at] = " " if said[at] == _BREAK else (letters[at] or "") * times
            times = pack.repeats.get(said[at].lower(), 1 if letters[at] else times)
    return result


def _are_letters(sure: list[str], count: int, said: Sequence[str], language: Language) -> bool:
    """Of a run of one or two, which "I", "a" and "Mike" are not."""
    if not sure or len(sure) < count or sure[-1].lower() in language.values.dictation.repeats:
        return False
    if count == 2:
        return True
    word = sure[0]
    if len(word) == 1:
        return word.lower() not in language.values.dictation.letter_words
    return word.isupper() and len(said) > 2
