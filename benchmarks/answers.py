"""How many questions get a right answer, through the code of `turnbridge ask`.

    PYTHONPATH=training/answering .venv/bin/python benchmarks/answers.py [--corpus DIR] [FILE]...

Without files it takes the handbooks in benchmarks/questions. With a corpus it also takes the
doc2dial pages that training leaves out, and withholds some so that 3 questions in 10 lose theirs.
"""

import argparse
import asyncio
import json
import time
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from question_sets import LANGUAGE, doc2dial_sets, own_set, page_of

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.cli.tables import print_table
from bridge.config import Config
from bridge.engines.embedder import Embedder
from bridge.engines.models.store import locate_weights
from bridge.flows.loading import built_in_flow
from bridge.knowledge.index import Index
from bridge.typed import TypedCall, typing_engines

QUESTIONS = Path(__file__).with_name("questions")
DESK = load_agent("desk", shipped.AGENTS / "desk")
WITHHELD_SHARE = 0.3


def with_pages_withheld(questions):
    counts, withheld = Counter(each.page for each in questions.questions), set()
    for page in sorted(counts, key=lambda page: zlib.crc32(page.encode()[::-1])):
        if sum(counts[each] for each in {page, *withheld}) <= WITHHELD_SHARE * counts.total() + 1:
            withheld.add(page)
    return replace(
        questions,
        passages=tuple(each for each in questions.passages if page_of(each) not in withheld),
        questions=[replace(q, answerable=q.page not in withheld) for q in questions.questions],
    )


async def replies_to(questions, agent=DESK):
    """Each with the seconds that it took."""
    if questions.passages != agent.passages:  # another business has neither its flow nor its hours
        agent = replace(agent, flow=built_in_flow("en", takes_messages=False), calendar=None)
    agent, replies = replace(agent, passages=questions.passages), []
    async with typing_engines(Config().models, agent) as engines:
        for labelled in questions.questions:
            call = TypedCall(agent, engines)
            await call.greeting()
            began = time.perf_counter()
            replies.append((await call.say(labelled.question), time.perf_counter() - began))
    return replies


def results_of(questions, embedder):
    replies = asyncio.run(replies_to(questions))
    index = Index(questions.passages, LANGUAGE, embedder)
    for labelled, (reply, seconds) in zip(questions.questions, replies, strict=True):
        nearest = [
            one for hit in index.nearest(labelled.question, 5) for one in hit.passage.sentences
        ]
        offered = reply.exchange.reply.asks and reply.exchange.reply.asks.meant
        is_given = labelled.has_the_corpus_passage or labelled.is_right
        yield {
            "question": labelled.question,
            "answerable": labelled.answerable,
            "stands_alone": labelled.stands_alone,
            "outcome": reply.outcome,
            "reply": reply.text,
            "probability": [round(m.probability, 2) for m in reply.exchange.reply.matches],
            "right": labelled.is_right(reply.sources),
            "given": is_given(reply.sources),
            "right_after_a_yes": bool(offered and labelled.is_right(list(offered.match.sources))),
            "top_five": labelled.is_right(nearest),
            "given_in_top_five": is_given(nearest),
            "deep": any(search.deep for search, _ in reply.searches),
            "seconds": seconds,
        }


def row(name, results, right="right", top_five="top_five"):
    answerable = [each for each in results if each["answerable"]]
    answers = [each for each in results if each["outcome"] == "answer"]

    def share(count, of):
        return f"{count} ({count / len(of):.1%})"

    return [
        name,
        len(results),
        len(answerable),
        share(sum(each[right] for each in answerable), answerable),
        share(sum(not each[right] for each in answers), results),
        share(sum(each["outcome"] == "clarify" for each in results), results),
        sum(each["right_after_a_yes"] for each in results),
        share(sum(each[top_five] for each in answerable), answerable),
        share(sum(each["deep"] for each in results), results),
        *np.percentile([each["seconds"] * 1000 for each in results], [50, 95]).round().astype(int),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--replies", type=Path, help="where to write each reply, as JSON lines")
    arguments = parser.parse_args()
    embedder = Embedder(locate_weights(Config().models, "embedder"))
    usual = [path for path in sorted(QUESTIONS.glob("*.tsv")) if "-written" not in path.stem]
    results = {
        path.stem: list(results_of(own_set(path), embedder)) for path in arguments.files or usual
    }
    rows = [row(name, each) for name, each in results.items()]
    if arguments.corpus:
        sets = map(with_pages_withheld, doc2dial_sets(arguments.corpus, for_training=False))
        results["doc2dial"] = every = [r for each in sets for r in results_of(each, embedder)]
        alone = [each for each in every if each["stands_alone"]]
        rows.append(row("doc2dial, standing alone", alone))
        rows.append(row("the same, corpus labels", alone, "given", "given_in_top_five"))
        rows.append(row("all rows, corpus labels", every, "given", "given_in_top_five"))
    names = "questions, all, answerable, right, wrong, clarify, right after yes, top five, deep"
    print_table([[*names.split(", "), "median ms", "p95 ms"], *rows])
    if arguments.replies:
        lines = (json.dumps({"set": name} | r) for name, each in results.items() for r in each)
        arguments.replies.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
