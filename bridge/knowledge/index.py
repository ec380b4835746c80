"""One keyword-plus-vector search over an agent's passages."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import bm25s
import numpy as np

from bridge.engines.embedder import Embedder
from bridge.knowledge.finding import Passage
from bridge.knowledge.hit import Hit, Scores
from bridge.language import Language

log = logging.getLogger(__name__)

_KEYWORD_WEIGHT = 0.015  # of a BM25 score, beside a cosine
_SHORTLIST = 60  # only these passages have their sentences compared
_PASSAGES_BETWEEN_REPORTS = 2000


class Index:
    def __init__(self, passages: Sequence[Passage], language: Language, embedder: Embedder) -> None:
        self.passages, self._language, self._embedder = passages, language, embedder
        self._has_several_titles = len({passage.title for passage in passages}) > 1
        self._starts = np.cumsum([0, *(len(passage.sentences) for passage in passages)])
        whole = [f"{self.label(each)}: {' '.join(each.sentences)}" for each in passages]
        single = [str(Passage(each.heading, (one,))) for each in passages for one in each.sentences]
        stems = [language.content(text) for text in whole]
        self._passages_with = Counter(stem for each in stems for stem in set(each))
        if not self._passages_with:
            return
        self._passage_keywords = _keyword_index(stems)
        self._sentence_keywords = _keyword_index([language.content(text) for text in single])
        passage_vectors, sentence_vectors = [], []
        cuts = [*range(0, len(passages), _PASSAGES_BETWEEN_REPORTS), len(passages)]
        for start, end in pairwise(cuts):
            if start:
                log.info("indexed %d of %d passages", start, len(passages))
            passage_vectors.append(embedder.embed(whole[start:end]))
            sentences = single[self._starts[start] : self._starts[end]]
            sentence_vectors.append(embedder.embed(sentences).astype(np.float16))
        self._passage_vectors = np.concatenate(passage_vectors)
        self._sentence_vectors = np.concatenate(sentence_vectors)

    def label(self, passage: Passage) -> str:
        """Its heading, and its document's title where that tells it from others."""
        has_title = self._has_several_titles and passage.title not in passage.heading
        return ", ".join(filter(None, (passage.title * has_title, passage.heading)))

    def has(self, stem: str) -> bool:
        return stem in self._passages_with

    def rarity(self, stem: str) -> float:
        """From 0 for a word in every passage to 1 for a word in none."""
        count = len(self.passages) + 1
        return math.log(count / (self._passages_with[stem] + 0.5)) / math.log(2 * count)

    def nearest(self, question: str, count: int) -> list[Hit]:
        """By each passage's whole text and its best sentence."""
        if not self._passages_with:
            return []
        vector, stems = self._embedder.embed_one(question), self._language.content(question)
        similarities = self._passage_vectors @ vector
        keywords = _keyword_scores(self._passage_keywords, stems)
        sentence_keywords = _keyword_scores(self._sentence_keywords, stems)
        rough = similarities / 2 + _KEYWORD_WEIGHT * keywords
        hits = []
        for at in np.argpartition(-rough, min(_SHORTLIST, len(rough)) - 1)[:_SHORTLIST]:
            own = slice(self._starts[at], self._starts[at + 1])
            vectors = self._sentence_vectors[own].astype(np.float32)
            within = vectors @ vector
            best = within.max() / 2 + _KEYWORD_WEIGHT * sentence_keywords[own].max()
            hit = Hit(
                self.passages[at],
                float(rough[at] + best),
                float(similarities[at]),
                float(keywords[at]),
                within,
                sentence_keywords[own],
                vectors,
                self._beside(at, at - 1),
                self._beside(at, at + 1),
            )
            hits.append(hit)
        return sorted(hits, key=lambda hit: -hit.score)[:count]

    def _beside(self, at: int, other: int) -> tuple[str, ...]:
        if not 0 <= other < len(self.passages):
            return ()
        ours, theirs = self.passages[at], self.passages[other]
        return theirs.sentences * ((ours.title, ours.heading) == (theirs.title, theirs.heading))


def _keyword_index(stems: list[list[str]]) -> bm25s.BM25:
    index = bm25s.BM25()
    index.index([each or ["-"] for each in stems], show_progress=False)
    return index


def _keyword_scores(index: bm25s.BM25, stems: list[str]) -> Scores:
    scores: Scores = index.get_scores_from_ids(index.get_tokens_ids(list(dict.fromkeys(stems))))
    return scores
