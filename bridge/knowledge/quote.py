"""Which sentences of a passage to say, and in what order."""

import numpy as np

from bridge.knowledge.index import Hit
from bridge.knowledge.question import Question
from bridge.language import Language, split_words

_CLEAR_LEAD = 0.04


def best_first(hit: Hit, question: Question) -> list[int]:
    """The sentences that have the kind of answer asked for come first, and then the nearest."""
    by_similarity = (int(index) for index in np.argsort(-hit.sentence_similarities))
    sentences = hit.passage.sentences
    return sorted(by_similarity, key=lambda index: question.misses_its_kind_in(sentences[index]))


def choose_quote(
    hit: Hit, question: Question, pointed_at: int | None, turn: str, language: Language
) -> tuple[str, ...]:
    """The nearest sentence if it plainly answers alone, else its neighbours too.

    `pointed_at` is the judge's choice, if the judge was asked.
    """
    sentences, similarities = hit.passage.sentences, hit.sentence_similarities
    nearest, *others = best_first(hit, question)
    lead = similarities[nearest] - similarities[others].max(initial=0)
    confirmed = (
        question.finds_its_kind_in(sentences[nearest])
        if pointed_at is None
        else pointed_at == nearest
    )
    said = question.said
    simple = said == question.without_its_day and not language.questions.part.search(said)
    if simple and confirmed and lead > _CLEAR_LEAD:
        uncovered = set(language.content(turn)).difference(language.content(sentences[nearest]))
        others = [at for at in others if uncovered.intersection(language.content(sentences[at]))]
    order: list[int] = []
    for last in (nearest, *others):
        first = last
        while first and split_words(sentences[first])[0] in language.words.pronouns:
            first -= 1
        order += range(first, last + 1)
    return tuple(sentences[index] for index in dict.fromkeys(order))
