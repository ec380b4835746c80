"""Fits the two intent regressions, on made-up agents with 1 to 150 intents."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from corpus_texts import clinc, clinc_draws, column, ordinary_speech
from sklearn.linear_model import LogisticRegression

from bridge import shipped
from bridge.decisions.intents import IntentModel, shares_of
from bridge.decisions.result import Thresholds
from bridge.flows.definition import Intent
from bridge.knowledge.documents import read_documents
from bridge.knowledge.index import Index
from bridge.knowledge.weights import weigh

HERE = Path(__file__).parent
QUESTIONS = HERE.parent / "questions"
CLINC_AGENTS = {1: 20, 2: 20, 5: 12, 20: 6, 60: 3, 150: 4}  # by their number of intents
AGENTS_A_TRADE = 12
RIVALS = 4
# Of a group's turns that have an intent, and of those that have none.
WEIGHTS = {"trades": (4000, 6000), "150 of CLINC": (6000, 1000)}


@dataclass
class Trial:
    group: str
    model: IntentModel
    turns: list  # each is its words, and its intent or None


def fit_intents(corpus, language, embedder):
    chance = random.Random(0)
    speech = ordinary_speech(corpus, for_training=True)
    chatter = [text for name in ("ccpe", "ami", "evi") for text in speech[name]]
    trials = [
        *_clinc_trials(corpus, chatter, chance, language, embedder),
        *_trade_trials(corpus, chatter, chance, language, embedder),
    ]
    turns = [
        (t, words, intent, t.model.nearness(words)) for t in trials for words, intent in t.turns
    ]
    which = _fit_which(turns)
    groups, is_any, is_right, top, evidence = [], [], [], [], []
    for trial, words, intent, nearness in turns:
        shares = shares_of(nearness, which)
        groups.append(trial.group)
        is_any.append(intent is not None)
        is_right.append(trial.model.names[shares.argmax()] == intent)
        top.append(shares.max())
        evidence.append(trial.model.evidence(words, nearness, shares))
    groups, is_any, is_right = map(np.array, (groups, is_any, is_right))
    weights = np.zeros(len(turns))
    for group in set(groups):
        for side, weight in zip((is_any, ~is_any), WEIGHTS.get(group, (2000, 1000)), strict=True):
            rows = (groups == group) & side
            weights[rows] = weight / rows.sum()
    table = [list(each.values()) for each in evidence]
    model = LogisticRegression(C=10, max_iter=2000).fit(table, is_any, sample_weight=weights)
    any_intent = dict(zip(evidence[0], model.coef_[0], strict=True)) | {"bias": model.intercept_[0]}
    chances = np.array([weigh(each, any_intent) for each in evidence]) * top
    for group in dict.fromkeys(groups):
        ours, others = (groups == group) & is_any, (groups == group) & ~is_any
        print(f"{group}: {is_right[ours].mean():.1%} right")
        for bar in sorted({0.4, 0.7, Thresholds().intent, Thresholds().intent_ask}):
            taken, refused = (is_right & (chances >= bar))[ours], chances[others] < bar
            print(f"    at {bar}: {taken.mean():.1%} right, {refused.mean():.1%} rejected")
    return {"which_intent": which, "any_intent": any_intent}


def _fit_which(turns):
    """The right intent against each of its nearest rivals."""
    differences, weights = [], []
    for trial, _, intent, nearness in turns:
        if intent:
            table, right = np.array(list(nearness.values())).T, trial.model.names.index(intent)
            rivals = [at for at in np.argsort(-nearness["centre"]) if at != right][:RIVALS]
            differences += [table[right] - table[at] for at in rivals]
            weights += [4 if trial.group == "trades" else 1] * len(rivals)
    both_ways = np.vstack([differences, -np.array(differences)])
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=2000)
    model.fit(both_ways, np.repeat([True, False], len(differences)), sample_weight=weights * 2)
    return dict(zip(turns[0][3], model.coef_[0], strict=True))


def _clinc_trials(corpus, chatter, chance, language, embedder):
    draws, no_documents = clinc_draws(corpus), Index((), language, embedder)
    out_of_scope = [words for words, _ in clinc(corpus)["oos_train"]]
    for size, agents in CLINC_AGENTS.items():
        for _ in range(agents):
            taught, tried = chance.sample(draws, 2)
            names = chance.sample(sorted(taught), size)
            count = 10 if size == len(taught) else chance.choice([1, 3, 5, 10])
            intents = {name: _intent(name, taught[name][:count]) for name in names}
            untaught = [words for name in tried if name not in names for words in tried[name]]
            others = out_of_scope + chance.sample(untaught, min(len(untaught), 50))
            others += chance.sample(chatter, 10 if untaught else 0)
            turns = [(words, name) for name in names for words in tried[name]]
            model = IntentModel(intents, no_documents, language, embedder)
            yield Trial(f"{size} of CLINC", model, turns + [(words, None) for words in others])


def _trade_trials(corpus, chatter, chance, language, embedder):
    written = tomllib.loads((HERE / "agents.toml").read_text())
    bare_values = (HERE / "lines" / "values.txt").read_text().splitlines()[1:]
    out_of_scope = [words for words, _ in clinc(corpus)["oos_train"]]
    for trade in sorted({trade for each in written.values() for trade in each["trades"]}):
        folder = shipped.AGENTS / "desk" / "documents" if trade == "desk" else QUESTIONS / trade
        index = Index(read_documents(folder, language), language, embedder)
        # Some of those that are not questions are reports of a problem.
        questions = [q for q in column(QUESTIONS / f"{trade}.tsv", "question") if "?" in q]
        suited = [name for name, each in written.items() if trade in each["trades"]]
        for _ in range(AGENTS_A_TRADE * (5 if trade == "desk" else 1)):
            intents, turns = {}, []
            for name in chance.sample(suited, chance.randint(1, len(suited))):
                lines = chance.sample(written[name]["lines"], len(written[name]["lines"]))
                count = min(chance.choice([2, 3, 4, 5, 6, 8, 10]), len(lines) - 2)
                intents[name] = _intent(name, lines[:count])
                turns += [(words, name) for words in lines[count:]]
            others = chance.sample(questions, 50) + chance.sample(bare_values, 20)
            others += chance.sample(chatter, 5) + chance.sample(out_of_scope, 5)
            model = IntentModel(intents, index, language, embedder)
            yield Trial("trades", model, turns + [(words, None) for words in others])


def _intent(name, examples):
    return Intent(description=name.replace("_", " "), examples=examples, then="talk")
