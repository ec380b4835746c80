"""Who a caller is asking for, among the people and teams that the admin has listed."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from bridge.language import Language, plain, rewrite
from bridge.office.choosing import Choice
from bridge.office.directory_file import Entry
from bridge.office.judging import NOT_LISTED, NameJudge
from bridge.office.names import Names
from bridge.office.party import Found, Party
from bridge.office.roster import listings, name_key, unaccented
from bridge.office.wordings import NAME, Force, Naming, Wording, wordings
from bridge.routes import Target
from bridge.values.expected import Expected, Kind
from bridge.values.reading import read

_LONGEST_REQUEST_WORDS = 40


class Directory:
    def __init__(
        self, entries: Sequence[Entry], route_targets: Sequence[Target], language: Language
    ) -> None:
        self._language, self._pack = language, language.transfers
        everything = listings(entries, route_targets, language)
        listed = [each for each in everything if not each.is_device]
        self._listings = {each.party: each for each in listed}
        self.parties = tuple(self._listings)
        self.operator = next((party for party in self.parties if party.is_operator), None)
        self.terms = {name: "" for each in listed for name in each.names}
        self.terms |= {each.names[0]: each.pronunciation for each in listed if each.pronunciation}
        self._at_extension = {x: each.party for each in reversed(listed) for x in each.extensions}
        self._extensions = sorted(self._at_extension)
        self._written = {x: [each.party] for each in reversed(everything) for x in each.extensions}
        by_name: dict[str, list[Party]] = {}
        for each in everything:
            for name in {name_key(name, language) for name in {each.party.name, *each.names}}:
                by_name.setdefault(name, []).append(each.party)
        self._written = by_name | self._written
        self._names = Names(listed, language)
        self._judge = NameJudge(self._names, language)
        self._in_full = wordings(self._pack.requests, Force.REQUEST, language)
        short = wordings(self._pack.short_requests, Force.SHORT_REQUEST, language)
        mentions = wordings(self._pack.mentions, Force.MENTION, language)
        self._any_request = self._in_full + short + mentions
        messages = wordings(self._pack.messages, Force.REQUEST, language)
        addressees = wordings(self._pack.addressees, Force.SHORT_REQUEST, language)
        self._any_address = messages + self._in_full + addressees + short + mentions

    def asked_for(self, words: str, only_in_full: bool = False) -> Found | None:
        """The last request counts, unless a refusal or another question comes after it.

        With `only_in_full`, a name alone counts only as a correction.
        """
        found = None
        whole = self._in_full if only_in_full else self._any_request
        for sentence in self._sentences(words):
            if self.refuses(sentence):
                found = None
            elif named := self._named(sentence, whole, self._any_request, only_requests=True):
                is_a_request = found and self._named(sentence, self._in_full, ())
                found = named if is_a_request else self._after(found, named, sentence)
            elif self._pack.only_asks_about.search(plain(sentence)):
                found = None
        return found

    def named_in(self, words: str) -> Found | None:
        """Who a message is for. Names that come later are taken to be part of the message."""
        found = None
        for sentence in self._sentences(words):
            if named := self._named(sentence, self._any_address, self._any_address):
                found = self._after(found, named, sentence)
        return found

    def choose(self, words: str, among: Sequence[Party]) -> Party | None:
        offered = [self._listings[party] for party in among]
        place = Choice(offered, self._names, self._language).made_by(words) if among else None
        return None if place is None else among[place]

    def party(self, name_or_extension: str) -> Party | None:
        """For what an admin wrote, so nothing is guessed. None too if two go by that name."""
        written = name_or_extension.strip()
        parties = self._written.get(written)
        if not parties and any(map(str.isalpha, written)):
            parties = self._written.get(name_key(written, self._language))
        if not parties and plain(written) in self._pack.names.operators:
            return self.operator
        return parties[0] if parties and len(parties) == 1 else None

    def at_extension(self, digits: str) -> Party | None:
        return self._at_extension.get(digits)

    def has_extension_starting(self, digits: str) -> bool:
        """A whole extension starts with itself."""
        at = bisect_left(self._extensions, digits)
        return any(each.startswith(digits) for each in self._extensions[at : at + 1])

    def refuses(self, words: str) -> bool:
        return bool(self._pack.refusal.search(plain(words)))

    def _sentences(self, words: str) -> list[str]:
        if not self.parties:
            return []
        return self._language.sentences(unaccented(rewrite(words, self._pack.spellings)))

    def _after(self, earlier: Found | None, later: Found, sentence: str) -> Found:
        """A name that follows a request may be the caller's own, unless it amends the request."""
        if not earlier or self._pack.second_thought.search(plain(sentence)):
            return later
        narrows = later.parties and set(later.parties) < set(earlier.parties)
        return later if narrows else earlier

    def _named(
        self,
        sentence: str,
        whole: Sequence[Wording],
        corrected: Sequence[Wording],
        only_requests: bool = False,
    ) -> Found | None:
        """By the last correction that names someone, or else by the whole sentence."""
        said = " ".join(plain(sentence).split()[-_LONGEST_REQUEST_WORDS:])
        corrections = [each.end() for each in self._language.patterns.correction.finditer(said)]
        for start in (*reversed(corrections), 0):
            part = said[start:].strip()
            for naming, found in self._candidates(part, sentence, corrected if start else whole):
                marked = _marked(naming.name, part)
                if found and not (only_requests and self._pack.only_asks_about.search(marked)):
                    return found
        return None

    def _candidates(
        self, said: str, sentence: str, allowed: Sequence[Wording]
    ) -> Iterator[tuple[Naming, Found | None]]:
        """Extensions, then listed names, then whatever else stands in a name's place."""

        def namings(name: str) -> Iterator[Naming]:
            marked = _marked(name, said)
            forces = (each.force for each in allowed if each.around_a_mark.fullmatch(marked))
            return (Naming(name, said, sentence, force) for force in forces)

        for number in self._pack.extension.finditer(said):
            for naming in namings(number[0]):
                yield naming, self._at_spoken_extension(number, naming.force)
        for name in self._names.within(said):
            for naming in namings(name):
                yield naming, self._judge.listed(naming)
        for wording in allowed:
            if match := wording.around_anything.fullmatch(said):
                naming = Naming(match["name"], said, sentence, wording.force)
                yield naming, self._judge.misheard(naming)

    def _at_spoken_extension(self, number: re.Match[str], force: Force) -> Found | None:
        if not number["label"] and force is not Force.REQUEST:
            return None
        digits = read(Expected(Kind.DIGITS), number["digits"], self._language).value
        if party := self.at_extension(digits):
            return Found((party,))
        return NOT_LISTED if number["label"] and digits else None


def _marked(name: str, said: str) -> str:
    return re.sub(rf"\b{re.escape(name)}\b", NAME, said)
