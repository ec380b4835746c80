"""Fits the weights of bridge/knowledge/reader.py, and prints them for the language pack.

    .venv/bin/python training/answering.py

The figures leave each handbook out of its own fit. It takes about two minutes on two cores.
"""

import tomllib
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
from bridge.knowledge.reader import weigh
from bridge.language import load_language

FOLDER = Path(__file__).with_name("questions")
HANDBOOKS = {path.stem: path for path in FOLDER.glob("*.md")}
HANDBOOKS["desk"] = shipped.AGENTS / "desk/documents/handbook.md"
SECOND_READING = ("confirm",)


def gather():
    """For each question: its handbook, whether it is answerable, and its labelled candidates."""
    language, models = load_language("en"), Config().models
    embedder = Embedder(locate_weights(models, "embedder"), 2)
    judge = Judge(locate_weights(models, "judge"), 2)
    for name, handbook in sorted(HANDBOOKS.items()):
        passages = list(cut_into_passages(handbook.read_text(), language))
        library = Library(passages, language, embedder, judge)
        for question in tomllib.loads((FOLDER / f"{name}.toml").read_text())["question"]:
            facts, labelled = question["expect"], []
            for passage, asked, evidence, _ in library.candidates(
                library.in_own_words(question["say"])
            ):
                evidence |= library.reader.first_reading(passage, asked)[0]
                evidence |= library.reader.second_reading(passage, asked)
                right = bool(facts) and all(mentions(str(passage), f, language) for f in facts)
                labelled.append((evidence, right))
            yield name, bool(facts), labelled


def fit(questions, without=()):
    rows = [row for _, _, labelled in questions for row in labelled]
    names = [name for name in rows[0][0] if name not in without]
    table = np.array([[evidence[name] for name in names] for evidence, _ in rows])
    spread = table.std(axis=0)
    model = LogisticRegression(C=3, max_iter=1000).fit(table / spread, [right for _, right in rows])
    weights = [model.intercept_[0], *(model.coef_[0] / spread)]
    return {name: round(float(w), 3) for name, w in zip(["bias", *names], weights, strict=True)}


def main():
    questions = list(gather())
    for table, without in (("first_weights", SECOND_READING), ("second_weights", ())):
        pairs = (f"{name} = {weight}" for name, weight in fit(questions, without).items())
        print(f"{table} = {{ {', '.join(pairs)} }}")
    fits = {name: fit([each for each in questions if each[0] != name]) for name in HANDBOOKS}
    best = [
        max((weigh(evidence, fits[name]), right) for evidence, right in labelled)
        for name, _, labelled in questions
        if labelled
    ]
    answerable = sum(can for _, can, _ in questions)
    for threshold in (SURE_ABOVE, MAY_HELP_ABOVE):
        quoted = [right for probability, right in best if probability > threshold]
        print(
            f"above {threshold}: {sum(quoted)} of {answerable} answerable are right, and "
            f"{len(quoted) - sum(quoted)} of all {len(questions)} replies are beside the point"
        )


if __name__ == "__main__":
    main()
