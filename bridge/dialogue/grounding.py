"""Whether a clause that the LLM wrote may be spoken. When in doubt, it may not.

Similarity proves nothing: "open on Saturday" is very like "closed on Saturday". Nor is it safe to
leave words out: "dogs are allowed" is not "small dogs are allowed". So each claim in the clause
must be a claim of a source, word for word, apart from articles, inflection, how numbers are
written, naming what "it" stands for, and picking one of two days.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from bridge.language import Language, plain, split_words

_FEWEST_CLAIM_WORDS = 2
Claim = tuple[str, ...]


class Grounds:
    def __init__(self, quotes: Sequence[Sequence[str]], language: Language) -> None:
        self._language = language
        self._join = re.compile(rf"(;|,? {language.conjunction}) ", re.IGNORECASE)
        self._sources: dict[Claim, str] = {}
        for quote in quotes:
            subject: list[str] = []
            for sentence in quote:
                for words in self._claims_of(sentence):
                    if words[0] in language.words.pronouns:
                        words = subject + words[1:]
                    else:
                        subject = self._subject(words)
                    self._sources |= dict.fromkeys(map(self._claim, self._ways(words)), sentence)

    def sources_of(self, clause: str) -> set[str] | None:
        """The sentences that support all of the clause, or None if any of it lacks support."""
        if whole := self._sources.get(self._claim(self._language.comparable(clause))):
            return {whole}
        claims = [self._claim(words) for words in self._split(clause)]
        if claims and all(claim and claim in self._sources for claim in claims):
            return {self._sources[claim] for claim in claims}
        return None

    def _claims_of(self, sentence: str) -> list[list[str]]:
        """A condition or a negation may reach past an "and", so such a sentence is one claim."""
        language = self._language
        is_limited = language.writer.sets_a_scene.search(sentence)
        if not is_limited and language.words.pivotal.isdisjoint(split_words(sentence)):
            return list(self._split(sentence))
        return [self._language.comparable(sentence)]

    def _split(self, sentence: str) -> Iterator[list[str]]:
        """At each "and" or "but" that joins two statements, not two things."""
        claim, *rest = self._join.split(sentence)
        for join, following in zip(rest[::2], rest[1::2], strict=True):
            if (
                min(len(self._language.content(s)) for s in (claim, following))
                < _FEWEST_CLAIM_WORDS
            ):
                claim = f"{claim}{join} {following}"
            else:
                yield self._language.comparable(claim)
                claim = following
        if words := self._language.comparable(claim):
            yield words

    def _subject(self, words: list[str]) -> list[str]:
        function = self._language.words.function
        return list(takewhile(lambda w: w not in function, dropwhile(function.__contains__, words)))

    def _ways(self, words: list[str]) -> list[list[str]]:
        """What holds on Saturday and Sunday holds on either."""
        lists, (*start, one, join, other) = self._language.words, ["", "", "", *words]
        on_each = self._language.writer.on_each_day.fullmatch(start[-1] if start else "")
        if on_each and {one, other} <= lists.days and join in lists.conjunctions:
            return [words, [*start[3:], one], [*start[3:], other]]
        return [words]

    def _claim(self, words: list[str]) -> Claim:
        idle = self._language.words.idle | self._language.words.conjunctions
        return tuple(self._language.stem(word) for word in words if word not in idle)


def is_harmless_chat(clause: str, prompt: str, language: Language) -> bool:
    """Small talk has no sources, so it may only be a known pleasantry or the agent's own name."""
    if language.writer.pleasantry.fullmatch(plain(clause)):
        return True
    introduction = language.writer.introduction.fullmatch(plain(clause))
    sentences = language.sentences(prompt)
    own = plain(next(filter(language.writer.identity.search, sentences), "".join(sentences[:1])))
    return introduction is not None and f" {introduction['name']} " in f" {own} "
