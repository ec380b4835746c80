"""Fitting to speech: the probe on Whisper's encoder, the words model again, and their weighing."""

from dataclasses import replace

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from words_model import pruned

FOLDS = 5
PROBE_C, WORDS_C, COMBINATION_C = 0.005, 0.5, 0.3
SYNTHETIC_WEIGHT, MISLEADING_WEIGHT = 0.3, 0.5


def folds(examples):
    speakers = [each.speaker for each in examples]
    return list(GroupKFold(FOLDS, shuffle=True, random_state=0).split(examples, groups=speakers))


def fit_parts(model, examples, language):
    """`model` has the words model from text alone."""
    heard = [each for each in examples if each.sounds_as_labelled]
    states = np.array([each.moment.cues.encoder for each in heard], np.float32)
    bias, probe = _fit(states, heard, PROBE_C)
    words = _adapted(
        model, [each for each in examples if not each.question.wants_dictation], language
    )
    return replace(model, probe=np.append(probe, bias).astype(np.float32), words=words)


def unseen_signals(model, examples, language):
    """Each example's signals, from parts that were fitted without its speaker."""
    rows = [None] * len(examples)
    for train, test in folds(examples):
        fold = fit_parts(model, [examples[at] for at in train], language)
        for at in test:
            rows[at] = fold.signals(examples[at].moment, examples[at].question, language)
    return rows


def fit_combination(rows, examples, without=()):
    names = sorted(
        {name for row in rows for name in row if not name.startswith(("bias", *without))}
    )
    table = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    bias, weights = _fit(table, examples, COMBINATION_C)
    named = zip(["bias", *names], [bias, *weights], strict=True)
    return {name: round(float(weight), 4) for name, weight in named}


def _adapted(model, examples, language):
    """Corrected for Whisper's transcripts, and for where people really pause."""
    read = [model.read(each.moment, each.question, language) for each in examples]
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(
        dict.fromkeys(features, 1) | {"text": model.log_odds(features)} for features in read
    )
    fitted = LogisticRegression(C=WORDS_C, max_iter=500)
    fitted.fit(table, [each.is_end for each in examples])
    changes = dict(zip(vectorizer.feature_names_, fitted.coef_[0], strict=True))
    trust, changes["bias"] = changes.pop("text"), fitted.intercept_[0]
    names = sorted({*model.words, *changes})
    return pruned({name: trust * model.words.get(name, 0) + changes.get(name, 0) for name in names})


def _fit(table, examples, strength):
    """Fitted to standardised columns, and given back in the columns' own units."""
    centre, spread = table.mean(axis=0), table.std(axis=0) + 1e-6
    model = LogisticRegression(C=strength, max_iter=500)
    shares = np.where([each.is_synthetic for each in examples], SYNTHETIC_WEIGHT, 1)
    shares *= np.where([each.sounds_as_labelled for each in examples], 1, MISLEADING_WEIGHT)
    model.fit((table - centre) / spread, [each.is_end for each in examples], sample_weight=shares)
    weights = model.coef_[0] / spread
    return model.intercept_[0] - weights @ centre, weights
