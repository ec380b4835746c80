"""A logistic regression on named evidence, as weights that need no scaling."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from bridge.knowledge.weights import weigh

PROBE_DIRECTIONS, PROBE_SCALE = 70, 0.3  # a small scale holds their weights back


def fit(rows, has_bias=True):
    """Each row is its evidence, whether it was right, and its weight."""
    evidence, right, weights = zip(*rows, strict=True)
    columns, projections = [], {}
    for name in evidence[0]:
        values = np.array([each[name] for each in evidence], float)
        if values.ndim == 1:
            projections[name] = np.array([[1 / (values.std() + 1e-6)]])
        else:
            pca = PCA(PROBE_DIRECTIONS, random_state=0).fit(values)
            projections[name] = pca.components_.T * PROBE_SCALE / np.sqrt(pca.explained_variance_)
        columns.append(values.reshape(len(values), -1) @ projections[name])
    table = np.hstack(columns)
    centre = table.mean(axis=0) * has_bias
    model = LogisticRegression(C=0.2, max_iter=2000, fit_intercept=has_bias)
    coefficients = model.fit(table - centre, right, sample_weight=weights).coef_[0]
    parts = np.split(coefficients, np.cumsum([each.shape[1] for each in columns])[:-1])
    fitted = {
        name: (projection @ part).squeeze()[()]
        for (name, projection), part in zip(projections.items(), parts, strict=True)
    }
    return {"bias": (model.intercept_[0] if has_bias else 0.0) - centre @ coefficients} | fitted


def held_out_chances(rows, names):
    """Each row's probability from a fit that left out all the rows with its name."""
    without = {
        name: fit([row for row, own in zip(rows, names, strict=True) if own != name])
        for name in set(names)
    }
    return [weigh(row[0], without[name]) for row, name in zip(rows, names, strict=True)]
