"""Blocks of text, cut into passages of a few sentences."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from bridge.knowledge.finding import Passage
from bridge.knowledge.formats.blocks import Block, ends_a_sentence, tidy
from bridge.knowledge.outline import outline
from bridge.language import Language, split_words

LONGEST_SENTENCE_CHARACTERS = 1000
_PASSAGE_SENTENCES = 3
_LONGEST_SPOKEN_LIST_CHARACTERS = 300
_LONGEST_LABEL_CHARACTERS = 100
Headed = tuple[str, Block]


def cut(blocks: list[Block], name: str, language: Language) -> tuple[list[Passage], list[Block]]:
    """The passages of the document of that name, and what had to be left out."""
    passages: list[Passage] = []
    unread = [block for block in blocks if block.kind == "unread"]
    title, body = outline(blocks, language)
    for heading, block in with_their_lead_ins(body):
        sentences = []
        for sentence in filter(split_words, language.sentences(block.text)):
            if len(sentence) <= LONGEST_SENTENCE_CHARACTERS:
                sentences.append(sentence)
                continue
            cause = (
                f"the sentence that starts {sentence[:40]!r} is over "
                f"{LONGEST_SENTENCE_CHARACTERS:,} characters long; split it"
            )
            unread.append(Block("unread", cause, block.where))
        if len(sentences) > 1 and 0 < len(block.subject) <= _LONGEST_LABEL_CHARACTERS:
            heading = ", ".join(filter(None, (heading, block.subject)))  # only the first names it
        count = math.ceil(len(sentences) / _PASSAGE_SENTENCES)
        cuts = (len(sentences) * index // max(count, 1) for index in range(count + 1))
        passages += (
            Passage(heading, tuple(sentences[start:end]), title, place=name + block.where)
            for start, end in pairwise(cuts)
        )
    return passages, unread


def with_their_lead_ins(blocks: Iterable[Headed]) -> Iterator[Headed]:
    """ "Not allowed:" is half of each item under it, and a short list is one answer."""
    runs: list[tuple[str, list[Block]]] = []
    for heading, block in _with_their_parent_items(list(blocks)):
        is_led_in = runs and runs[-1][0] == heading and runs[-1][1][0].text.endswith(":")
        if is_led_in and block.kind == "item":
            runs[-1][1].append(block)
        else:
            runs.append((heading, [block]))
    for heading, (first, *items) in runs:
        whole = f"{first.text} {', '.join(item.text.rstrip('.,;') for item in items)}."
        if not items:
            yield heading, first
        elif len(whole) <= _LONGEST_SPOKEN_LIST_CHARACTERS:
            yield heading, first._replace(text=whole)
        else:
            yield from (
                (heading, item._replace(text=f"{first.text} {item.text}")) for item in items
            )


def _with_their_parent_items(blocks: list[Headed]) -> Iterator[Headed]:
    """An item "Pool" with an item "$5" inside it is "Pool: $5"."""
    parents: list[Block] = []
    for (heading, block), following in zip_longest(blocks, blocks[1:]):
        text = tidy(block.text)
        parents = [each for each in parents if block.kind == "item" and each.level < block.level]
        has_children = (
            following
            and following[0] == heading
            and following[1].kind == block.kind == "item"
            and following[1].level > block.level > 0
        )
        if has_children and not ends_a_sentence(text) and len(text) <= _LONGEST_LABEL_CHARACTERS:
            parents.append(block._replace(text=text.rstrip(":")))
        else:
            yield heading, block._replace(text=": ".join([*(each.text for each in parents), text]))
