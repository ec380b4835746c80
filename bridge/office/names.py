"""Every way of saying a listed name, by its spelling and by its sound."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz import fuzz, process

from bridge.language import Language, rewrite
from bridge.office.roster import Listing, name_key

_LONGEST_NAME_WORDS = 8
_LEAST_LIKENESS = 82
_AS_ALIKE = 3  # points of likeness within which two names are both offered


class Form(Enum):
    WHOLE = auto()
    GIVEN = auto()
    SURNAME = auto()


class Hit(NamedTuple):
    listing: int  # its place in the directory
    form: Form


class Names:
    def __init__(self, listings: Sequence[Listing], language: Language) -> None:
        self.listings = listings
        self._language, self._pack = language, language.transfers.names
        self._nicknames: dict[str, list[str]] = {}
        for group in self._pack.nicknames:
            for name in group:
                self._nicknames.setdefault(name, []).extend(sorted(group - {name}))
        spelled: dict[str, list[Hit]] = defaultdict(list)
        pronounced: dict[str, list[Hit]] = defaultdict(list)
        for at, listing in enumerate(listings):
            for name, form in self._forms_of(listing):
                spelled[name].append(Hit(at, form))
            respelled = name_key(listing.pronunciation.replace("-", ""), language)
            for name, form in self._forms(respelled, listing.is_person) if respelled else ():
                pronounced[name].append(Hit(at, form))
        self._spelled = dict(spelled)
        words = {word for name in (*spelled, *pronounced) for word in name.split()}
        sounds = {word: self.sound(word) for word in words}
        self._by_sound: dict[str, list[Hit]] = {}
        for name, hits in (*spelled.items(), *pronounced.items()):
            self._by_sound.setdefault("".join(map(sounds.__getitem__, name.split())), []).extend(
                hits
            )
        self._sounds = list(self._by_sound)

    def spelled(self, name: str) -> list[Hit]:
        """A team's own name outranks the same word as someone's surname."""
        hits = self._spelled.get(name, [])
        if whole := [hit for hit in hits if hit.form is Form.WHOLE]:
            return whole
        by_nickname = (hit for each in self._renamed(name) for hit in self._spelled.get(each, ()))
        return hits + [hit for hit in by_nickname if hit.form is not Form.SURNAME]

    def within(self, said: str) -> Iterator[str]:
        """The listed names among these words: the earliest first, and of those the longest."""
        words = said.split()
        for start in range(len(words)):
            for end in range(min(len(words), start + _LONGEST_NAME_WORDS), start, -1):
                name = " ".join(words[start:end])
                if self.spelled(name) or self.spelled(name := name.removesuffix("'s")):
                    yield name

    def sounding_like(self, name: str, roughly: bool) -> list[Hit]:
        sounds = [self.sound(each) for each in (name, *self._renamed(name))]
        same = [hit for sound in sounds for hit in self._by_sound.get(sound, ())]
        if same or not roughly:
            return same
        alike = process.extract(
            sounds[0], self._sounds, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
        )
        best = (sound for sound, likeness, _ in alike if likeness >= alike[0][1] - _AS_ALIKE)
        return [hit for sound in best for hit in self._by_sound[sound]]

    def is_a_given_name(self, word: str) -> bool:
        is_listed = any(hit.form is Form.GIVEN for hit in self._spelled.get(word, ()))
        return is_listed or word in self._nicknames or word in self._pack.given

    def sound(self, name: str) -> str:
        return "".join(rewrite(word, self._pack.sounds) for word in name.split())

    def _renamed(self, name: str) -> list[str]:
        given, space, rest = name.partition(" ")
        return [nickname + space + rest for nickname in self._nicknames.get(given, ())]

    def _forms_of(self, listing: Listing) -> Iterator[tuple[str, Form]]:
        own, *others = (name_key(name, self._language) for name in listing.names)
        yield from self._forms(own, listing.is_person)
        for other in others:
            if listing.is_person and " " not in other:
                yield other, Form.GIVEN
                yield " ".join([other, *own.split()[1:][-1:]]), Form.GIVEN
            else:
                yield other, Form.WHOLE
        if listing.party.is_operator:
            yield from ((name, Form.WHOLE) for name in self._pack.operators)

    def _forms(self, name: str, is_person: bool) -> Iterator[tuple[str, Form]]:
        words = name.split()
        if not is_person or not words:
            yield name, Form.WHOLE
            if len(words) == 2 and words[1] in self._pack.groups and words[0] in self._pack.teams:
                yield words[0], Form.GIVEN  # "sales" for the Sales Team
            return
        yield name, Form.WHOLE if words[1:] else Form.GIVEN
        title = words.pop(0) if words[1:] and words[0] in self._pack.titles else ""
        given = words.pop(0) if words[1:] or not title else ""
        if given and words:
            yield given, Form.GIVEN
        if given and words[1:]:
            yield f"{given} {words[0]}", Form.GIVEN
        endings = [" ".join(words[at:]) for at in range(len(words))]
        singly = [word for word in words if word[1:] and word not in self._pack.particles]
        for surname in dict.fromkeys(endings + singly):
            yield surname, Form.SURNAME
            yield from ((f"{first} {surname}", Form.WHOLE) for first in (given, title) if first)
