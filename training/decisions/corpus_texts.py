"""The public corpus's text, split once into what is trained on and what is reported on."""

import csv
import json
import random
import zlib
from collections import defaultdict
from pathlib import Path

EXAMPLES_PER_INTENT = 10
DRAWS = 5
_OWN_QUESTIONS = Path(__file__).parents[1] / "questions"


def clinc(corpus):
    return json.loads((corpus / "text" / "clinc150.json").read_bytes())


def clinc_draws(corpus):
    """Five sets of examples by intent, from the training part, with no request in two."""
    requests = defaultdict(list)
    for words, intent in clinc(corpus)["train"]:
        requests[intent].append(words)
    shuffler = random.Random(0)
    for each in requests.values():
        shuffler.shuffle(each)
    size = EXAMPLES_PER_INTENT
    return [
        {intent: each[start : start + size] for intent, each in requests.items()}
        for start in range(0, DRAWS * size, size)
    ]


def ordinary_speech(corpus, for_training):
    """By source. A checksum of each text says which side it is on."""
    text = corpus / "text"
    ccpe = (line.split("\t") for line in (text / "ccpe.tsv").read_text().splitlines())
    sources = {
        "banking77": (column(text / "banking77-train.csv", "text"), 1000),
        "ccpe": ([cells[1] for cells in ccpe if cells[0] == "USER"], 700),
        "restaurants8k": (column(text / "restaurants8k.tsv", "said"), 400),
        "ami": (column(text / "ami-turns.tsv", "text"), 400),
        "evi": (column(text / "evi.tsv", "recognised"), 300),
    }
    chosen = {}
    for name, (texts, count) in sources.items():
        side = sorted({t for t in texts if t and zlib.crc32(t.encode()) % 2 == for_training})
        chosen[name] = random.Random(0).sample(side, count)
    return chosen


def questions_of_other_trades():
    """The search's training questions, by trade."""
    return {
        folder.name: column(folder.with_suffix(".tsv"), "question")
        for folder in sorted(_OWN_QUESTIONS.iterdir())
        if folder.is_dir()
    }


def column(path, name):
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    with path.open(newline="", encoding="utf-8") as file:
        return [row[name] for row in csv.DictReader(file, **dialect)]
