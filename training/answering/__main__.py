"""Fits the weights of bridge/knowledge, and writes them into the language pack.

    .venv/bin/python training/answering --corpus DIR

The figures leave each set of documents out of its own fit, and use every stage on every question.
The first run takes about 20 minutes on two cores. The judge's verdicts are then remembered.
"""

import argparse
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import diskcache
import numpy as np
from question_sets import LANGUAGE, TRAINING, Labelled, doc2dial_sets, own_set, page_of
from regression import fit, held_out_chances
from two_facts import fit_pairs

from bridge import shipped
from bridge.config import Config
from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.engines.models.store import locate_weights
from bridge.knowledge.index import Index
from bridge.knowledge.lookup import MOST_CONFIRMED, Candidate, Lookup
from bridge.knowledge.own_answers import about_a_wording
from bridge.knowledge.question import Question
from bridge.knowledge.reader import Reader
from bridge.knowledge.synonyms import Synonyms
from bridge.knowledge.weights import load_weights

WEIGHTS = load_weights(
    LANGUAGE.code
)  # filled in stage by stage, since each stage quotes with the last
UNANSWERABLE_SHARE = 0.3
WORTH_READING, WORTH_CONFIRMING = 0.012, 0.06  # a little under what a call would pass on


@dataclass
class Example:
    documents: str
    labelled: Labelled
    question: Question
    lookup: Lookup
    candidates: list[Candidate]
    weight: float = 1.0

    def is_right(self, candidate):
        return self.labelled.is_right(list(self.lookup.quoted(candidate, self.question).sources))


def load_models():
    models, verdicts = Config().models, diskcache.Cache(".cache/answering")
    embedder = Embedder(locate_weights(models, "embedder"))
    embedder.embed_one = lambda question: embedder.embed([question])[0]
    embedder.embed = cache_by_text(embedder.embed)
    reader = Reader(Judge(locate_weights(models, "judge"), 2), LANGUAGE.judge)
    for name in ("read", "confirm", "asks_the_same"):
        key = repr((name, models.judge, LANGUAGE.judge))
        setattr(reader, name, verdicts.memoize(key)(getattr(reader, name)))
    return embedder, reader


def cache_by_text(embed):
    one = cache(lambda text: embed([text])[0])
    return lambda texts: np.stack([one(text) for text in texts])


def examples_of(name, passages, questions, models, weight=1.0):
    embedder, reader = models
    index = Index(passages, LANGUAGE, embedder)
    lookup, synonyms = Lookup(index, reader, LANGUAGE), Synonyms(index.has, LANGUAGE)
    for labelled in questions:
        question = Question(synonyms.in_own_words(labelled.question), LANGUAGE)
        yield Example(name, labelled, question, lookup, lookup.candidates(question), weight)


def all_examples(corpus, own, models):
    for each in own:
        yield from examples_of(each.name, each.passages, each.questions, models)
    for each in doc2dial_sets(corpus, for_training=True):
        questions = [question for question in each.questions if question.stands_alone]
        yield from examples_of(each.name, each.passages, questions, models)
        for page in sorted({question.page for question in questions}):
            others = [passage for passage in each.passages if page_of(passage) != page]
            withheld = [replace(q, answerable=False) for q in questions if q.page == page]
            weight = UNANSWERABLE_SHARE / (1 - UNANSWERABLE_SHARE)
            yield from examples_of(each.name, others, withheld, models, weight)


def fit_sentences(pairs):
    """On the differences between a passage's right sentences and its wrong ones."""
    rows = []
    for example, candidate in pairs:
        sentences = zip(candidate.hit.passage.sentences, candidate.of_sentences, strict=True)
        judged = [(example.labelled.is_right([text]), evidence) for text, evidence in sentences]
        for better in (evidence for right, evidence in judged if right):
            for worse in (evidence for right, evidence in judged if not right):
                lead = {name: float(better[name]) - float(worse[name]) for name in better}
                rows += [(lead, True, 0.5), ({k: -v for k, v in lead.items()}, False, 0.5)]
    return fit(rows, has_bias=False)


def is_used(name, stage):
    if name.endswith("by size"):
        return stage == "unread"
    return stage.endswith("probed") or not name.endswith("state")


def fit_stage(stage, pairs):
    """Also gives each candidate's probability from a fit that left its documents out."""
    right = [example.is_right(candidate) for example, candidate in pairs]
    rows = [
        ({name: v for name, v in c.evidence.items() if is_used(name, stage)}, ok, e.weight)
        for (e, c), ok in zip(pairs, right, strict=True)
    ]
    WEIGHTS[stage] = fit(rows)
    chances = held_out_chances(rows, [example.documents for example, _ in pairs])
    return {id(c): (p, ok) for (_, c), p, ok in zip(pairs, chances, right, strict=True)}


