"""Words of an agent's own that sound like what Whisper wrote: "laundry" for "lawn tree"."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from piper.phonemize_espeak import EspeakPhonemizer
from rapidfuzz import fuzz, process

from bridge.language import Sounds

_LEAST_SIMILARITY = 70
_PER_FURTHER_WORD = 20
_MOST_OFFERS = 2  # for one stretch of words
_LONGEST_MISHEARING_WORDS = 3
_LONGEST_MISHEARD_TERM_WORDS = 5
_SHORTEST_PART = 4  # letters, in a word of a term that may be said alone
_WORD = re.compile(r"\w+(?:'\w+)*")
_SPELT_OR_EMAIL = re.compile(r"\b\w(?:-\w\b)+|(?<!\S)[^\s@]{1,64}@\S+")
_POSSESSIVE = re.compile(r"'s$")


class Swap(NamedTuple):
    start: int
    end: int
    word: str
    likeness: float = 0.0  # from 0 to 100
    said: str = ""  # how the word is said, if not as it is written

    @property
    def merit(self) -> float:
        """A whole name is better evidence than one of its words."""
        return self.likeness + _PER_FURTHER_WORD * self.word.count(" ")

    def overlaps(self, other: "Swap") -> bool:
        return self.start < other.end and other.start < self.end

    def applied_to(self, text: str) -> str:
        word = self.word.capitalize() if self.start == 0 and self.word.islower() else self.word
        return text[: self.start] + word + text[self.end :]


class SoundAlikes:
    """Single words, in lower case."""

    def __init__(self, wanted: Set[str], fixed: Set[str], sounds: Sounds) -> None:
        self._wanted, self._fixed = wanted, fixed
        self._index = _Index(dict.fromkeys(sorted(wanted), ""), sounds)

    def swaps(self, text: str) -> list[Swap]:
        """The most alike first. A `fixed` word is never swapped out."""
        stretches = [
            stretch
            for stretch in _stretches(text, _LONGEST_MISHEARING_WORDS, self._fixed)
            if not self._wanted >= set(stretch.words)
        ]
        return [
            swap
            for stretch, swap in self._index.offers(stretches)
            # "keys" for "key" would mend nothing.
            if not any(_differs_only_in_number(swap.word, heard) for heard in stretch.words)
        ]


class Terms:
    """A vocabulary: terms of any length with their own capitals, found by how they are said."""

    def __init__(
        self, vocabulary: Mapping[str, str], fixed: Set[str], common: Set[str], sounds: Sounds
    ) -> None:
        self._fixed, self._common = fixed, common
        self._whole = set(vocabulary)
        terms = {**dict(_parts(vocabulary)), **vocabulary}
        terms = {term: said for term, said in terms.items() if term.lower() not in common}
        self._written = {_plain(term) for term in terms}
        self._index = _Index(terms, sounds)

    def swaps(self, text: str) -> list[Swap]:
        """The best first. What is already a term can only be given its capitals."""
        masked = _SPELT_OR_EMAIL.sub(lambda found: "0" * len(found[0]), text)
        stretches = [
            _without_possessive(stretch)
            for stretch in _stretches(masked, _LONGEST_MISHEARD_TERM_WORDS, self._fixed)
            if not self._common >= set(stretch.words)
        ]
        return [
            swap for stretch, swap in self._index.offers(stretches) if self._may_be(stretch, swap)
        ]

    def _may_be(self, stretch: "_Stretch", swap: Swap) -> bool:
        heard, term = " ".join(stretch.words), _plain(swap.word)
        if heard == term:
            return swap.word in self._whole  # "road" is no part of "Mill Road" by itself
        if heard in self._written or _differs_only_in_number(term, heard):
            return False
        # A term that is there already must not swallow the word beside it.
        return f" {term} " not in f" {heard} "


class _Stretch(NamedTuple):
    start: int
    end: int
    words: list[str]  # in lower case


class _Index:
    def __init__(self, sayings: Mapping[str, str], sounds: Sounds) -> None:
        self._sound_of = _phonemizer(sounds)
        self._entries = list(sayings.items())
        self._sounds = [self._sound(_plain(said or term).split()) for term, said in self._entries]
        self._places = {_plain(term): at for at, term in enumerate(sayings)}

    def offers(self, stretches: list[_Stretch]) -> list[tuple[_Stretch, Swap]]:
        if not stretches or not self._entries:
            return []
        heard = [self._sound(stretch.words) for stretch in stretches]
        table = process.cdist(
            heard, self._sounds, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY
        )
        offers = []
        for stretch, row in zip(stretches, table, strict=True):
            if (as_written := self._places.get(" ".join(stretch.words))) is not None:
                row[:], row[as_written] = 0, 100
            for at in sorted(np.flatnonzero(row), key=lambda at: -row[at])[:_MOST_OFFERS]:
                term, said = self._entries[at]
                offers.append((stretch, Swap(*stretch[:2], term, float(row[at]), said)))
        return sorted(offers, key=lambda offer: -offer[1].merit)

    def _sound(self, words: list[str]) -> str:
        return "".join(map(self._sound_of, words))


@cache
def _phonemizer(sounds: Sounds) -> Callable[[str], str]:
    phonemizer = EspeakPhonemizer()
    fold = str.maketrans(
        {sound: group[0] for group in sounds.confused for sound in group}
        | dict.fromkeys(sounds.ignored)
    )

    @lru_cache(maxsize=20_000)
    def sound_of(word: str) -> str:
        (phonemes, *_) = phonemizer.phonemize(sounds.espeak_voice, word) or [[]]
        return "".join(phonemes).translate(fold)

    return sound_of


def _stretches(text: str, most_words: int, fixed: Set[str]) -> Iterator[_Stretch]:
    found = list(_WORD.finditer(text))
    for first in range(len(found)):
        for last in range(first, min(first + most_words, len(found))):
            words = [each[0].lower() for each in found[first : last + 1]]
            if words[-1] in fixed or words[-1][0].isdigit():
                break
            yield _Stretch(found[first].start(), found[last].end(), words)


def _without_possessive(stretch: _Stretch) -> _Stretch:
    *others, last = stretch.words
    owner = _POSSESSIVE.sub("", last)
    return _Stretch(stretch.start, stretch.end - len(last) + len(owner), [*others, owner])


def _parts(vocabulary: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Callers ask for "Siobhan" as well as for "Siobhan Murphy"."""
    for term in sorted(vocabulary, key=lambda term: bool(vocabulary[term])):
        words, said = term.split(), vocabulary[term].split()
        sayings = said if len(said) == len(words) else [""] * len(words)
        for word, saying in zip(words, sayings, strict=True):
            if word[0].isupper() and len(word) >= _SHORTEST_PART:
                yield word, saying


def _plain(term: str) -> str:
    return " ".join(_WORD.findall(term.lower()))


def _differs_only_in_number(word: str, heard: str) -> bool:
    return word in (heard, f"{heard}s", heard.removesuffix("s"))
