"""One of a few options, by its name, another wording, or its place in the list."""

import re
from collections.abc import Iterator

from bridge.language import Language
from bridge.values import numerals
from bridge.values.expected import INVALID, NOTHING, Expected, Progress, Reading
from bridge.values.mentions import Mention

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_KEYS = re.compile(r"(?:\s*\[[0-9]\]){1,3}\s*\[?")


def read(text: str, expected: Expected, language: Language, so_far: str) -> Reading:
    pack = language.values.choices
    names = [name for name, *_ in expected.choices]
    if len(names) == 2 and so_far in names and pack.other.search(text):
        return Reading(Progress.COMPLETE, names[1 - names.index(so_far)])
    reading = named(text, expected, language)
    if reading != NOTHING or not names:
        return reading
    return _chosen(list(_by_place(text, names, language)), text, language)


def named(text: str, expected: Expected, language: Language) -> Reading:
    words = list(_WORD.finditer(text))
    said = tuple(_comparable(word[0], language) for word in words)
    found = [
        (Mention(words[at].start(), words[at + len(wanted) - 1].end(), "choice"), wordings[0])
        for wordings in expected.choices
        for wording in wordings
        if (wanted := tuple(_comparable(word, language) for word in _WORD.findall(wording)))
        for at in range(len(said))
        if said[at : at + len(wanted)] == wanted
    ]
    # "Hot water" is not also "water".
    longest = [
        (mention, name)
        for mention, name in found
        if not any(_is_inside(mention, other) for other, _ in found)
    ]
    return _chosen(longest, text, language)


def keyed(words: str, expected: Expected) -> Reading | None:
    """None unless the turn is only keys. A key means a place, even where the names are numbers."""
    if not _KEYS.fullmatch(words):
        return None
    place, count = int("".join(filter(str.isdecimal, words))), len(expected.choices)
    if not 1 <= place <= count:
        return INVALID
    progress = Progress.POSSIBLE if place * 10 <= count else Progress.COMPLETE
    return Reading(progress, expected.choices[place - 1][0])


def _is_inside(one: Mention, other: Mention) -> bool:
    return one != other and other.start <= one.start and one.end <= other.end


def _comparable(word: str, language: Language) -> str:
    if word.isascii() and word.isdecimal() and len(word) <= 2:
        word = numerals.cardinal(int(word), language)
    return language.stem(word.lower())


def _by_place(text: str, names: list[str], language: Language) -> Iterator[tuple[Mention, str]]:
    for pattern, place in language.values.choices.places.items():
        if place <= len(names):
            for match in pattern.finditer(text):
                yield Mention(*match.span(), "choice"), names[place - 1 if place > 0 else place]


def _chosen(found: list[tuple[Mention, str]], text: str, language: Language) -> Reading:
    pack = language.values
    standing: list[str] = []
    end = 0
    for mention, name in sorted(found):
        if not mention.is_amid(pack.mentions.refused, text):
            corrects = pack.mentions.corrects.search(text[end : mention.start])
            standing = [name] if corrects else list(dict.fromkeys([*standing, name]))
        end = mention.end
    if not standing:
        return NOTHING
    if len(standing) == 1:
        return Reading(Progress.COMPLETE, standing[0])
    which = pack.choices.which.format(others=", ".join(standing[:-1]), last=standing[-1])
    return Reading(Progress.PARTIAL, missing=which, needs_asking=True)
