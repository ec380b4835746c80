"""One agent's passages: which of them could answer a question, and which sentences to quote."""

import re
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.knowledge.finding import Finding, Match, Passage
from bridge.knowledge.reader import Evidence, Reader
from bridge.language import Language, split_words

Similarities = NDArray[np.float32]

_MOST_PARTS = 3
_MOST_CANDIDATES = 2
_LEAST_SIMILARITY = 0.2
_FURTHEST_BEHIND = 0.12
_CLEAR_SIMILARITY = 0.5
_SMALL_TALK_SIMILARITY = 0.55
_CLEAR_SENTENCE_LEAD = 0.08
_SURE_ENOUGH_TO_STOP = 0.8
_LONG_QUESTION_WORDS = 20


class Candidate(NamedTuple):
    passage: Passage
    question: str  # as the judge is to read it
    evidence: Evidence
    sentence_similarities: Similarities


class Library:
    def __init__(
        self, passages: Sequence[Passage], language: Language, embedder: Embedder, judge: Judge
    ) -> None:
        self.reader = Reader(judge, language.judge)
        self._passages, self._language, self._embedder = passages, language, embedder
        self._small_talk = embedder.embed(language.questions.small_talk)
        self._days = {language.stem(day) for day in language.words.days}
        self._stems = [set(language.content(str(passage))) for passage in passages]
        self._starts = np.cumsum([0, *(len(passage.sentences) for passage in passages)])
        used = set().union(*self._stems)
        self._own_words = {
            language.stem(word): own
            for group in language.words.synonyms
            if (own := next((each for each in sorted(group) if language.stem(each) in used), None))
            for word in group
            if language.stem(word) not in used
        }
        if passages:
            self._passage_vectors = embedder.embed([str(passage) for passage in passages])
            self._sentence_vectors = embedder.embed(
                [str(Passage(each.heading, (one,))) for each in passages for one in each.sentences]
            )

    def search(self, turn: str) -> Generator[None, None, Finding]:
        turn = self.in_own_words(turn)
        questions = [part for part in self._parts(turn) if not self._is_small_talk(part)]
        if not questions or not self._passages:
            return Finding(small_talk=not questions)
        matches: dict[Passage, Match] = {}
        best: dict[str, float] = {}
        for question in questions:
            found = self._with_its_day(question) or (yield from self._best(question, turn))
            best[question] = max((match.probability for match in found), default=0.0)
            for match in found:
                same = matches.get(match.passage, match)
                quote = tuple(dict.fromkeys(same.quote + match.quote))
                probability = max(same.probability, match.probability)
                matches[match.passage] = Match(match.passage, quote, probability)
        return Finding(tuple(matches.values()), weakest=self._weakest(best, list(matches.values())))

    def _weakest(self, best: dict[str, float], matches: Sequence[Match]) -> float:
        """A part is passed over if it is no question, or if the surest quote touches on it."""
        language = self._language
        surest = max(matches, key=lambda match: match.probability).quote if matches else ()
        quoted = language.named(" ".join(surest))
        apart = [
            probability
            for part, probability in best.items()
            if language.patterns.question.match(part) and quoted.isdisjoint(language.content(part))
        ]
        return min(apart, default=1.0) if len(best) > 1 else 1.0

    def in_own_words(self, text: str) -> str:
        stem = self._language.stem
        return re.sub(
            r"\w+", lambda word: self._own_words.get(stem(word[0].lower()), word[0]), text
        )

    def candidates(self, question: str) -> Iterator[Candidate]:
        content = self._language.content
        if not self._language.named(question):
            return  # "How much does it cost?" fits any price
        of_passages, of_sentences = self._similarities(question)
        ranked = np.argsort(-of_passages)[:_MOST_CANDIDATES]
        top, runner_up = of_passages[ranked[0]], of_passages[ranked[-1]]
        # A runner-up must also be about what the question names: bins are "collected" as well.
        named = set(content(self._passages[ranked[0]].heading)).intersection(content(question))
        for index in ranked:
            similarity, stems = of_passages[index], self._stems[index]
            if similarity < max(top - _FURTHEST_BEHIND, _LEAST_SIMILARITY) or not named <= stems:
                return
            if self._days_asked(question) and not stems & self._days:
                return
            evidence = {
                "behind": float(top - similarity),
                "lead": float(similarity - runner_up),
                # The judge is harsher on a question that comes with a story.
                "words": min(len(split_words(question)), _LONG_QUESTION_WORDS),
                "asks": float(
                    "?" in question or bool(self._language.patterns.asks.search(question))
                ),
            }
            within = of_sentences[self._starts[index] : self._starts[index + 1]]
            yield Candidate(self._passages[index], self._asked_as_when(question), evidence, within)

    def _best(self, question: str, turn: str) -> Generator[None, None, list[Match]]:
        matches = []
        for candidate in self.candidates(question):
            passage, as_read, evidence, _ = candidate
            probability, pointed_at = yield from self.reader.read(passage, as_read, evidence)
            simple = as_read == question and not self._language.questions.part.search(question)
            quote = self._quote(candidate, pointed_at if simple else None, turn)
            matches.append(Match(passage, quote, probability))
            if probability > _SURE_ENOUGH_TO_STOP:
                break
            yield
        return sorted(matches, key=lambda match: match.probability)[-1:]

    def _parts(self, turn: str) -> list[str]:
        """The separate things asked. A part that leans on a pronoun keeps them all together."""
        parts = self._language.questions.part.split(turn)
        leans = any(self._language.words.pronouns & set(split_words(part)) for part in parts[1:])
        return [turn] if leans or len(parts) > _MOST_PARTS else parts

    def _is_small_talk(self, question: str) -> bool:
        chat = float((self._small_talk @ self._embedder.embed_one(question)).max())
        if chat < _SMALL_TALK_SIMILARITY:
            return False
        return not self._passages or chat > self._similarities(question)[0].max()

    def _similarities(self, question: str) -> tuple[Similarities, Similarities]:
        """Of each passage, and of each sentence."""
        vector = self._embedder.embed_one(question)
        of_sentences = self._sentence_vectors @ vector
        best_within = np.maximum.reduceat(of_sentences, self._starts[:-1])
        return (best_within + self._passage_vectors @ vector) / 2, of_sentences

    def _quote(self, candidate: Candidate, pointed_at: int | None, turn: str) -> tuple[str, ...]:
        """One sentence if the embeddings and the judge agree on it, else its neighbours too."""
        sentences, similarities = candidate.passage.sentences, candidate.sentence_similarities
        nearest, *others = (int(index) for index in np.argsort(-similarities))
        lead = similarities[nearest] - similarities[others[0]] if others else 0
        if pointed_at == nearest and lead > _CLEAR_SENTENCE_LEAD:
            content = self._language.content
            uncovered = set(content(turn)).difference(content(sentences[nearest]))
            others = [each for each in others if uncovered.intersection(content(sentences[each]))]
        order: list[int] = []
        for last in (nearest, *others):
            first = last
            while first and split_words(sentences[first])[0] in self._language.words.pronouns:
                first -= 1
            order += range(first, last + 1)
        return tuple(sentences[index] for index in dict.fromkeys(order))

    def _asked_as_when(self, question: str) -> str:
        questions = self._language.questions
        return questions.whether_then.sub(questions.when, question)

    def _days_asked(self, question: str) -> set[str]:
        """Of a question whether something holds on a day."""
        whether = self._language.questions.whether_then.search(question)
        return self._days.intersection(self._language.content(whether[0])) if whether else set()

    def _with_its_day(self, question: str) -> list[Match]:
        """For a key on Saturday: keys are collected at the office, which is closed that day."""
        if not (days := self._days_asked(question)):
            return []
        of_passages, _ = self._similarities(self._asked_as_when(question))
        topic = int(of_passages.argmax())
        if of_passages[topic] < _CLEAR_SIMILARITY or self._stems[topic] & self._days:
            return []
        for passage, stems in zip(self._passages, self._stems, strict=True):
            if stems & days and self._stems[topic] & set(
                self._language.content(passage.sentences[0])[:1]
            ):
                pair = (passage, self._passages[topic])
                return [Match(each, each.sentences, float(of_passages[topic])) for each in pair]
        return []
