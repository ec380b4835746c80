"""Times the fast search over 100 and 1,000 pages: the corpus's doc2dial pages, several times over.

    PYTHONPATH=training/answering .venv/bin/python benchmarks/search_speed.py --corpus DIR

The copies' vectors are remembered, so this does not time a first indexing.
"""

import argparse
import resource
import time
from itertools import cycle, groupby, islice
from pathlib import Path

import numpy as np
from question_sets import LANGUAGE, doc2dial_sets, page_of

from bridge.config import Config
from bridge.engines.embedder import Embedder
from bridge.engines.models.store import locate_weights
from bridge.knowledge.library import Library


def milliseconds(act, questions):
    times = []
    for question in questions:
        began = time.perf_counter()
        act(question)
        times.append((time.perf_counter() - began) * 1000)
    return "median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--pages", type=int, nargs="+", default=[100, 1000])
    arguments = parser.parse_args()
    sets = list(doc2dial_sets(arguments.corpus, for_training=False))
    pages = [list(page) for each in sets for _, page in groupby(each.passages, page_of)]
    questions = [labelled.question for each in sets for labelled in each.questions]
    embedder = Embedder(locate_weights(Config().models, "embedder"))
    for count in arguments.pages:
        passages = [passage for page in islice(cycle(pages), count) for passage in page]
        began = time.perf_counter()
        library = Library(passages, LANGUAGE, embedder, reader=None)
        sentences = sum(len(passage.sentences) for passage in passages)
        print(
            f"{count} pages, {sentences} sentences, loaded in {time.perf_counter() - began:.1f} s"
        )
        index = library.index
        print("  top five:", milliseconds(lambda q, i=index: i.nearest(q, 5), questions))
        print(
            "  whole fast search:",
            milliseconds(lambda q, f=library: list(f.search([q], False)), questions),
        )
        print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
