"""Fits the decision model's shipped weights, and prints how they do on the training side.

PYTHONPATH=. .venv/bin/python training/decisions --corpus DIR
"""

import argparse
import json
from pathlib import Path

import numpy as np
from intent_weights import fit_intents
from remembered_embedder import remembered_embedder
from yes_or_no_weights import fit_yes_or_no

from bridge import shipped
from bridge.language import load_language

WEIGHTS = shipped.LANGUAGES / "en" / "decisions.json"
FITS = {"intents": fit_intents, "yes-or-no": fit_yes_or_no}
FINGERPRINT = "Which model made this vector?"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--only", choices=FITS)
    arguments = parser.parse_args()
    language, embedder = load_language("en"), remembered_embedder()
    fitted = {"embedder": {"vector": embedder.embed_one(FINGERPRINT)}}
    for name in [arguments.only] if arguments.only else FITS:
        fitted |= FITS[name](arguments.corpus, language, embedder)
    parts = json.loads(WEIGHTS.read_text()) if WEIGHTS.exists() else {}
    if "landmarks" in fitted:
        np.save(WEIGHTS.with_suffix(".npy"), fitted.pop("landmarks"))
        parts["stems"] = {"known": fitted.pop("stems")}
    for part, weights in fitted.items():
        parts[part] = {name: np.round(np.float64(w), 3).tolist() for name, w in weights.items()}
    parts["embedder"]["text"] = FINGERPRINT
    lines = (f"{json.dumps(part)}: {json.dumps(parts[part])}" for part in sorted(parts))
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


main()
