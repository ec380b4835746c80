"""The answer to "Do you mean Maria Lopez or Maria Chen?"."""

import re
from collections.abc import Iterator, Sequence
from itertools import product, starmap

from rapidfuzz import fuzz

from bridge.language import Language
from bridge.office.names import Names
from bridge.office.roster import Listing, name_key

_KEY = re.compile(r"\[(\d)\]")
_LEAST_LIKENESS = 75  # lower than in the whole directory, as there are only a few to tell apart


class Choice:
    def __init__(self, offered: Sequence[Listing], names: Names, language: Language) -> None:
        self._offered, self._names, self._language = offered, names, language

    def made_by(self, words: str) -> int | None:
        """The place of the chosen one among those offered."""
        if keys := _KEY.findall(words):
            place = int("".join(keys)) - 1
            return place if 0 <= place < len(self._offered) else None
        pack, said = self._language.transfers.choosing, name_key(words, self._language)
        if pack.neither.search(said):
            return None
        wanted = name_key(pack.rejected.sub(" ", words), self._language)
        corrections = [each.end() for each in self._language.patterns.correction.finditer(wanted)]
        for start in (*reversed(corrections), 0):
            if (chosen := self._meant_by(wanted[start:].strip())) is not None:
                return chosen
        if len(self._offered) == 2 and (rejected := pack.rejected.search(words)):
            other = self._meant_by(name_key(rejected["who"], self._language))
            return None if other is None else 1 - other
        return None

    def _meant_by(self, said: str) -> int | None:
        for fits in self._tests(said):
            if sum(fits) == 1:
                return fits.index(True)
        return None

    def _tests(self, said: str) -> Iterator[list[bool]]:
        """From the surest way of telling them apart to the least."""
        pack, offered = self._language.transfers.choosing, self._offered
        for name in self._names.within(said):
            named = [self._names.listings[hit.listing] for hit in self._names.spelled(name)]
            yield [each in named for each in offered]
        yield [each.is_in_a_team_named_in(said) for each in offered]
        yield [not set(each.extensions).isdisjoint(said.split()) for each in offered]
        places = [bool(place.search(said)) for place in pack.places]
        yield [*places, *[False] * len(offered)][: len(offered)]
        yield [each is offered[-1] and bool(pack.last.search(said)) for each in offered]
        if self._language.intent(said):
            return
        heard = set(said.split()) - self._language.words.function
        own = [set(name_key(each.names[0], self._language).split()) for each in offered]
        shared = set.intersection(*own) if own[1:] else set()
        yield [any(starmap(self._are_alike, product(heard, words - shared))) for words in own]

    def _are_alike(self, one: str, other: str) -> bool:
        by_sound = fuzz.ratio(self._names.sound(one), self._names.sound(other))
        return max(by_sound, fuzz.ratio(one, other)) >= _LEAST_LIKENESS
