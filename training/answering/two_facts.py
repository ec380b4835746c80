"""Fits bridge/knowledge/pairs.py. A pair is right only if the question needs both its facts."""

import numpy as np
from question_sets import LANGUAGE
from regression import fit, held_out_chances

from bridge.knowledge.index import Index
from bridge.knowledge.pairs import Pairs
from bridge.knowledge.question import Question
from bridge.knowledge.synonyms import Synonyms


def asked(question_sets, models):
    embedder, reader = models
    for each in question_sets:
        index = Index(each.passages, LANGUAGE, embedder)
        pairs, synonyms = Pairs(index, embedder, reader, LANGUAGE), Synonyms(index.has, LANGUAGE)
        for labelled in each.questions:
            question = Question(synonyms.in_own_words(labelled.question), LANGUAGE)
            yield each.name.removesuffix("-combining"), labelled, question, pairs


def needs_both(labelled, pair):
    texts = [fact.text for fact in pair.facts]
    return labelled.is_right(texts) and not any(labelled.is_right([text]) for text in texts)


def fit_pairs(combining, others, models, weights):
    questions = list(asked([*combining, *others], models))
    weights["pair"] = fit(
        [
            (pair.evidence, needs_both(labelled, pair), 1.0)
            for _, labelled, question, pairs in questions
            for pair in pairs.all(question)
        ]
    )
    rows, names, harmless = [], [], []
    for name, labelled, question, pairs in questions:
        if pair := pairs.likeliest(question):
            pairs.judge(pair, question)
            said = [line for match in pairs.quoted(pair, question) for line in match.sources]
            rows.append((pair.evidence, needs_both(labelled, pair), 1.0))
            names.append(name)
            harmless.append(labelled.is_right(said))
    weights["pair_judged"] = fit(rows)
    chances, needed = np.array(held_out_chances(rows, names)), np.array([row[1] for row in rows])
    print(f"pairs: {len(rows)} of {len(questions)} questions are judged, {needed.sum()} rightly")
    for above in (0.4, 0.5, 0.6, 0.7):
        taken = chances > above
        wrong = (taken & ~np.array(harmless)).sum()
        print(f"  {above}: {taken.sum()} taken, {(taken & needed).sum()} needed, {wrong} wrong")
