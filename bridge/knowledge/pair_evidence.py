"""What can be told about a question and two sentences before the judge reads them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bridge.engines.embedder import Vectors
from bridge.knowledge.hit import Hit
from bridge.knowledge.index import Index
from bridge.knowledge.question import Question, days_in
from bridge.knowledge.subject import subject_of
from bridge.knowledge.weights import Evidence
from bridge.language import Language, split_words

_FEW_PASSAGES = 60
_LONG_QUESTION_WORDS = 25


@dataclass(frozen=True)
class Fact:
    """A sentence, as it bears on the question."""

    hit: Hit
    at: int
    text: str
    rank: int
    similarity: float
    behind: float  # the nearest sentence
    nearest_clause: int
    own_clause: int  # the one where it is least behind all other sentences
    own_clause_fit: float
    own_clause_behind: float
    named: set[str]  # those of the question's words that it has
    subject_named: bool
    day_named: bool
    kind_missing: bool
    is_a_price: bool
    gives_hours: bool


def facts_in(
    hits: Sequence[Hit], question: Question, clauses: Vectors, language: Language
) -> list[Fact]:
    places = [
        (rank, hit, at, text)
        for rank, hit in enumerate(hits)
        for at, text in enumerate(hit.passage.sentences)
        if not hit.passage.asked
    ]
    if not places:
        return []
    fits = np.stack([hit.sentence_vectors[at] for _, hit, at, _ in places]) @ clauses.T
    nearest = max(hit.sentence_similarities[at] for _, hit, at, _ in places)
    named, days = language.named(question.said), days_in(question.said, language)
    return [
        Fact(
            hit,
            at,
            text,
            rank,
            similarity=float(hit.sentence_similarities[at]),
            behind=float(nearest - hit.sentence_similarities[at]),
            nearest_clause=int(fit.argmax()),
            own_clause=int(behind.argmin()),
            own_clause_fit=float(fit[behind.argmin()]),
            own_clause_behind=float(behind.min()),
            named=named.intersection(language.content(f"{hit.passage.heading} {text}")),
            subject_named=not named.isdisjoint(language.named(subject_of(text, language))),
            day_named=bool(days and days & days_in(text, language)),
            kind_missing=question.misses_its_kind_in(text),
            is_a_price=bool(language.questions.price.search(text)),
            gives_hours=bool(language.questions.gives_hours.search(text)),
        )
        for (rank, hit, at, text), fit, behind in zip(places, fits, fits.max(0) - fits, strict=True)
    ]


def about_the_question(question: Question, index: Index, language: Language) -> Evidence:
    said, patterns, named = question.said, language.questions, language.named(question.said)
    return {
        "joins": bool(patterns.joins.search(said)),
        "in_all": bool(patterns.in_all.search(said)),
        "has_a_moment": bool(patterns.moment.search(said)),
        "has_a_number": any(word[0].isdigit() for word in language.comparable(said)),
        "whether": question.wants_yes_or_no,
        "story": question.has_story,
        "words": min(len(split_words(said)), _LONG_QUESTION_WORDS),
        "unheard_of": sum(not index.has(stem) for stem in named) / len(named),
        "size": math.log(max(len(index.passages) / _FEW_PASSAGES, 1)),
    }


def about_two(two: tuple[Fact, Fact], asked: Evidence, index: Index, all_named: float) -> Evidence:
    """`all_named` is the sum of the rarities of the question's words."""
    one, other = two
    apart, same_passage = one.own_clause != other.own_clause, one.hit is other.hit
    clause_behind = max(one.own_clause_behind, other.own_clause_behind)
    own_words = min(sum(map(index.rarity, a.named - b.named)) for a, b in (two, (other, one)))
    prices = one.is_a_price and other.is_a_price
    return {
        "weaker": min(one.similarity, other.similarity),
        "weaker_behind": max(one.behind, other.behind),
        "stronger_behind": min(one.behind, other.behind),
        "ranks": one.rank + other.rank,
        "own_clauses": apart,
        "own_clauses_fit": apart * min(one.own_clause_fit, other.own_clause_fit),
        "own_clauses_behind": clause_behind,
        "own_clauses_joined": apart and asked["joins"] and clause_behind == 0,
        "own_words": min(own_words, 1),
        "has_own_words": own_words > 0,
        "covered": sum(map(index.rarity, one.named | other.named)) / all_named,
        "subjects_named": one.subject_named + other.subject_named,
        "same_passage": same_passage,
        "same_passage_numbered": same_passage and asked["has_a_number"],
        "prices": prices,
        "prices_in_all": prices and asked["in_all"],
        "hours_for_a_moment": (one.gives_hours or other.gives_hours) and asked["has_a_moment"],
        "day_named": one.day_named or other.day_named,
        "kind_missing": one.kind_missing and other.kind_missing,
    }
