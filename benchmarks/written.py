"""Has the LLM write every answer to 200 tempting questions, and checks what would be spoken.

    PYTHONPATH=training/answering .venv/bin/python benchmarks/written.py

The check is not the agent's own: it looks for each number, name, day and negation in the sources.
"""

import asyncio
import re
from dataclasses import replace

from answers import DESK, QUESTIONS, replies_to
from question_sets import LANGUAGE, own_set

from bridge.turns.settings import Switches

WRITTEN_REPLIES = 200


def checkable(text):
    words = LANGUAGE.comparable(text)
    listed = LANGUAGE.words.days | LANGUAGE.words.pivotal | {"yes"}
    names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text)
    return {*(w for w in words if w in listed or w[0].isdigit()), *map(str.lower, names)}


def main():
    writing = replace(DESK, switches=Switches(quotes=False))
    paths = [
        *sorted(QUESTIONS.glob("*-written.tsv")),
        QUESTIONS / "vet.tsv",
        QUESTIONS / "marina.tsv",
    ]
    written = stopped = unsupported = 0
    for path in paths:
        for reply, _ in asyncio.run(replies_to(own_set(path), writing)):
            answer = reply.exchange.answer
            if written == WRITTEN_REPLIES or not (answer and answer.draft and reply.sources):
                continue
            said = " ".join(answer.draft.spoken)
            sources = " ".join(
                line for match in reply.exchange.reply.matches for line in match.quote
            )
            lacking = checkable(said) - checkable(sources) - set(LANGUAGE.comparable(sources))
            written, stopped = written + 1, stopped + bool(answer.draft.stopped)
            unsupported += bool(lacking)
            print(reply.exchange.words, said, answer.draft.stopped, lacking or "", sep="\t")
        if written == WRITTEN_REPLIES:
            break
    print(f"{written} written, {stopped} of them stopped, {unsupported} said something unsupported")


if __name__ == "__main__":
    main()
