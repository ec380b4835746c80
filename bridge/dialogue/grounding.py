"""Whether a clause that the LLM wrote may be spoken. When in doubt, it may not.

Similarity proves nothing: "open on Saturday" is very like "closed on Saturday". So each claim in
the clause must be one claim of a source with, at most, some words left out:

- it uses no word of meaning that the source lacks, and keeps the source's order
- it has exactly the source's negations and conditions
- it keeps what qualifies a word it uses ("small dogs", "late rent", "from 9 am")
- it keeps the source's subject, and all that follows a number ("40 dollars a month")
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise, takewhile

from bridge.knowledge.finding import Passage
from bridge.language import Language, split_words

_FEWEST_CLAIM_WORDS = 2


@dataclass(frozen=True)
class _Claim:
    stems: tuple[str, ...]
    pivots: frozenset[str]
    inseparable: frozenset[tuple[str, str]]  # neighbours with no function word between them
    subject: tuple[str, ...]


class Grounds:
    def __init__(self, passages: Sequence[Passage], language: Language) -> None:
        self._language = language
        joins = "|".join(sorted(language.words.conjunctions))
        self._join = re.compile(rf"(;|,? \b(?:{joins})\b) ", re.IGNORECASE)
        self._sources: list[tuple[str, _Claim]] = []
        for passage in passages:
            subject: list[str] = []
            for sentence in passage.sentences:
                for words in self._split(sentence):
                    words = self._resolved(words, subject)
                    subject = self._subject(words)
                    self._sources.append((sentence, self._claim(words)))

    def sources_of(self, clause: str) -> set[str] | None:
        """The sentences that support all of the clause, or None if any of it lacks support."""
        sentences = set()
        for words in self._split(clause):
            claim = self._claim(words)
            support = [text for text, source in self._sources if _follows(claim, source)]
            if not support:
                return None
            sentences.add(support[0])
        return sentences or None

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

    def _resolved(self, words: list[str], earlier_subject: list[str]) -> list[str]:
        """ "It is closed" becomes "office it is closed"."""
        return earlier_subject + words if words[0] in self._language.words.pronouns else words

    def _subject(self, words: list[str]) -> list[str]:
        function = self._language.words.function
        return list(takewhile(lambda w: w not in function, dropwhile(function.__contains__, words)))

    def _claim(self, words: list[str]) -> _Claim:
        stem, lists = self._language.stem, self._language.words
        return _Claim(
            stems=tuple(stem(word) for word in words if word not in lists.function),
            pivots=lists.pivotal.intersection(words),
            inseparable=frozenset(
                (stem(left), stem(right))
                for left, right in pairwise(words)
                if not lists.function.intersection((left, right))
            ),
            subject=tuple(map(stem, self._subject(words))),
        )


def _follows(claim: _Claim, source: _Claim) -> bool:
    remaining = iter(source.stems)
    neighbours = set(pairwise(claim.stems))
    from_a_number = dropwhile(lambda s: not (s[0].isdigit() and s in claim.stems), source.stems)
    return (
        len(claim.stems) > len(source.subject[:1])
        and all(stem in remaining for stem in claim.stems)
        and claim.stems[: len(source.subject)] == source.subject
        and set(from_a_number) <= set(claim.stems)
        and claim.pivots == source.pivots
        and all(pair in neighbours for pair in source.inseparable if set(pair) & set(claim.stems))
    )


def is_harmless_chat(clause: str, prompt: str, language: Language) -> bool:
    """Small talk has no sources, so it may use only words that cannot make up a fact.

    The exception is the agent's name for itself: a run of words as its prompt has them.
    """
    harmless = language.words.function | language.words.chat
    words = split_words(clause)
    others = [index for index, word in enumerate(words) if word not in harmless]
    if not others:
        return bool(words)
    run = " ".join(words[others[0] : others[-1] + 1])
    introduction = " ".join(split_words(language.sentences(prompt)[0])) if prompt else ""
    return f" {run} " in f" {introduction} " and not any(char.isdigit() for char in run)
