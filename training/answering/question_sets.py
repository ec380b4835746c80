"""Documents with labelled questions: our own, and the corpus's doc2dial pages.

Ours are invented, model-written and model-labelled. NAME.tsv asks about the folder NAME, and its
`expect` has the facts that a right reply mentions: `;` between facts, `|` between ways to say one.
With no `expect`, the documents have no answer.

doc2dial's questions were cut out of dialogues. doc2dial-labels.tsv, also model-labelled, has the
rows that can be understood alone, and a checksum of each other sentence that answers as well as
the corpus's own passage does.
"""

import csv
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bridge import shipped
from bridge.harness.score import mentions
from bridge.knowledge.documents import read_documents
from bridge.knowledge.finding import Passage
from bridge.language import load_language, plain, split_words

LANGUAGE = load_language("en")
TRAINING = Path(__file__).parents[1] / "questions"
_TRAINING_PAGES_IN_100 = 55
_SHARED_WORDS = 4


@dataclass(frozen=True)
class Labelled:
    question: str
    answerable: bool
    is_right: Callable[[list[str]], bool]  # given the sentences that a reply relies on
    page: str = ""
    stands_alone: bool = True
    has_the_corpus_passage: Callable[[list[str]], bool] | None = None


@dataclass(frozen=True)
class QuestionSet:
    name: str
    passages: tuple[Passage, ...]
    questions: list[Labelled]


def own_set(path):
    name = path.stem.removesuffix("-combining").removesuffix("-written")
    folder = shipped.AGENTS / "desk/documents" if name == "desk" else path.with_name(name)
    questions = [
        Labelled(row["question"], bool(row["expect"]), _has_facts(row["expect"]))
        for row in _rows(path, quoting=csv.QUOTE_NONE)
    ]
    return QuestionSet(path.stem, read_documents(folder, LANGUAGE), questions)


def doc2dial_sets(corpus, for_training):
    """One for each agency, with all its pages. The questions are split by their page."""
    folder = corpus / "text/doc2dial"
    labels = {int(r["row"]): r["also_right"] for r in _rows(TRAINING / "doc2dial-labels.tsv")}
    for agency in sorted(path for path in folder.iterdir() if path.is_dir()):
        passages, questions = read_documents(agency, LANGUAGE), []
        for number, row in enumerate(_rows(folder / "questions.tsv")):
            page = Path(row["page"])
            is_for_training = zlib.crc32(row["page"].encode()) % 100 < _TRAINING_PAGES_IN_100
            if page.parent.name != agency.name or is_for_training != for_training:
                continue
            given = {
                _checksum(sentence)
                for passage in passages
                if page_of(passage) == page.name
                for sentence in passage.sentences
                if _overlaps(sentence, row["answer"])
            }
            right = _has_one_of(given.union(labels.get(number, "").split()))
            if given:  # some rows quote a page that the corpus has another version of
                question = row["question"], True, right, page.name, number in labels
                questions.append(Labelled(*question, _has_one_of(given)))
        yield QuestionSet(agency.name, passages, questions)


def page_of(passage):
    return passage.place.partition(":")[0]


def _rows(path, **dialect):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", **dialect))


def _has_facts(expect):
    def has_facts(sentences):
        reply = " ".join(sentences)
        return bool(expect) and all(mentions(reply, fact, LANGUAGE) for fact in expect.split(";"))

    return has_facts


def _has_one_of(checksums):
    return lambda sentences: not checksums.isdisjoint(map(_checksum, sentences))


def _checksum(sentence):
    return f"{zlib.crc32(plain(sentence).encode()):08x}"


def _overlaps(sentence, span):
    """The corpus's spans begin and end anywhere in a sentence."""
    ours, theirs = split_words(sentence), split_words(span)
    if plain(span) in plain(sentence):
        return True
    if len(ours) >= _SHARED_WORDS and plain(sentence) in plain(span):
        return True
    lengths = range(_SHARED_WORDS, min(len(ours), len(theirs)) + 1)
    return any(ours[-n:] == theirs[:n] or ours[:n] == theirs[-n:] for n in lengths)
