"""One agent's passages: which of them could answer a question."""

import re
from collections.abc import Generator, Iterator, Sequence

from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.knowledge.evidence import Evidence, gather_evidence
from bridge.knowledge.finding import Finding, Match, Passage
from bridge.knowledge.index import Hit, Index
from bridge.knowledge.question import Question, days_in
from bridge.knowledge.quote import choose_quote
from bridge.knowledge.reader import Reader
from bridge.language import Language, split_words

_MOST_PARTS = 3
_LEAST_SIMILARITY = 0.2
_FURTHEST_BEHIND = 0.12
_CLEAR_SIMILARITY = 0.45
_SMALL_TALK_SIMILARITY = 0.55
_SURE_ENOUGH_TO_STOP = 0.8


class Library:
    def __init__(
        self, passages: Sequence[Passage], language: Language, embedder: Embedder, judge: Judge
    ) -> None:
        self.reader = Reader(judge, language.judge)
        self._language, self._embedder = language, embedder
        self._index = Index(passages, embedder)
        self._small_talk = embedder.embed(language.questions.small_talk)
        self._stems = {passage: set(language.content(str(passage))) for passage in passages}
        used = set().union(*self._stems.values())
        self._own_words = {
            language.stem(word): own
            for group in language.words.synonyms
            if (own := next((each for each in sorted(group) if language.stem(each) in used), None))
            for word in group
            if language.stem(word) not in used
        }

    def search(self, turn: str) -> Generator[None, None, Finding]:
        turn = self.in_own_words(turn)
        questions = [part for part in self._parts(turn) if not self._is_small_talk(part)]
        if not questions or not self._stems:
            return Finding(small_talk=not questions)
        matches: dict[Passage, Match] = {}
        best: dict[str, float] = {}
        for part in questions:
            question = Question(part, self._language)
            found = self._with_its_day(question) or (yield from self._best(question, turn))
            best[part] = max((match.probability for match in found), default=0.0)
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

    def candidates(self, question: Question) -> Iterator[tuple[Hit, Evidence]]:
        language = self._language
        if not language.named(question.said):
            return  # "How much does it cost?" fits any price
        hits = self._index.nearest(question.said)
        least = max(hits[0].similarity - _FURTHEST_BEHIND, _LEAST_SIMILARITY)
        # A runner-up must also be about what the question names: bins are "collected" as well.
        named = set(language.content(hits[0].passage.heading))
        named.intersection_update(language.content(question.said))
        for rank, hit in enumerate(hits):
            if hit.similarity < least or not named <= self._stems[hit.passage]:
                return
            if question.days and not days_in(str(hit.passage), language):
                return
            yield hit, gather_evidence(question, hits, rank, language)

    def _best(self, question: Question, turn: str) -> Generator[None, None, list[Match]]:
        matches = []
        for hit, evidence in self.candidates(question):
            reading = self.reader.read(hit.passage, question.reworded, evidence)
            probability, pointed_at = yield from reading
            quote = choose_quote(hit, question, pointed_at, turn, self._language)
            matches.append(Match(hit.passage, quote, probability))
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
        nearest = max((hit.similarity for hit in self._index.nearest(question)), default=0)
        return chat > max(nearest, _SMALL_TALK_SIMILARITY)

    def _with_its_day(self, question: Question) -> list[Match]:
        """For a key on Saturday: keys are collected at the office, which is closed that day."""
        if not question.days:
            return []
        topic, similarity, _ = self._index.nearest(question.without_its_day)[0]
        if similarity < _CLEAR_SIMILARITY or days_in(str(topic), self._language):
            return []
        for passage, stems in self._stems.items():
            if stems & question.days and self._stems[topic].intersection(
                self._language.content(passage.sentences[0])[:1]
            ):
                return [Match(each, each.sentences, similarity) for each in (passage, topic)]
        return []