def report(stage, examples, judged, groups):
    for group, names in groups.items():
        own = [example for example in examples if example.documents in names]
        weights = np.array([example.weight for example in own])
        answerable = np.array([example.labelled.answerable for example in own])
        best = [max((judged.get(id(c), (0, 0)) for c in e.candidates), default=(0, 0)) for e in own]
        chance, right = np.array(best).T
        cells = [
            f"{above}: {(right * (chance > above))[answerable].mean():.0%} right, "
            f"{np.average((1 - right) * (chance > above), weights=weights):.1%} wrong"
            for above in (0.5, 0.6, 0.7, 0.8, 0.85, 0.9)
        ]
        print(f"{stage:17}{group:10}", " | ".join(cells), flush=True)


def fit_wordings(handbooks, models):
    """As if the admin had written down the first wording of each question."""
    embedder, reader = models
    rows = []
    for handbook in handbooks:
        sentences = [one for passage in handbook.passages for one in passage.sentences]
        answer_to = {
            each.question: next((one for one in sentences if each.is_right([one])), None)
            for each in handbook.questions
        }
        wordings = list({v: k for k, v in reversed(answer_to.items()) if v}.values())
        for words in answer_to.keys() - wordings:
            similarities = embedder.embed(wordings) @ embedder.embed_one(words)
            nearest, similarity = wordings[similarities.argmax()], float(similarities.max())
            evidence = about_a_wording(Question(words, LANGUAGE), nearest, similarity, LANGUAGE)
            evidence["same"] = reader.asks_the_same(words, nearest)
            rows.append((evidence, answer_to[words] == answer_to[nearest], 1.0))
    return fit(rows)


def write_weights():
    def stage_lines(weights):
        rounded = {name: np.round(weight, 5).tolist() for name, weight in weights.items()}
        return ",\n".join(f"  {json.dumps(name)}: {json.dumps(w)}" for name, w in rounded.items())

    stages = (f'"{name}": {{\n{stage_lines(each)}\n}}' for name, each in sorted(WEIGHTS.items()))
    text = "{\n" + ",\n".join(stages) + "\n}\n"
    (shipped.LANGUAGES / LANGUAGE.code / "answering.json").write_text(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    corpus, models = parser.parse_args().corpus, load_models()
    paths = [path for path in TRAINING.glob("*.tsv") if not path.stem.endswith(("ing", "labels"))]
    own = [own_set(path) for path in sorted(paths)]
    handbooks = [each for each in own if len({passage.title for passage in each.passages}) == 1]
    examples = list(all_examples(corpus, own, models))
    groups = {"handbooks": {each.name for each in handbooks}}
    groups["websites"] = {each.name for each in own} - groups["handbooks"]
    groups["doc2dial"] = {each.documents for each in examples} - {each.name for each in own}

    pairs = [(example, candidate) for example in examples for candidate in example.candidates]
    WEIGHTS["sentence_unread"] = fit_sentences(pairs)
    judged = fit_stage("unread", pairs)
    report("unread", examples, judged, groups)

    pairs = [(e, c) for e, c in pairs if judged[id(c)][0] > WORTH_READING or c is e.candidates[0]]
    for example, candidate in pairs:
        example.lookup.read(candidate, example.question)
    WEIGHTS["sentence_read"] = fit_sentences(pairs)
    for stage in ("read", "read_probed"):
        report(stage, examples, judged := fit_stage(stage, pairs), groups)

    pairs = []
    for example in examples:
        ranked = sorted(example.candidates, key=lambda c: -judged.get(id(c), (0,))[0])
        for candidate in ranked[:MOST_CONFIRMED]:
            if judged.get(id(candidate), (0,))[0] > WORTH_CONFIRMING:
                match = example.lookup.quoted(candidate, example.question)
                read = [each for each in ranked if "read" in each.evidence]
                example.lookup.confirm(candidate, example.question, match, read)
                pairs.append((example, candidate))
    for stage in ("confirmed", "confirmed_probed"):
        report(stage, examples, fit_stage(stage, pairs), groups)

    WEIGHTS["same_question"] = fit_wordings(handbooks, models)
    combining = [own_set(path) for path in sorted(TRAINING.glob("*-combining.tsv"))]
    fit_pairs(combining, [*own, *doc2dial_sets(corpus, for_training=True)], models, WEIGHTS)
    write_weights()


if __name__ == "__main__":
    main()
