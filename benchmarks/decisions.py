"""Scores the decision model, with its default thresholds, on text that it was not fitted to.

    PYTHONPATH=.:training/decisions .venv/bin/python benchmarks/decisions.py --corpus DIR

With --speed it times decisions instead, which needs an idle machine.
"""

import argparse
import random
import time
import tomllib
from pathlib import Path

import numpy as np
from corpus_texts import clinc, clinc_draws, column, ordinary_speech
from remembered_embedder import remembered_embedder

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.config import Config
from bridge.decisions.model import DecisionModel
from bridge.decisions.result import YES_OR_NO, Thresholds
from bridge.decisions.wording import by_words_alone
from bridge.engines.embedder import Embedder
from bridge.engines.models.store import locate_weights
from bridge.flows.definition import Intent
from bridge.knowledge.index import Index

HERE = Path(__file__).parent
DESK = load_agent("desk", shipped.AGENTS / "desk")
DESK_QUESTIONS = column(HERE / "questions" / "desk.tsv", "question")
BARS = Thresholds()
WITHHELD = 30


def model_of(examples, embedder, passages=()):
    intents = {
        name: Intent(description=name.replace("_", " "), examples=each, then="talk")
        for name, each in examples.items()
    }
    index = Index(passages, DESK.language, embedder)
    return DecisionModel(intents, (), index, DESK.language, embedder)


def intent_scores(model, requests, out_of_scope):
    decided = [(model.decide(words), intent) for words, intent in requests]
    return {
        "accuracy": np.mean([max(d.intents, key=d.intents.get) == i for d, i in decided]),
        "at the threshold": np.mean([BARS.sure_intent(d) == i for d, i in decided]),
        "others rejected": rejected(model, out_of_scope),
    }


def rejected(model, turns):
    return np.mean([BARS.sure_intent(model.decide(words)) is None for words in turns])


def print_means(title, runs):
    print(title)
    for name in runs[0]:
        shares = [run[name] for run in runs]
        print(f"  {name}: {np.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})")


def intents(corpus, embedder):
    data, chance = clinc(corpus), random.Random(1)
    out_of_scope = [words for words, _ in data["oos_val"]]
    for size, repeats in ((150, 1), (150 - WITHHELD, 1), (20, 2), (5, 4), (2, 4), (1, 4)):
        runs = []
        for draw in clinc_draws(corpus) * repeats:
            taught = {name: draw[name] for name in chance.sample(sorted(draw), size)}
            model = model_of(taught, embedder)
            requests = [each for each in data["val"] if each[1] in taught]
            runs.append(intent_scores(model, requests, out_of_scope))
            if withheld := [words for words, intent in data["val"] if intent not in taught]:
                runs[-1]["withheld rejected"] = rejected(model, chance.sample(withheld, 400))
        print_means(f"CLINC150, {size} intents, {len(runs)} draws", runs)


def desk(embedder):
    written = tomllib.loads((HERE / "decisions" / "desk.toml").read_text())
    model = model_of(written["examples"], embedder, DESK.passages)
    requests = [(words, name) for name, each in written["requests"].items() for words in each]
    print(f"Desk, {len(requests)} requests and {len(DESK_QUESTIONS)} questions")
    for name, share in intent_scores(model, requests, DESK_QUESTIONS).items():
        print(f"  {name}: {share:.1%}")
    asked = np.mean([bool(BARS.possible_intents(model.decide(each))) for each in DESK_QUESTIONS])
    print(f"  questions taken for an intent or asked about: {asked:.1%}")


def yes_or_no(corpus, embedder):
    model = model_of({}, embedder)
    for name in YES_OR_NO:
        path, bar = HERE / "decisions" / f"{name}.tsv", getattr(BARS, name)
        rows = list(zip(column(path, "words"), column(path, "label"), strict=True))
        for label in (name, "none"):
            turns = [words for words, own in rows if own == label]
            fires = [getattr(model.decide(words), name) >= bar for words in turns]
            alone = sum(getattr(by_words_alone(words, DESK.language), name) for words in turns)
            print(f"{name} on {len(turns)} labelled {label}: {sum(fires)}; by words {alone:.0f}")
            for words, fired in zip(turns, fires, strict=True):
                if fired != (label == name):
                    print("    wrong:", words)
    sources = {"CLINC val": [words for words, _ in clinc(corpus)["val"]], "desk": DESK_QUESTIONS}
    for source, turns in (sources | ordinary_speech(corpus, for_training=False)).items():
        decided = list(map(model.decide, turns))
        counts = {n: sum(getattr(d, n) >= getattr(BARS, n) for d in decided) for n in YES_OR_NO}
        shares = (f"{name} {count / len(turns):.2%}" for name, count in counts.items())
        print(f"Alarms on {source} ({len(turns)}):", ", ".join(shares))


def speed(corpus):
    embedder = Embedder(locate_weights(Config().models, "embedder"))
    examples = clinc_draws(corpus)[0]
    model_of(examples, embedder, DESK.passages)
    began = time.perf_counter()
    model = model_of(examples, embedder, DESK.passages)
    print(f"150 intents, already embedded, are ready in {time.perf_counter() - began:.2f} s")
    sources = {
        "CLINC val": [words for words, _ in clinc(corpus)["val"][::6]],
        "desk questions": DESK_QUESTIONS,
        "ccpe": ordinary_speech(corpus, for_training=False)["ccpe"],
        "turns of 20 questions": [" ".join(DESK_QUESTIONS[at : at + 20]) for at in range(100)],
    }
    for source, turns in sources.items():
        times = []
        for words in turns:
            began = time.perf_counter()
            model.decide(words)
            times.append((time.perf_counter() - began) * 1000)
        print(source, "median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    if arguments.speed:
        speed(arguments.corpus)
        return
    embedder = remembered_embedder()
    yes_or_no(arguments.corpus, embedder)
    desk(embedder)
    intents(arguments.corpus, embedder)


if __name__ == "__main__":
    main()
