"""Rebuilds the end-of-turn model's weights, and prints its figures.

    .venv/bin/python training/turn_taking --corpus DIR

Every figure is for speakers whom the weights behind it were fitted without. The weights that are
written are fitted on all the training speakers, but never on the calls or the handbook questions.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import combination
import numpy as np
import speech
import texts
import words_model

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.cli.tables import print_table
from bridge.harness.turntaking import Judged, score, wait_of
from bridge.turns.model import FILE_NAME

LEFT_OUT = {
    "nothing": (),
    "the words model": ("words",),
    "token probabilities": ("tokens",),
    "pitch, loudness, drawn-out sounds": ("voice",),
    "time": ("time",),
    "the probe (any other Whisper)": ("probe",),
    "the probe and the words model": ("probe", "words"),
    "the probe and token probabilities": ("probe", "tokens"),
    "the probe and pitch and loudness": ("probe", "voice"),
}
HEADING = ("holds", "ends", "cut in", "at 2 s", "mean wait", "median")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path(".cache/turn_taking"))
    options = parser.parse_args()
    agent = load_agent("desk", shipped.AGENTS / "desk")
    language = agent.language
    said = list(texts.read_all(options.corpus / "text", language))
    sets = speech.gather(options.corpus, options.cache, said)
    common, words, area = words_model.fit(said, language)
    print(f"The words model alone, on text that it did not see: AUC {area:.3f}\n")
    from_text = replace(agent.turn_model, common_words=common, words=words)
    training = [each for name in speech.TRAINED_ON for each in sets[name] if each.teaches]
    model, combinations = fit(from_text, training, language)
    write(model, shipped.LANGUAGES / language.code / FILE_NAME)

    unseen = cross_validate(from_text, training, sets["corpus"], language)
    for name in ("calls", "handbook"):
        for left_out, weights in combinations.items():
            unseen[left_out][name] = judged(model, weights, sets[name], language)
    report(agent, unseen)


def fit(model, examples, language):
    rows = combination.unseen_signals(model, examples, language)
    combinations = {
        name: combination.fit_combination(rows, examples, groups)
        for name, groups in LEFT_OUT.items()
    }
    model = replace(
        combination.fit_parts(model, examples, language),
        with_probe=combinations["nothing"],
        without_probe=combinations["the probe (any other Whisper)"],
    )
    return model, combinations


def cross_validate(model, training, corpus, language):
    results = {name: {"corpus": []} for name in LEFT_OUT}
    for _, test in combination.folds(corpus):
        tested = [corpus[at] for at in test]
        speakers = {each.speaker for each in tested}
        others = [each for each in training if each.speaker not in speakers]
        fold, combinations = fit(model, others, language)
        for name, weights in combinations.items():
            results[name]["corpus"] += judged(fold, weights, tested, language)
    return results


def judged(model, weights, examples, language):
    model = replace(model, with_probe=weights)
    return [
        (each, model.probability(each.moment, each.question, language) if each.moment else 0.0)
        for each in examples
    ]


def report(agent, unseen):
    def scored(pairs):
        waits = [wait_of(agent, Judged(each.moment, each.question, p)) for each, p in pairs]
        return score(waits, [each.is_end for each, _ in pairs])

    sets = unseen["nothing"]
    corpus = sets["corpus"]
    parts = {
        "dictation": [pair for pair in corpus if pair[0].question.wants_dictation],
        "free speech": [pair for pair in corpus if not pair[0].question.expected],
        "yes or no": [pair for pair in corpus if pair[0].question.wants_yes_or_no],
    }
    print_table([("", *HEADING), *((name, *scored(p)) for name, p in (parts | sets).items())])
    print()
    rows = [("left out", "log loss", *HEADING[2:5], "calls: cut in", "mean wait", "handbook: mean")]
    for name, sets in unseen.items():
        corpus_score, calls, handbook = map(scored, sets.values())
        pairs = [(each.is_end, p) for each, p in sets["corpus"] if each.teaches]
        loss = -np.mean([np.log(p if is_end else 1 - p) for is_end, p in pairs])
        elsewhere = (calls.cutoff_rate, calls.mean_wait_ms, handbook.mean_wait_ms)
        rows.append((name, f"{loss:.3f}", *corpus_score[2:5], *elsewhere))
    print_table(rows)
    print()
    rows = [("probability", "pauses", "mean", "share that were ends")]
    for low, high in ((0, 0.1), (0.1, 0.4), (0.4, 0.7), (0.7, 0.9), (0.9, 1)):
        pairs = [(p, each.is_end) for each, p in corpus if each.teaches and low < p <= high]
        rows.append((f"{low} to {high}", len(pairs), *np.mean(pairs, axis=0).round(2)))
    print_table(rows)


def write(model, path):
    stored = {
        "with_probe": model.with_probe,
        "without_probe": model.without_probe,
        "common_words": sorted(model.common_words),
        "words": model.words,
        "probe": [float(f"{weight:.3g}") for weight in model.probe],
    }
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in stored.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
