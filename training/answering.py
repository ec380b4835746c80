"""Fits the weights of bridge/knowledge/reader.py, and prints them for the language pack.

    .venv/bin/python training/answering.py

The figures leave each handbook out of its own fit. It takes a few minutes on two cores.
"""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from bridge import shipped
from bridge.config import Config
from bridge.dialogue.answer import MAY_HELP_ABOVE, SURE_ABOVE
from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.engines.models.store import locate_weights
from bridge.harness.score import mentions
from bridge.knowledge.documents import cut_into_passages
from bridge.knowledge.library import Library
from bridge.knowledge.question import Question
from bridge.language import load_language

FOLDER = Path(__file__).with_name("questions")
HANDBOOKS = {path.stem: path for path in FOLDER.glob("*.md")}
HANDBOOKS["desk"] = shipped.AGENTS / "desk/documents/handbook.md"
LANGUAGE = load_language("en")
# Each table of weights, and the evidence that is not yet there when it is used.
STAGES = {
    "unread_weights": ("read", "confirm"),
    "first_weights": ("confirm",),
    "second_weights": (),
}


def load_models():
    models = Config().models
    embedder = Embedder(locate_weights(models, "embedder"), 2)
    judge = Judge(locate_weights(models, "judge"), 2)
    # Scoring repeats what fitting asked.
    embedder.embed_one = cache(embedder.embed_one)
    judge.first_token_chances = cache(judge.first_token_chances)
    return embedder, judge


def open_library(name, language, models):
    passages = list(cut_into_passages(HANDBOOKS[name].read_text(), language))
    return Library(passages, language, *models)


def questions_about(name):
    return tomllib.loads((FOLDER / f"{name}.toml").read_text())["question"]


def is_right(reply, facts):
    return bool(facts) and all(mentions(reply, fact, LANGUAGE) for fact in facts)


def labelled_candidates(name, models):
    library = open_library(name, LANGUAGE, models)
    for each in questions_about(name):
        question = Question(library.in_own_words(each["say"]), LANGUAGE)
        for hit, evidence in library.candidates(question):
            first, _ = library.reader.first_reading(hit.passage, question.reworded)
            second = library.reader.second_reading(hit.passage, question.reworded)
            yield evidence | first | second, is_right(str(hit.passage), each["expect"])


def fit(rows, without):
    names = [name for name in rows[0][0] if name not in without]
    table = np.array([[evidence[name] for name in names] for evidence, _ in rows], float)
    spread = table.std(axis=0)
    model = LogisticRegression(max_iter=1000).fit(table / spread, [right for _, right in rows])
    weights = [model.intercept_[0], *(model.coef_[0] / spread)]
    return {name: round(float(w), 3) for name, w in zip(["bias", *names], weights, strict=True)}


def fit_stages(candidates, left_out=None):
    rows = [row for name, rows in candidates.items() if name != left_out for row in rows]
    return {stage: fit(rows, without) for stage, without in STAGES.items()}


def searched(name, weights, models):
    """Each question's facts, and what a search with these weights matches."""
    language = LANGUAGE.model_copy(update={"judge": LANGUAGE.judge.model_copy(update=weights)})
    library = open_library(name, language, models)
    for question in questions_about(name):
        steps = library.search(question["say"])
        try:
            while True:
                next(steps)
        except StopIteration as end:
            yield question["expect"], end.value.matches


def report(results, threshold):
    right = wrong = 0
    for facts, matches in results:
        if reply := " ".join(" ".join(m.quote) for m in matches if m.probability > threshold):
            right += is_right(reply, facts)
            wrong += not is_right(reply, facts)
    answerable = sum(bool(facts) for facts, _ in results)
    print(
        f"above {threshold}: {right} of {answerable} answerable are right, and "
        f"{wrong} of all {len(results)} replies are beside the point"
    )


def main():
    models = load_models()
    candidates = {name: list(labelled_candidates(name, models)) for name in sorted(HANDBOOKS)}
    for stage, weights in fit_stages(candidates).items():
        print(f"[judge.{stage}]", *(f"{k} = {v}" for k, v in weights.items()), "", sep="\n")
    results = [
        result
        for name in candidates
        for result in searched(name, fit_stages(candidates, left_out=name), models)
    ]
    for threshold in (SURE_ABOVE, MAY_HELP_ABOVE):
        report(results, threshold)


if __name__ == "__main__":
    main()
