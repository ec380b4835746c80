"""The words model, from text alone."""

import random
from collections import Counter

import numpy as np
import texts
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from bridge.language import split_words
from bridge.turns.wording import features

COMMON_WORDS = 350
FEWEST_SIGHTINGS = 8
SMALLEST_WEIGHT = 0.06
WEIGHT = {"ami": 0.3, "primock57": 1.5, "front desks": 8.0}  # by how much like a call each is
SHORT_QUESTION_WEIGHT = 4


def fit(said, language):
    """The common words, the weights, and the area under the ROC curve on text it did not see."""
    chance = random.Random(0)
    cuts = [texts.cut_short(each, chance) for each in said if each.finished]
    kept_out = [each.is_for_speaking for each in (*said, *(each for each in said if each.finished))]
    rows = [(each, out) for each, out in zip(said + cuts, kept_out, strict=True) if each]
    rows = [(_as_recognised(each, language), out) for each, out in rows]
    rows = [(each, out) for each, out in rows if split_words(each.text)]
    counts = Counter(word for each, out in rows if not out for word in split_words(each.text))
    common = frozenset(word for word, _ in counts.most_common(COMMON_WORDS))
    read = [features(each.text, each.question, common, language) for each, _ in rows]
    seen = Counter(name for names in read for name in names)
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(
        {name: 1 for name in names if seen[name] >= FEWEST_SIGHTINGS} for names in read
    )
    labels = np.array([each.finished for each, _ in rows])
    weights = np.array([WEIGHT.get(each.source, 1.0) for each, _ in rows])
    weights *= [SHORT_QUESTION_WEIGHT if each.is_short_question else 1 for each, _ in rows]
    test = np.array([out for _, out in rows])
    model = LogisticRegression(C=0.3, max_iter=300)
    model.fit(table[~test], labels[~test], sample_weight=weights[~test])
    fitted = dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))
    area = roc_auc_score(labels[test], model.decision_function(table[test]))
    return common, pruned({"bias": model.intercept_[0]} | fitted), area


def pruned(weights):
    return {name: round(float(w), 2) for name, w in weights.items() if abs(w) >= SMALLEST_WEIGHT}


def _as_recognised(said, language):
    """Whisper drops "um", except now and then at the very end."""
    *words, last = said.text.split()
    hesitation = language.patterns.hesitation
    words = [word for word in words if not hesitation.fullmatch(word.strip(".,?!"))]
    return said._replace(text=" ".join([*words, last]))
