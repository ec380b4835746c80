"""What a turn says of values that were not just asked for."""

import re
from collections import Counter
from dataclasses import dataclass

from bridge.agent import Agent
from bridge.flows.place import Place
from bridge.flows.questions import Questions
from bridge.language import plain, split_words
from bridge.values.expected import Kind, Reading
from bridge.values.spotting import spot

_FEWEST_WORDS_OF_A_TEXT = 2


@dataclass(frozen=True)
class Gleaning:
    agent: Agent
    questions: Questions

    def with_others(self, place: Place, words: str, only_new: bool = False) -> Place:
        """Of two values of one kind, neither is taken unless the words name it."""
        values, said = self.agent.flow.values, plain(words)
        ahead = (name for step in self.agent.flow.ahead(place.step) for name in step.ask)
        still_to_come = (name for name in ahead if name not in place.values)
        names = list(dict.fromkeys((*place.needed, *still_to_come)))
        kinds = Counter(values[name].kind for name in names)
        for name in sorted(names, key=lambda name: values[name].kind is Kind.TIME):  # day first
            kind = values[name].kind
            is_plain = kinds[kind] == 1 or _has_any(said, self._own_names(name))
            is_wanted = name != place.asking and not (only_new and name in place.values)
            if is_plain and is_wanted and kind not in (Kind.TEXT, Kind.YES_NO):
                reading = self.reading(place, name, words)
                if reading.whole:
                    place = place.given({name: reading.value})
                elif reading.needs_asking:
                    place = place.given_part(name, reading)
        return place

    def reading(self, place: Place, name: str, words: str) -> Reading:
        expected = self.questions.expected(place, name)
        return spot(expected, words, self.agent.language, self._own_names(name))

    def named(self, place: Place, words: str) -> list[str]:
        """The values that have been given, and that the words refer to."""
        values, called, said = (
            self.agent.flow.values,
            self.agent.language.flows.called,
            plain(words),
        )
        given = [name for name in place.needed if name in place.values]
        by_name = [name for name in given if _has_any(said, self._own_names(name))]
        return by_name or [n for n in given if _has_any(said, called.get(values[n].kind, ()))]

    def with_text_of_the_request(self, place: Place, words: str) -> Place:
        """ "My tap is leaking" says what the problem is, and "I have a problem" does not."""
        flow, language = self.agent.flow, self.agent.language
        ahead = [name for step in flow.ahead(place.step) for name in step.ask]
        name = next((name for name in ahead if flow.values[name].from_request), None)
        said = split_words(words)
        start = max(
            (at for at, w in enumerate(said, 1) if w in language.flows.unspecific), default=0
        )
        labels = " ".join(each for name in ahead for each in self._own_names(name))
        about = set(language.content(" ".join(filter(str.isalpha, said[start:]))))
        is_specific = len(about.difference(language.content(labels))) >= _FEWEST_WORDS_OF_A_TEXT
        return place.given({name: words}) if name and is_specific else place

    def _own_names(self, name: str) -> tuple[str, ...]:
        return (name.replace("_", " "), *map(plain, self.agent.flow.values[name].called))


def _has_any(said: str, names: tuple[str, ...]) -> bool:
    return any(re.search(rf"\b{re.escape(name)}\b", said) for name in names)
