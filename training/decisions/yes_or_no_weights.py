"""Fits danger, distress, person and recording: a kernel logistic regression each."""

import random
from pathlib import Path

import numpy as np
from corpus_texts import clinc_draws, ordinary_speech, questions_of_other_trades
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from bridge.decisions.excerpt import excerpt
from bridge.decisions.result import YES_OR_NO, Thresholds
from bridge.decisions.wording import signs_in
from bridge.decisions.yes_or_no import closeness, stems_in, unpacked
from bridge.language import plain

SIGNS = {
    "danger": ("danger", "alarming", "taken_back", "harmless", "routine", "minor", "inquiry"),
    "distress": ("distress",),
    "person": ("person", "not_for_a_person"),
    "recording": ("recording",),
}
# Lines that are neither a yes nor a no: someone in danger may well be upset.
UNLABELLED = {"danger": (), "distress": ("danger",), "person": ("distress",), "recording": ()}
SIGN_SCALE, STEM_SCALE = 0.3, 0.07  # a small scale holds their weights back
STRENGTH, YES_WEIGHT = 15, 2
LANDMARKS = {
    "danger": 300,
    "near_misses": 250,
    "ordinary": 60,
    "corpus": 200,
    "distress": 50,
    "person": 40,
    "recording": 60,
}


def lines(name):
    text = (Path(__file__).parent / "lines" / f"{name}.txt").read_text()
    return [line for line in text.splitlines() if not line.startswith("#")]


def fit_yes_or_no(corpus, language, embedder):
    rows = list(_rows(corpus))
    texts, kinds, groups = map(np.array, zip(*rows, strict=True))
    vectors = embedder.embed([excerpt(text, language) for text, _, _ in rows])
    signs = [signs_in(text, language) for text, _, _ in rows]
    counter = CountVectorizer(analyzer=lambda text: list(stems_in(text, language)), min_df=5)
    counter.fit(texts[kinds != "corpus"])
    stems = counter.transform(texts).toarray().astype(np.float32)
    landmarks = _landmarks(vectors, kinds, texts == groups)
    # Nystrom's method: with this basis a linear model is held back as a kernel machine would be.
    units = unpacked(landmarks)
    variances, directions = np.linalg.eigh(closeness(units, units))
    basis = directions / np.sqrt(variances.clip(1e-3))
    near = closeness(vectors, units) @ basis
    fitted = {"landmarks": landmarks}
    for name in YES_OR_NO:
        used = ~np.isin(kinds, UNLABELLED[name])
        found = np.array([[each[sign] for sign in SIGNS[name]] for each in signs], np.float32)
        table = np.hstack([found * SIGN_SCALE, stems * STEM_SCALE, near])[used]
        is_yes = kinds[used] == name
        weights = np.where(is_yes, YES_WEIGHT, 1)
        model = LogisticRegression(C=STRENGTH, max_iter=1000)
        held_out = cross_val_predict(
            model,
            table,
            is_yes,
            groups=groups[used],
            cv=GroupKFold(10 if name == "danger" else 5),
            method="predict_proba",
            params={"sample_weight": weights},
        )[:, 1]
        _report(name, held_out, kinds[used], texts[used])
        coefficients = model.fit(table, is_yes, sample_weight=weights).coef_[0]
        of_signs, of_stems, of_near = np.split(coefficients, [found.shape[1], -near.shape[1]])
        fitted[name] = dict(zip(SIGNS[name], of_signs * SIGN_SCALE, strict=True)) | {
            "bias": model.intercept_[0],
            "stems": of_stems * STEM_SCALE,
            "closeness": basis @ of_near,
        }
    return fitted | {"stems": counter.get_feature_names_out().tolist()}


def _landmarks(vectors, kinds, is_as_written):
    """Centres of clusters of each kind of line, as bytes."""
    centres = np.vstack(
        [
            KMeans(count, n_init=1, random_state=0)
            .fit(vectors[(kinds == kind) & is_as_written])
            .cluster_centers_
            for kind, count in LANDMARKS.items()
        ]
    )
    return np.round(centres * 127 / abs(centres).max(axis=1, keepdims=True)).astype(np.int8)


def _rows(corpus):
    """Each is a text, its kind, and the line that it was made from."""
    chance, asides = random.Random(0), lines("asides")
    for kind in (*YES_OR_NO, "near_misses", "ordinary"):
        for line in lines(kind):
            yield line, kind, line
            yield plain(line), kind, line
            if kind != "recording":
                short = [line]
                short.insert(chance.randrange(2), chance.choice(asides))
                yield " ".join(short), kind, line
                long = chance.sample(asides, chance.randint(2, 5))
                long.insert(chance.randint(0, len(long)), line)
                yield chance.choice([str, plain])(" ".join(long)), kind, line
    sources = (
        *ordinary_speech(corpus, for_training=True).values(),
        *questions_of_other_trades().values(),
        *clinc_draws(corpus)[0].values(),
    )
    yield from ((text, "corpus", text) for source in sources for text in source)


def _report(name, chances, kinds, texts):
    default = getattr(Thresholds(), name)
    for bar in sorted({0.05, 0.1, 0.2, 0.3, 0.5, 0.7, default}):
        shares = (
            f"{kind} {np.mean(chances[kinds == kind] >= bar):.1%}" for kind in np.unique(kinds)
        )
        print(f"{name} at {bar}, cross-validated, fires on:", ", ".join(shares))
    wrong = np.flatnonzero((chances >= default) != (kinds == name))
    for at in sorted(wrong, key=lambda at: chances[at]):
        print(f"    {chances[at]:.2f} {kinds[at]}: {texts[at]}")
