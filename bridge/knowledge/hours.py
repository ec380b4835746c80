"""Applying opening hours: keys are collected at the office, which is closed on Saturday."""

from collections.abc import Sequence
from itertools import islice

from bridge.knowledge.finding import Passage
from bridge.knowledge.question import days_in
from bridge.knowledge.subject import subject_of
from bridge.language import Language


class Hours:
    def __init__(self, passages: Sequence[Passage], language: Language) -> None:
        self._language, gives_hours = language, language.questions.gives_hours.search
        self._places = [
            (passage, language.content(subject_of(sentence, language))[-1:])
            for passage in passages
            for sentence in islice(filter(gives_hours, passage.sentences), 1)
        ]

    def timeless(self, question: str) -> str:
        """ "Can I collect a key?" for the same on Saturday. Empty if it asks about no time."""
        patterns = self._language.questions
        if when := patterns.when_can_i.search(question):
            return when.expand(patterns.can_i)
        if not (patterns.moment.search(question) and patterns.wants_to_come.search(question)):
            return ""
        return " ".join(patterns.moment.sub("", question).split()).replace(" ?", "?")

    def that_apply_to(self, topic: Passage) -> Passage | None:
        """Those of a place that the answer names, or else the business's own."""
        language, patterns, text = self._language, self._language.questions, str(topic)
        if patterns.has_its_own_times.search(text) or days_in(text, language):
            return None
        named = set(language.content(" ".join(patterns.names_a_place.findall(text))))
        titled = set(language.content(topic.title))
        for passage, place in self._places:
            if named.intersection(place):
                return passage
        general = {
            passage
            for passage, place in self._places
            if patterns.general_hours.fullmatch(passage.heading)
            and (not place or titled.intersection(place) or patterns.needs_a_visit.search(text))
        }
        return general.pop() if len(general) == 1 else None
