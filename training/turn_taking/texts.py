"""Dialogue text, as things said in reply to a question, finished or not."""

import csv
import json
import random
import re
import zlib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

FRONT_DESKS = Path(__file__).parent.with_name("questions")  # model-written
OPENING = "How can I help?"
ASKING_FOR = {
    "date": "What day would you like?",
    "time": "What time would you like?",
    "people": "How many people will there be?",
    "first_name": "What is your name?",
    "last_name": "What is your name?",
}


class Said(NamedTuple):
    question: str
    text: str
    finished: bool
    source: str

    @property
    def is_for_speaking(self):
        """These are kept from the words model, so that the combination learns its true worth."""
        return zlib.crc32(" ".join(self.text.lower().split()[:3]).encode()) % 6 == 0

    @property
    def is_short_question(self):
        """Callers ask many of these, and the written sources few."""
        return self.finished and self.text.endswith("?") and 3 <= len(self.text.split()) <= 6


def read_all(folder, language):
    yield from _ccpe(folder)
    for name in ("primock57", "ami"):
        yield from _timed(folder, name)
    for row in _rows(folder / "restaurants8k.tsv"):
        if row["said"]:
            question = ASKING_FOR.get(row["asked_for"].split(",")[0], OPENING)
            yield Said(question, row["said"], True, "restaurants")
    with (folder / "banking77-train.csv").open() as file:
        yield from (Said(OPENING, row["text"], True, "banking") for row in csv.DictReader(file))
    for row in _rows(folder / "doc2dial/questions.tsv"):
        yield Said(OPENING, row["question"], True, "doc2dial")
    for handbook in sorted(FRONT_DESKS.glob("*/handbook.md")):  # the desk's questions are the test
        for row in _rows(handbook.parent.with_suffix(".tsv")):
            yield Said(OPENING, row["question"], True, "front desks")
    for part in json.loads((folder / "clinc150.json").read_text()).values():
        for text, _ in part:
            mark = "?" if language.patterns.question.match(text) else "."
            yield Said(OPENING, text.capitalize() + mark, True, "clinc")


def cut_short(said, chance: random.Random):
    """At the end of a sentence that more follows, if it has one, or else after any word."""
    words = said.text.split()
    breaks = [at for at in range(1, len(words)) if words[at - 1][-1] in ".?!"]
    if len(words) < 2:
        return None
    at = chance.choice(breaks if breaks and chance.random() < 0.5 else range(1, len(words)))
    return said._replace(text=" ".join(words[:at]), finished=False)


def _rows(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _ccpe(folder):
    lines = [line.partition("\t") for line in (folder / "ccpe.tsv").read_text().splitlines()]
    question, so_far = "", ""
    for (role, _, text), (next_role, _, _) in pairwise(lines):
        if role == "USER":
            so_far = f"{so_far} {text}".strip()
            yield Said(question, so_far, next_role != "USER", "ccpe")
        else:
            question, so_far = text, ""


def _timed(folder, name):
    last_words, so_far = {}, {}
    for row in _rows(folder / f"{name}-turns.tsv"):
        talk, who = row["conv"], (row["conv"], row["speaker"])
        text = re.sub(r"<[^>]*>", "", f"{so_far.pop(who, '')} {row['text']}").strip()
        if text and row["label"] in ("hold", "eot"):
            yield Said(last_words.get(talk, ""), text, row["label"] == "eot", name)
        if row["label"] == "hold":
            so_far[who] = text
        elif row["label"] == "eot":
            last_words[talk] = text
