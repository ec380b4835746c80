"""Whether a caller asks one of the questions that the admin has answered themselves."""

from collections.abc import Generator, Sequence

import numpy as np

from bridge.engines.embedder import Embedder
from bridge.knowledge.finding import SURE_ABOVE, Match, Passage
from bridge.knowledge.question import Question, days_in
from bridge.knowledge.quote import whole
from bridge.knowledge.reader import Reader
from bridge.knowledge.weights import Evidence, load_weights, weigh
from bridge.language import Language, split_words

_LEAST_SIMILARITY = 0.4
_MOST_JUDGED = 2


class OwnAnswers:
    def __init__(
        self, passages: Sequence[Passage], language: Language, embedder: Embedder, reader: Reader
    ) -> None:
        self._language, self._embedder, self._reader = language, embedder, reader
        self._wordings = [(words, passage) for passage in passages for words in passage.asked]
        self._by_gist = {self._gist(words): passage for words, passage in self._wordings}
        if self._wordings:
            self._vectors = embedder.embed([words for words, _ in self._wordings])

    def has_exactly(self, words: str) -> bool:
        return self._gist(words) in self._by_gist

    def may_apply(self, words: str) -> bool:
        return bool(self._nearest(Question(words, self._language)))

    def fast(self, question: Question) -> tuple[Match | None, bool]:
        """One in all but the same words, and whether one in other words may be meant."""
        if passage := self._by_gist.get(self._gist(question.said)):
            return whole(passage, 1.0, self._language), False
        return None, bool(self._nearest(question))

    def deep(self, question: Question) -> Generator[None, None, Match | None]:
        best = None
        for words, passage, similarity in self._nearest(question):
            yield
            evidence = about_a_wording(question, words, similarity, self._language)
            evidence["same"] = self._reader.asks_the_same(question.said, words)
            probability = weigh(evidence, load_weights(self._language.code)["same_question"])
            if not best or probability > best.probability:
                best = whole(passage, probability, self._language)
            if probability > SURE_ABOVE:
                break
        return best

    def _nearest(self, question: Question) -> list[tuple[str, Passage, float]]:
        if not self._wordings:
            return []
        similarities = self._vectors @ self._embedder.embed_one(question.said)
        return [
            (*self._wordings[int(at)], float(similarities[at]))
            for at in np.argsort(-similarities)[:_MOST_JUDGED]
            if similarities[at] > _LEAST_SIMILARITY
        ]

    def _gist(self, words: str) -> tuple[str, ...]:
        language = self._language
        kept = (
            w for at, w in enumerate(split_words(words)) if not at or w not in language.words.idle
        )
        return tuple(map(language.stem, kept))


def about_a_wording(
    question: Question, wording: str, similarity: float, language: Language
) -> Evidence:
    other = Question(wording, language)
    ours, theirs = language.named(question.said), language.named(wording)
    return {
        "similarity": similarity,
        "same_kind": bool(question.kind and question.kind == other.kind),
        "other_kind": bool(question.kind and question.kind != other.kind),
        "other_day": days_in(question.said, language) != days_in(wording, language),
        "added": len(ours - theirs) / max(len(ours), 1),
        "left_out": len(theirs - ours) / max(len(theirs), 1),
    }
